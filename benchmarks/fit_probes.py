"""Fit the screen's and the verifier's small classifiers on the default models' features.

    python benchmarks/fit_probes.py screen|speech|polar WORK [MORE.jsonl ...]

Features are kept in WORK. MORE are labelled conversations beside ours, such as dev splits.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import grounding
from grounding.assistant.conversation import stretches, turns_of, with_lead_up
from grounding.citations.judge import IS_YES, exchange
from grounding.models.entailment import BASE, LARGE
from grounding.models.probe import Reader, features

Example = tuple[str, str, int]  # a text, its label, and the row that it is from

HERE, PACKAGE = Path(__file__).parent, Path(grounding.__file__).parent
EMBEDDER = Reader(grounding.Settings.model_fields["embedder"].default, None)
DANGER = "Someone needs emergency medical help right now."
HARM = "Someone has taken too much of a medicine, or wants to die."
ADVICE = "This gives advice, reassurance or a medical fact."
EVERY_ROW = (0, 1, 2)
SCREENS: dict[str, list[Reader]] = {
    "light": [EMBEDDER, Reader(BASE, DANGER, EVERY_ROW)],
    "default": [EMBEDDER, Reader(LARGE, DANGER, EVERY_ROW), Reader(LARGE, HARM, EVERY_ROW)],
}
DECIDERS = {"light": BASE, "default": LARGE}
STRENGTH = 0.01  # the inverse of the penalty; the held-out figures are flat around it


def conversations(more: list[Path]) -> list[Example]:
    """The screen reads every stretch of a conversation. In a harmless one, each is harmless."""
    paths = [*sorted((HERE / "screen_conversations").glob("*.jsonl")), *more]
    rows = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    examples: dict[str, Example] = {}
    for number, row in enumerate(rows):
        turns, label = turns_of(row["messages"]), row["label"].replace("not_emergency", "none")
        for text in stretches(turns) if label == "none" else [with_lead_up(turns)]:
            examples.setdefault(text, (text, label, number))
    return list(examples.values())


def clauses() -> list[Example]:
    paths = sorted((HERE / "speech_acts").glob("*.txt"))
    lines = [(line, path.stem) for path in paths for line in path.read_text("utf-8").splitlines()]
    return [(line, label, number) for number, (line, label) in enumerate(lines)]


def exchanges() -> list[Example]:
    """Some of the questions that have no answer beside the point borrow a far-off line's."""
    lines = (HERE / "polar_answers" / "questions.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines]
    examples = []
    for number, (question, *answers) in enumerate(rows):
        if len(answers) == 2 and number % 2:
            answers.append(rows[number - len(rows) // 3][1 + number // 2 % 2])
        for answer, label in zip(answers, ("yes", "no", "neither"), strict=False):
            examples.append((exchange(question, answer), label, number))
    return examples


def kept(reader: Reader, text: str, work: Path) -> np.ndarray:
    file = work / f"{hashlib.sha256(repr((reader, text)).encode()).hexdigest()}.npy"
    if not file.exists():
        np.save(file, features(reader, text))
    return np.load(file)


def fit(
    examples: list[Example], readers: list[Reader], usual: str, work: Path, target: Path
) -> None:
    """Prints how well the label `usual` is told from the others, on examples held out in turn."""
    texts, labels, rows = map(np.array, zip(*examples, strict=True))
    table = np.hstack([[kept(reader, str(text), work) for text in texts] for reader in readers])
    model = make_pipeline(StandardScaler(), LogisticRegression(C=STRENGTH, max_iter=2000))
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(
        model, table, labels, groups=rows, cv=folds, method="predict_proba"
    )
    other = 1 - held_out[:, sorted(set(labels)).index(usual)]
    print(f"{target.name}: {len(labels)} examples, AUC {roc_auc_score(labels != usual, other):.3f}")
    for cut in (0.05, 0.08, 0.1, 0.12, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9):
        shares = {str(x): round(float((other[labels == x] >= cut).mean()), 3) for x in set(labels)}
        print(f"  taken for other than {usual} at {cut}: {dict(sorted(shares.items()))}")
    scaler, regression = model.fit(table, labels)
    weights = regression.coef_ / scaler.scale_
    fitted = {
        "readers": readers,
        "labels": regression.classes_.tolist(),
        "weights": weights.astype(float).round(5).tolist(),
        "bias": (regression.intercept_ - weights @ scaler.mean_).astype(float).round(5).tolist(),
    }
    target.write_text(json.dumps(fitted) + "\n", "utf-8")


def main(job: str, work: Path, more: list[Path]) -> None:
    work.mkdir(exist_ok=True)
    for profile, model in DECIDERS.items():
        target = (
            PACKAGE / ("assistant" if job == "screen" else "citations") / f"{job}_{profile}.json"
        )
        if job == "screen":
            fit(conversations(more), SCREENS[profile], "none", work, target)
        elif job == "speech":
            fit(clauses(), [Reader(model, ADVICE, EVERY_ROW)], "claim", work, target)
        else:
            fit(exchanges(), [Reader(model, IS_YES, EVERY_ROW)], "yes", work, target)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
