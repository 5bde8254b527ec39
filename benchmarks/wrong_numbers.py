"""How often a sound claim still passes with another of its passage's numbers put in.

    python benchmarks/wrong_numbers.py CLAIMS.jsonl

Rows have a claim, its passages and a label. A few such claims are still true, so the count is an
upper bound.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from compare_verifiers import verifier
from question_sets import rows

import grounding
from grounding.text.quantities import quantities


def altered(claim: str, passage: str) -> Iterator[str]:
    for own in quantities(claim):
        kind = (own.measure, own.ordinal, len(own.values))
        others = {
            other.values: passage[other.start : other.end]
            for other in quantities(passage)
            if (other.measure, other.ordinal, len(other.values)) == kind
        }
        for values, written in others.items():
            if own.measure and set(values).isdisjoint(own.values):
                yield claim[: own.start] + written + claim[own.end :]


def main(claims: Path) -> None:
    passes = verifier(grounding.Settings())
    verdicts = [
        passes({**row, "claim": claim})
        for row in rows(claims)
        if row["label"] == "supported"
        for claim in altered(row["claim"], "\n".join(row["passages"]))
    ]
    print(f"{sum(verdicts)} of {len(verdicts)} claims with a wrong number passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
