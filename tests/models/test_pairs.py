import numpy as np
import pytest

from grounding import ModelUnavailable, Settings, gate
from grounding.models import hub
from grounding.models.pairs import PairClassifier, converted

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
