"""From signals to the chance that a passage answers. `benchmarks/fit_gate.py` fits the weights."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from grounding.records import Signals


@dataclass(frozen=True)
class Calibration:
    """A corpus's own correction of the default score, and the least that it serves."""

    slope: float = 1.0
    shift: float = 0.0
    min_score: float | None = None


def features(signals: Signals) -> dict[str, float]:
    measured = signals.model_dump(exclude={"named"})
    return {"bias": 1.0, **measured, "reranker": signals.reranker / 5}


@cache
def _weights() -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = json.loads(
        (files("grounding.retrieval") / "weights.json").read_text("utf-8")
    )
    return found


def log_odds(signals: Signals) -> float:
    """Inside a named product the question is what it asks; elsewhere, also whom it is about."""
    weights = _weights()["named" if signals.named else "open"]
    return sum(weights[name] * value for name, value in features(signals).items())


def chance(signals: Signals, calibration: Calibration) -> float:
    odds = calibration.slope * log_odds(signals) + calibration.shift
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, odds))))
