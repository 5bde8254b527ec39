"""Four gates side by side: python benchmarks/compare_gates.py QUESTION_SETS WORK [SPLIT]"""

import sys
from pathlib import Path

from question_sets import sets

import grounding

COSINE_CUT_OFF = 0.525
DEFAULTS = grounding.Settings()


def passes_three_rules(signals: grounding.Signals) -> bool:
    enough = (
        signals.similarity >= DEFAULTS.min_similarity or signals.overlap >= DEFAULTS.min_overlap
    )
    return enough and signals.overlap >= DEFAULTS.veto_floor


class NoReranker:
    def score(self, query: str, texts: list[str]) -> list[float]:
        return [0.0] * len(texts)


def served(query: str, ungated: grounding.Corpus, gated: grounding.Corpus) -> dict[str, list]:
    nearest = sorted(ungated.retrieve(query, k=50).passages, key=lambda p: -p.signals.similarity)
    return {
        "no gate": nearest,
        "cosine cut-off": [p for p in nearest if p.signals.similarity >= COSINE_CUT_OFF],
        "three rules": [p for p in nearest if passes_three_rules(p.signals)],
        "full gate": list(gated.retrieve(query).passages),
    }


def main(data: Path, work: Path, split: str = "test") -> None:
    for name, database, questions in sets(data, work, split):
        off = grounding.Settings(gate=False, reranker=NoReranker())
        corpora = grounding.Corpus(database, settings=off), grounding.Corpus(database)
        asked = [(q, served(q.query, *corpora)) for kind, q in questions if kind != "not_covered"]
        for gate in asked[0][1]:
            found = [any(map(q.is_answered_by, by[gate][:5])) for q, by in asked if q.answerable]
            leaked = [bool(by[gate]) for q, by in asked if not q.answerable]
            print(
                f"{name}, {gate}: found {sum(found)}/{len(found)}, leaked "
                f"{sum(leaked)}/{len(leaked)}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
