"""Models that score a pair of texts: ONNX Runtime for ours on a CPU, and torch otherwise."""

import json
import logging
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from grounding.errors import ModelUnavailable
from grounding.models import hub

Pair = tuple[str, str]

_RECIPE = 3  # raise it when the conversion changes
_LONGEST_INPUT = 512
_log = logging.getLogger("grounding")


class PairClassifier:
    def __init__(self, name: str, threads: int | None = None) -> None:
        folder = hub.folder_of(name)
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self.labels = {text.lower(): int(n) for n, text in config.get("id2label", {}).items()}
        self.window: int = min(config.get("max_position_embeddings", 512), _LONGEST_INPUT) - 6
        fast = name in hub.PINS and not _has_gpu()
        self._backend = _Onnx(name, folder, threads) if fast else _Torch(folder, threads)

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return self._backend.count_tokens(texts) if texts else []

    def logits(self, pairs: Sequence[Pair]) -> NDArray[np.float32]:
        return np.array([outputs[0] for outputs in self._backend.run(pairs)], np.float32)

    def features(self, pair: Pair) -> NDArray[np.float32]:
        """From a DeBERTa, a row each: the first token's last state, the mean of the layer before,
        and the mean of the inner layers, which still hold what NLI has no use for."""
        return np.array(next(self._backend.run([pair]))[1], np.float32).reshape(3, -1)


def inner_layers(count: int) -> slice:
    """Those whose input told emergencies best, in the base model and in the large one."""
    return slice(int(0.71 * count), int(0.84 * count) + 1)


@cache
def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False  # and torch, which takes seconds to import, is not needed
    import torch

    return bool(torch.cuda.is_available())


class _Onnx:
    def __init__(self, name: str, folder: Path, threads: int | None) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        # Threads that spin between runs would starve the next model of a small machine's cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        file = converted(name, folder)
        try:
            self._session = onnxruntime.InferenceSession(
                file, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:
            raise ModelUnavailable(
                f"{file} is damaged ({error}). Delete it to have it rebuilt."
            ) from error
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [len(self._tokenizer.encode(text, add_special_tokens=False)) for text in texts]

    def run(self, pairs: Sequence[Pair]) -> Iterator[Sequence[Any]]:
        # One at a time: on a CPU, padding a batch costs more than the batch saves.
        for pair in pairs:
            encoded = self._tokenizer.encode(*pair)
            given = {"input_ids": encoded.ids, "token_type_ids": encoded.type_ids}
            inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
            yield [output[0] for output in self._session.run(None, inputs)]


class _Torch:
    def __init__(self, folder: Path, threads: int | None) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        hub.prepare_torch(threads)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        # These checkpoints load as fp16 by default, which is ten times slower on a CPU.
        model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        self._model = model.to("cuda" if _has_gpu() else "cpu").eval()
        self._lock = threading.Lock()  # the tokeniser changes its own settings in each call

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        with self._lock:
            found = self._tokenizer(list(texts), add_special_tokens=False, verbose=False)
        return list(map(len, found["input_ids"]))

    def run(self, pairs: Sequence[Pair]) -> Iterator[Sequence[Any]]:
        import torch

        for start in range(0, len(pairs), 8):
            firsts, seconds = map(list, zip(*pairs[start : start + 8], strict=True))
            with self._lock, torch.inference_mode():
                inputs = self._tokenizer(firsts, seconds, padding=True, return_tensors="pt")
                out = self._model(**inputs.to(self._model.device), output_hidden_states=True)
                *given, last = out.hidden_states or [out.logits[:, None]] * 2
                inner = torch.stack(given[inner_layers(len(given))]).mean((0, 2))
                features = torch.cat([last[:, 0], given[-1].mean(1), inner], 1)
            yield from zip(out.logits.tolist(), features.tolist(), strict=True)


def converted(name: str, folder: Path) -> Path:
    """The model's ONNX file. It is built once, and appears whole or not at all."""
    cache_folder = Path(os.environ.get("GROUNDING_CACHE") or user_cache_path("grounding"))
    file = cache_folder / f"{hub.identity(name).replace('/', '--')}-{_RECIPE}.onnx"
    if file.exists():
        return file
    cache_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            _log.warning(
                "Preparing the model %s for this machine, once, in %s.", name, cache_folder
            )
            _build(folder, file)
    return file


def _build(folder: Path, file: Path) -> None:
    scratch = file.with_suffix(".building")
    shutil.rmtree(scratch, ignore_errors=True)  # what an interrupted build left
    scratch.mkdir()
    try:
        built = scratch / "model.onnx"
        command = [sys.executable, "-m", "grounding.models.conversion", str(folder), str(built)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or "it may have run out of memory"
            raise ModelUnavailable(f"Converting the model in {folder} failed: {cause}")
        with built.open("rb+") as written:
            os.fsync(written.fileno())
        built.replace(file)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
