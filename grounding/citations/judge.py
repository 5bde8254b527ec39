"""The NLI models under a deadline."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from grounding.errors import ModelUnavailable
from grounding.models import hub
from grounding.models.entailment import Entailment, deciding_model, quick_model
from grounding.models.probe import probe
from grounding.models.queueing import Turns
from grounding.protocols import EntailmentModel
from grounding.settings import Settings

IS_YES = "The answer is yes."
_NO_TIME = "There was no time left to check it. Write a shorter answer."
_NOISE = 0.01
_turns = Turns()


class Unchecked(Exception):
    """The model gave no verdict. Its message says why."""


class Chances(NamedTuple):
    entailed: float
    contradicted: float


class Judge:
    def __init__(self, settings: Settings, timeout: float | None) -> None:
        self.settings = settings
        self._deadline = float("inf") if timeout is None else time.monotonic() + timeout
        self._known: dict[tuple[bool, str, str], Chances | None] = {}
        self._classified: dict[tuple[str, str], dict[str, float]] = {}

    def quickly(self, premise: str, hypothesis: str) -> Chances | None:
        """None if there is no quick model, or the pair is too long for it."""
        return self._asked(premise, hypothesis, quick=True)

    def surely(self, premise: str, hypothesis: str) -> Chances | None:
        """None if the pair is too long. Nothing is ever cut off to fit."""
        return self._asked(premise, hypothesis, quick=False)

    def speech_acts(self, text: str) -> dict[str, float]:
        """It was fitted on our models, so with a team's own model everything is a claim."""
        return (not self.settings.nli and self._probed("speech", text)) or {"claim": 1.0}

    def leaning(self, question: str, answer: str) -> float:
        """Log odds that the answer says yes rather than no; 0 if it is too long to tell."""
        text = exchange(question, answer)
        if self.settings.nli:
            yes, no = self.surely(text, IS_YES) or (0.0, 0.0)
        else:
            chances = self._probed("polar", text)
            yes, no = chances.get("yes", 0.0), chances.get("no", 0.0)
        return math.log((yes + _NOISE) / (no + _NOISE))

    def _probed(self, job: str, text: str) -> dict[str, float]:
        """Empty if the text is too long."""
        if (job, text) not in self._classified:
            with self._in_time():
                model = deciding_model(self.settings)
                fits = sum(model.count_tokens([text, IS_YES])) <= model.window
                fitted = probe(Path(__file__).with_name(f"{job}_{self.settings.profile}.json"))
                with _turns.taken(self._deadline):
                    found = fitted.chances(text, self.settings.threads) if fits else {}
            self._classified[job, text] = found
        return self._classified[job, text]

    def _asked(self, premise: str, hypothesis: str, *, quick: bool) -> Chances | None:
        if (key := (quick, premise, hypothesis)) not in self._known:
            with self._in_time():
                model = quick_model(self.settings) if quick else deciding_model(self.settings)
                # A team's own object may call a service, which needs no turn on our cores.
                ours = isinstance(model, Entailment)
                with _turns.taken(self._deadline) if ours else nullcontext():
                    found = None if model is None else _chances(model, premise, hypothesis)
            self._known[key] = found
        return self._known[key]

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        if not time.monotonic() < self._deadline:
            raise Unchecked(_NO_TIME)
        try:
            yield
        except ModelUnavailable as error:
            raise Unchecked(str(error)) from error
        except TimeoutError:
            raise Unchecked(_NO_TIME) from None


def exchange(question: str, answer: str) -> str:
    return f"Question: {question} Answer: {answer}"


def warm_up(settings: Settings) -> None:
    for model in filter(None, (quick_model(settings), deciding_model(settings))):
        _chances(model, "Keep it dry.", "Keep it dry.")


def _chances(model: EntailmentModel, premise: str, hypothesis: str) -> Chances | None:
    with hub.running("for entailment"):
        if sum(model.count_tokens([premise, hypothesis])) > model.window:
            return None
        (found,) = model.judge([(premise, hypothesis)])
        chances = Chances(*map(float, found))
    if not all(0 <= chance <= 1 for chance in chances):
        raise ModelUnavailable(f"The model for entailment gave {found}, which are no chances.")
    return chances
