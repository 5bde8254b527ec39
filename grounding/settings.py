"""Settings come from arguments, then from GROUNDING_* variables."""

from typing import Any, Literal

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from grounding.errors import InvalidInput
from grounding.protocols import Embedder, EntailmentModel, Reranker


class Settings(BaseSettings):
    """docs/settings.md says what each one does. A model is a hub name, a folder or an object."""

    model_config = SettingsConfigDict(
        env_prefix="GROUNDING_", env_ignore_empty=True, frozen=True, arbitrary_types_allowed=True
    )

    gate: bool = True
    min_similarity: float = Field(0.2, ge=-1, le=1)
    min_overlap: float = Field(0.4, ge=0, le=1)
    veto_floor: float = Field(0.1, ge=0, le=1)
    min_score: float = Field(0.35, ge=0, le=1)
    min_best_score: float = Field(0.45, ge=0, le=1)
    min_score_named: float = Field(0.01, ge=0, le=1)
    min_entailment: float = Field(0.5, gt=0, le=1)
    embedder: str | Embedder = "sentence-transformers/all-MiniLM-L6-v2"
    reranker: str | Reranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
    nli: str | EntailmentModel | None = None
    profile: Literal["default", "light"] = "default"
    approved_sentences: tuple[str, ...] = ()
    date_order: Literal["day-first", "month-first"] | None = None
    expiry_notice_days: int = Field(30, ge=0)
    audit: Literal["on", "strict", "off"] = "on"
    audit_texts: bool = False
    audit_retention_days: int = Field(30, ge=1, le=36_500)
    threads: int | None = Field(None, ge=1)
    max_calls: int = Field(128, ge=1)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except SettingsError as error:
            raise InvalidInput(f"A GROUNDING_* list must be given as JSON: {error}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            raise InvalidInput(
                f"The setting {name} (GROUNDING_{name.upper()}) is {first['input']!r}: "
                f"{first['msg']}."
            ) from None
