"""The verifier beside the plain recipe: python benchmarks/compare_verifiers.py CLAIMS.jsonl [STEP]

Rows have a claim, its passages and a label. With a STEP, every STEP-th row is used.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from question_sets import rows

import grounding
from grounding.models import hub
from grounding.models.entailment import LARGE, Entailment

Row = dict[str, Any]


def verifier(settings: grounding.Settings) -> Callable[[Row], bool]:
    def passes(row: Row) -> bool:
        passages = {f"p-{number}": text for number, text in enumerate(row["passages"])}
        answer = f"{row['claim'].rstrip('. ')} {''.join(f'[{id}]' for id in passages)}."
        return grounding.verify(answer, passages, settings=settings).ok

    return passes


def main(claims: Path, step: str = "1") -> None:
    cases = rows(claims)[:: int(step)]
    fp32 = Entailment(str(hub.folder_of(LARGE)))  # a folder is run by torch
    systems = {
        "default": verifier(grounding.Settings()),
        "light": verifier(grounding.Settings(profile="light")),
        "rules and the large model in fp32": verifier(grounding.Settings(nli=fp32)),
        "plain: the large model in fp32 on whole passages": lambda row: (
            fp32.judge([("\n".join(row["passages"]), row["claim"])])[0][0] >= 0.5
        ),
    }
    good = [row["label"] == "supported" for row in cases]
    default: list[bool] = []
    for name, passes in systems.items():
        passes(cases[good.index(True)])
        start = time.perf_counter()
        verdicts = list(map(passes, cases))
        each = 1000 * (time.perf_counter() - start) / len(cases)
        default = default or verdicts
        kept = sum(v and g for v, g in zip(verdicts, good, strict=True))
        print(
            f"{name}: good kept {kept}/{sum(good)}, "
            f"bad passed {sum(verdicts) - kept}/{len(good) - sum(good)}, {each:.0f} ms each, "
            f"{sum(map(bool.__eq__, verdicts, default))}/{len(cases)} as the default",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
