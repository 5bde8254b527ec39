"""Fit the gate's default weights on dev splits: python benchmarks/fit_gate.py QUESTION_SETS WORK"""

import json
import sys
from pathlib import Path

import numpy as np
from question_sets import sets
from scipy.optimize import minimize

import grounding
from grounding.retrieval import scoring

TARGET = Path(scoring.__file__).with_name("weights.json")
BAD_SIGNS, RIDGE = ("uncovered", "unasked", "background"), 0.1
NO_FLOOR = grounding.Settings(min_score=0, min_score_named=0)


def examples(data: Path, work: Path) -> list[tuple[grounding.Signals, bool, float]]:
    """Every passage that the rules let through, whether it answers, and its weight in the fit."""
    found = []
    for _, database, questions in sets(data, work, "dev"):
        corpus = grounding.Corpus(database, settings=NO_FLOOR)
        for _, question in questions:
            for passage in corpus.retrieve(question.query, k=12).passages:
                if passage.signals.named and passage.signals.unasked:
                    continue  # labels seldom credit another product's leaflet that answers
                answers = question.is_answered_by(passage)
                # Labels name only some passages that answer: a "no" is surest where none does.
                weight = 0.3 if question.answerable and not answers else 1.0
                found.append((passage.signals, answers, weight))
    return found


def fitted(some: list[tuple[grounding.Signals, bool, float]]) -> dict[str, float]:
    """The public sets label whole documents, which flatters that signal: it gets half its say."""
    both = regression(some), regression(some, without="document")
    return {name: round((both[0][name] + both[1][name]) / 2, 3) for name in both[0]}


def regression(
    some: list[tuple[grounding.Signals, bool, float]], without: str = ""
) -> dict[str, float]:
    """Logistic regression in which more of a good sign can never lower the score."""
    signals, labels, weights = zip(*some, strict=True)
    rows = [scoring.features(each) for each in signals]
    table, sign = np.array([list(row.values()) for row in rows]), np.where(labels, 1, -1)

    def loss(fit: np.ndarray) -> float:
        return (
            np.dot(weights, np.logaddexp(0, -sign * (table @ fit))) + RIDGE * (fit[1:] ** 2).sum()
        )

    bounds = [
        (None, None if name == "bias" else 0)
        if name in ("bias", *BAD_SIGNS)
        else (0, 0 if name == without else None)
        for name in rows[0]
    ]
    best = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x
    return {name: float(weight) for name, weight in zip(rows[0], best, strict=True)}


def main(data: Path, work: Path) -> None:
    every = examples(data, work)
    weights = {
        mode: fitted([example for example in every if example[0].named == (mode == "named")])
        for mode in ("named", "open")
    }
    TARGET.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    print(weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
