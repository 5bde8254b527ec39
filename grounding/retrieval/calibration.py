"""Fit the gate to a team's own labelled questions, for the leak rate that they choose."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grounding.errors import InvalidInput
from grounding.reading.files import load
from grounding.reading.plain import decode
from grounding.records import Passage, Record, Retrieval
from grounding.retrieval.scoring import Calibration, chance, log_odds
from grounding.text.tokens import words

_FEWEST = 15  # of each kind
_TOP = 5


@dataclass(frozen=True)
class Labelled:
    """A question, with the documents and phrases that answer it; with neither if nothing does."""

    query: str
    keys: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()

    @property
    def answerable(self) -> bool:
        return bool(self.keys or self.phrases)

    def is_answered_by(self, passage: Passage) -> bool:
        text = "".join(words(f"{passage.section or ''} {passage.text}"))
        quoted = not self.phrases or any("".join(words(phrase)) in text for phrase in self.phrases)
        return self.answerable and quoted and (not self.keys or passage.key in self.keys)


class Point(Record):
    """What one least score gives, on some questions."""

    min_score: float
    found: int
    answerable: int
    leaked: int
    unanswerable: int


class CalibrationReport(Record):
    slope: float
    shift: float
    fitted: Point
    held_out: Point
    curve: tuple[Point, ...]  # on the held-out questions

    @property
    def calibration(self) -> Calibration:
        return Calibration(self.slope, self.shift, self.fitted.min_score)


Asked = tuple[Labelled, Sequence[Passage]]


def read_questions(path: Path, keys: set[str]) -> list[Labelled]:
    """JSON Lines. Every bad line is named at once."""
    questions, faults = [], []
    for number, line in enumerate(decode(load(path)).split("\n"), 1):
        try:
            questions += [_labelled(json.loads(line), keys)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            faults.append(f"line {number}: {getattr(error, 'msg', error)}")
    if faults:
        raise InvalidInput(f"{path}: {'; '.join(faults[:20])}.")
    return questions


def _labelled(row: object, known: set[str]) -> Labelled:
    if (
        not isinstance(row, dict)
        or not isinstance(row.get("query"), str)
        or not row["query"].strip()
    ):
        raise ValueError('it needs a "query"')
    if not row.keys() & {"keys", "answers"}:
        raise ValueError('it needs "keys" or "answers", empty if nothing answers it')
    keys, phrases = (
        [v] if isinstance(v, str) else v for v in (row.get(n) or [] for n in ("keys", "answers"))
    )
    if not all(
        isinstance(some, list) and all(isinstance(v, str) for v in some) for some in (keys, phrases)
    ):
        raise ValueError('"keys" and "answers" must be lists of text')
    if unknown := set(keys) - known:
        raise ValueError(f"no document has the key {min(unknown)!r}")
    return Labelled(row["query"], tuple(keys), tuple(phrases))


def fit(
    questions: Sequence[Labelled], retrieve: Callable[[str], Retrieval], leak: float
) -> CalibrationReport:
    """`retrieve` must apply the gate's rules and no least score. A third is held out of the fit."""
    if not 0 <= leak < 1:
        raise InvalidInput(f"The leak rate is {leak}. Give a share from 0 up to 1, such as 0.05.")
    fitting: list[Asked] = []
    held_out: list[Asked] = []
    for answerable in (True, False):
        some = {q.query: q for q in questions if q.answerable == answerable}
        if len(some) < _FEWEST:
            kind = "answerable" if answerable else "unanswerable"
            raise InvalidInput(f"There are {len(some)} {kind} questions, and {_FEWEST} are needed.")
        for place, query in enumerate(sorted(some, key=lambda text: zlib.crc32(text.encode()))):
            (held_out if place % 3 == 0 else fitting).append(
                (some[query], retrieve(query).passages[:_TOP])
            )
    scaled = _scaled(fitting)
    leaks = sorted(
        (_best(passages, scaled) for q, passages in fitting if not q.answerable), reverse=True
    )
    least = min(1.0, leaks[int(leak * len(leaks))] + 1e-6)
    steps = sorted({least, *(step / 50 for step in range(51))})
    return CalibrationReport(
        slope=scaled.slope,
        shift=scaled.shift,
        fitted=_point(fitting, scaled, least),
        held_out=_point(held_out, scaled, least),
        curve=tuple(_point(held_out, scaled, step) for step in steps),
    )


def _scaled(asked: Sequence[Asked]) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    examples = [
        (log_odds(p.signals), q.is_answered_by(p)) for q, some in asked for p in some if p.signals
    ]
    if len({label for _, label in examples}) < 2:
        return Calibration()
    model = LogisticRegression().fit(
        [[odds] for odds, _ in examples], [label for _, label in examples]
    )
    slope, shift = float(model.coef_[0, 0]), float(model.intercept_[0])
    return Calibration(slope, shift) if slope > 0 else Calibration()


def _best(passages: Sequence[Passage], scaled: Calibration) -> float:
    return max((chance(p.signals, scaled) for p in passages if p.signals), default=0.0)


def _point(asked: Sequence[Asked], scaled: Calibration, least: float) -> Point:
    def served(passages: Sequence[Passage]) -> bool:
        return bool(passages) and _best(passages, scaled) >= least

    found = [served(list(filter(q.is_answered_by, some))) for q, some in asked if q.answerable]
    leaked = [served(some) for q, some in asked if not q.answerable]
    return Point(
        min_score=least,
        found=sum(found),
        answerable=len(found),
        leaked=sum(leaked),
        unanswerable=len(leaked),
    )
