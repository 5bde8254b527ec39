"""Linear classifiers on the default models' features. `benchmarks/fit_probes.py` fits them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.errors import ModelUnavailable
from grounding.models import hub
from grounding.models.embedding import SentenceEmbedder, unit_vectors
from grounding.models.entailment import Entailment


class Reader(NamedTuple):
    model: str
    hypothesis: (
        str | None
    )  # it turns an NLI model's features towards the task; an embedder has none
    rows: Sequence[int] = (0, 1)  # of those features


@dataclass(frozen=True, eq=False)
class Probe:
    readers: Sequence[Reader]
    labels: Sequence[str]
    weights: NDArray[np.float64]
    bias: NDArray[np.float64]

    def chances(self, text: str, threads: int | None) -> dict[str, float]:
        found = np.concatenate([features(reader, text, threads) for reader in self.readers])
        scores = self.weights @ found + self.bias
        if not np.isfinite(scores).all():
            raise ModelUnavailable("A model gave features that are no numbers.")
        powers = np.exp(scores - scores.max())
        return dict(zip(self.labels, (powers / powers.sum()).tolist(), strict=True))


def features(reader: Reader, text: str, threads: int | None = None) -> NDArray[np.float32]:
    name, hypothesis, rows = reader
    with hub.running(name):
        if hypothesis is None:
            return unit_vectors(hub.shared(SentenceEmbedder, name, threads), [text]).ravel()
        return hub.shared(Entailment, name, threads).features(text, hypothesis)[list(rows)].ravel()


@cache
def probe(file: Path) -> Probe:
    fitted = json.loads(file.read_text("utf-8"))
    arrays = (np.array(fitted[part]) for part in ("weights", "bias"))
    return Probe([Reader(*each) for each in fitted["readers"]], fitted["labels"], *arrays)
