"""What a model must offer to take the place of a default one in `Settings`."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Embedder(Protocol):
    name: str  # stored with each vector: it must change whenever the vectors do
    window: int  # the most tokens that it reads

    def count_tokens(self, texts: Sequence[str]) -> Sequence[int]: ...

    def embed(self, texts: Sequence[str]) -> Any:
        """An array with a row for each text."""


@runtime_checkable
class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        """A logit for each text: the higher, the likelier that it answers the query."""


@runtime_checkable
class EntailmentModel(Protocol):
    window: int  # the most tokens of a premise and a hypothesis together

    def count_tokens(self, texts: Sequence[str]) -> Sequence[int]: ...

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Sequence[tuple[float, float]]:
        """For each premise and hypothesis, the chances of entailment and of contradiction."""
