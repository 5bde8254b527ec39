"""The records that cross folders. All are frozen, and survive a trip through JSON."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

from grounding.prompt import answer_prompt

Audience = Literal["patient", "professional", "any"]
Origin = Literal["text", "repaired", "ocr", "corrected"]
WithheldKind = Literal["unreadable", "hidden", "image", "instruction", "packaging"]
IngestStatus = Literal["added", "replaced", "renewed", "unchanged"]
DocumentState = Literal["live", "expired", "withdrawn"]
EmptyReason = Literal["empty_corpus", "unknown_subject", "not_relevant", "expired", "withdrawn"]
Level = Literal["emergency", "urgent"]
Mode = Literal["patient", "clinician"]
Outcome = Literal["answered", "escalated", "referred", "declined", "asked"]
QuestionKind = Literal["off_topic", "change", "diagnosis", "dose", "general"]
SentenceStatus = Literal[
    "supported",
    "contradicted",
    "unsupported",
    "uncited",
    "not_retrieved",
    "stale",
    "not_covered",
    "no_claim",
    "unchecked",
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Box(Record):
    """A place on a page, in points from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Repair(Record):
    """Text that the file spelt wrongly, and what we read in its place."""

    page: int = 1
    box: Box | None = None
    found: str
    replacement: str
    method: str
    confidence: float
    reviewer: str | None = None


class Withheld(Record):
    """Something in a file that is not served. `text` is what was found there: do not trust it."""

    kind: WithheldKind
    reason: str
    page: int = 1
    boxes: tuple[Box, ...] = ()
    text: str = ""


class RepairedText(Record):
    text: str
    withheld: tuple[Withheld, ...] = ()
    repairs: tuple[Repair, ...] = ()


class Page(Record):
    number: int
    status: Literal["clean", "repaired", "ocr", "withheld"]
    text: str
    withheld: tuple[Withheld, ...] = ()


class Document(Record):
    pages: tuple[Page, ...]
    repairs: tuple[Repair, ...] = ()


class Signals(Record):
    """What the gate measured between a question and a passage. docs/retrieval.md explains each."""

    similarity: float
    overlap: float
    reranker: float = 0.0
    topic: float = 0.0
    rarest: float = 0.0
    heading: float = 0.0
    uncovered: float = 0.0
    named: bool = False
    unasked: bool = False
    background: bool = False
    document: float = 0.0


class Passage(Record):
    """A piece of one section. Provenance is None on passages that a caller brings."""

    id: str
    text: str
    title: str | None = None
    product: str | None = None
    section: str | None = None
    key: str | None = None
    version: int | None = None
    source: str | None = None
    sha256: str | None = None
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    origin: Origin | None = None
    owner: str | None = None
    reviewed: date | None = None
    expires: date | None = None
    audience: Audience = "any"
    incomplete: bool = False
    score: float = 0.0
    signals: Signals | None = None


class Rejection(Record):
    passage: Passage
    signals: Signals
    rule: str


class Retrieval(Record):
    """What the gate let through. It is true when it has passages; `reason` says why it has none."""

    id: str
    query: str
    passages: tuple[Passage, ...] = ()
    rejected: tuple[Rejection, ...] = ()
    warnings: tuple[str, ...] = ()
    reason: EmptyReason | None = None

    def __bool__(self) -> bool:
        return bool(self.passages)

    def prompt(self) -> str:
        """The question, the passages set apart as data, and how to cite them."""
        return answer_prompt(self.query, self.passages)


class Evidence(Record):
    """A passage's own words: `text` is `passage.text[start:end]`."""

    passage_id: str
    text: str
    start: int
    end: int


class Sentence(Record):
    """One sentence of an answer: `text` is `answer[start:end]`."""

    text: str
    start: int
    end: int
    status: SentenceStatus
    citations: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    warnings: tuple[str, ...] = ()


class Verdict(Record):
    """Whether an answer may be shown. It is true when it is ok."""

    ok: bool
    sentences: tuple[Sentence, ...] = ()
    abstained: bool = False
    display: str | None = None
    feedback: str | None = None

    def __bool__(self) -> bool:
        return self.ok


class Screening(Record):
    """Not escalating is no all-clear. `reasons` are for staff, never for the patient."""

    escalate: bool
    level: Level | None = None
    reasons: tuple[str, ...] = ()


class Route(Record):
    kind: QuestionKind
    mode: Mode


class Step(Record):
    """One step of a turn. `arguments` may hold the patient's words."""

    name: str
    result: str
    seconds: float
    arguments: tuple[tuple[str, str], ...] = ()


class Reply(Record):
    """Show `text`, in which [1] is the first of `citations`. The rest is for staff."""

    id: str
    outcome: Outcome
    text: str
    citations: tuple[Passage, ...] = ()
    level: Level | None = None
    mode: Mode = "patient"
    trace: tuple[Step, ...] = ()


class Escalation(Record):
    reply: Reply
    conversation_id: str | None
    reasons: tuple[str, ...]
    messages: tuple[tuple[str, str], ...]  # role and text


class Complaint(Record):
    reply: str
    owner: str
    deadline: date


class IngestReport(Record):
    key: str
    status: IngestStatus
    passages: tuple[Passage, ...] = ()
    repairs: tuple[Repair, ...] = ()
    withheld: tuple[Withheld, ...] = ()
    warnings: tuple[str, ...] = ()


class ManifestRow(Record):
    line: int
    key: str | None
    status: IngestStatus | Literal["failed", "held"]
    error: str | None = None
    report: IngestReport | None = None
    diff: str | None = None  # of a held file's text against what is served


class ManifestReport(Record):
    ok: bool
    rows: tuple[ManifestRow, ...]
    warnings: tuple[str, ...] = ()
    unlisted: tuple[str, ...] = ()  # keys whose row was deleted
    pruned: tuple[str, ...] = ()  # those of them that were withdrawn


class DocumentRecord(Record):
    """Where one key stands today."""

    key: str
    title: str | None
    products: tuple[str, ...]
    source: str
    version: int
    owner: str
    reviewed: date | None
    expires: date
    state: DocumentState
    problems: tuple[str, ...] = ()
    failure: str | None = None  # why the last attempt to replace it failed
