"""The NLI models."""

from collections.abc import Sequence

import numpy as np

from grounding.errors import ModelUnavailable
from grounding.models import hub
from grounding.models.pairs import PairClassifier
from grounding.protocols import EntailmentModel
from grounding.settings import Settings

BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


class Entailment:
    def __init__(self, name: str) -> None:
        self._model = PairClassifier(name)
        if "entailment" not in self._model.labels:
            raise ModelUnavailable(f"The model {name} has no label 'entailment': is it for NLI?")
        self.window = self._model.window

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return self._model.count_tokens(texts)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        logits, labels = self._model.logits(pairs), self._model.labels
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances = (powers / powers.sum(axis=1, keepdims=True)).tolist()
        against = labels.get("contradiction")
        return [
            (row[labels["entailment"]], 0.0 if against is None else row[against]) for row in chances
        ]


def deciding_model(settings: Settings) -> EntailmentModel:
    chosen = settings.nli or (BASE if settings.profile == "light" else LARGE)
    return hub.shared(Entailment, chosen) if isinstance(chosen, str) else chosen


def quick_model(settings: Settings) -> EntailmentModel | None:
    """It settles the clear cases. A team's own model decides alone."""
    return (
        hub.shared(Entailment, BASE) if not settings.nli and settings.profile == "default" else None
    )
