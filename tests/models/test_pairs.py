import json

import numpy as np
import pytest

from grounding import ModelUnavailable, Settings, gate
from grounding.models import hub
from grounding.models.entailment import BASE
from grounding.models.pairs import PairClassifier, converted
from grounding.models.probe import probe

NAME = Settings.model_fields["reranker"].default
PAIRS = [("how to store it", "Keep it in a refrigerator."), ("how to store it", "It treats gout.")]


def test_the_fast_path_agrees_with_fp32():
    own_folder = PairClassifier(str(hub.folder_of(NAME)))
    assert np.allclose(PairClassifier(NAME).logits(PAIRS), own_folder.logits(PAIRS), atol=0.6)


def test_an_interrupted_build_leaves_nothing_in_the_way(tmp_path, monkeypatch):
    leftover = tmp_path / converted(NAME, hub.folder_of(NAME)).with_suffix(".building").name
    leftover.mkdir()
    (leftover / "model.onnx").write_bytes(b"half")
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path))
    first, second = PairClassifier(NAME).logits(PAIRS)
    assert first > second and not leftover.exists()


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match=tmp_path.name):
        gate("How do I keep it?", {"a": "Keep it dry."}, settings=Settings(reranker=str(tmp_path)))


def test_the_fast_path_gives_the_features_of_fp32():
    fast, own_folder = PairClassifier(BASE), PairClassifier(str(hub.folder_of(BASE)))
    for row, plain in zip(fast.features(PAIRS[0]), own_folder.features(PAIRS[0]), strict=True):
        assert np.corrcoef(row, plain)[0, 1] > 0.98


def test_a_classifier_that_names_no_rows_reads_the_first_two(tmp_path):
    first_two = PairClassifier(BASE).features(("Hello", "It is urgent."))[:2].ravel()
    fitted = {
        "readers": [[BASE, "It is urgent."]],
        "labels": ["emergency", "none"],
        "weights": [(first_two / (first_two @ first_two)).tolist(), [0] * len(first_two)],
        "bias": [0, 1],
    }
    (file := tmp_path / "own.json").write_text(json.dumps(fitted))
    assert probe(file).chances("Hello", None)["none"] == pytest.approx(0.5, abs=1e-3)
