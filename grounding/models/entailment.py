"""The NLI model."""

import threading
from collections.abc import Sequence

from grounding.errors import ModelUnavailable
from grounding.models import hub
from grounding.protocols import EntailmentModel
from grounding.settings import Settings


class TorchEntailment:
    def __init__(self, name: str) -> None:
        folder = hub.folder_of(name)
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        hub.quieten_transformers()
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        # These checkpoints load as fp16 by default, which is ten times slower on a CPU.
        model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        labels = {label.lower(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelUnavailable(f"The model {name} has no label 'entailment': is it for NLI?")
        self._entailment, self._contradiction = labels["entailment"], labels.get("contradiction")
        self._lock = threading.Lock()
        self.window: int = min(self._tokenizer.model_max_length, 512) - 4

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        with self._lock:
            found = self._tokenizer(list(texts), add_special_tokens=False, verbose=False)
        return list(map(len, found["input_ids"]))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        import torch

        judged = []
        for premise, hypothesis in pairs:
            with self._lock, torch.inference_mode():
                inputs = self._tokenizer(premise, hypothesis, return_tensors="pt")
                chances = self._model(**inputs.to(self._model.device)).logits[0].softmax(0).tolist()
            against = 0.0 if self._contradiction is None else chances[self._contradiction]
            judged.append((chances[self._entailment], against))
        return judged


def entailment_of(settings: Settings) -> EntailmentModel:
    chosen = settings.nli
    return hub.shared(TorchEntailment, chosen) if isinstance(chosen, str) else chosen
