"""A question, as the gate reads it: the products that it names, and what it asks of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from grounding.errors import InvalidInput, LimitExceeded
from grounding.protocols import Embedder
from grounding.retrieval.paraphrases import paraphrases
from grounding.retrieval.products import Mention
from grounding.text.concepts import EVERYWHERE, HEAVIEST, Concept, placed_concepts
from grounding.text.lexicon import commonness, respelt
from grounding.text.medicines import could_be_name, medicine
from grounding.text.sentences import sentence_spans
from grounding.text.tokens import terms, words

LONGEST_QUESTION = 4_000
_INTERACTION = "other medicines interaction"


@dataclass(frozen=True)
class Question:
    text: str
    mentions: Sequence[Mention]
    concepts: Sequence[Concept]
    sentences: Sequence[int]  # in which each of them stands
    medicines: Sequence[str]  # that it names, and that no product goes by
    strangers: Sequence[str]  # other words that could be such names
    absent: frozenset[str]  # those of the strangers that are nowhere in the corpus
    spelt: str
    topic: str  # the text without its product's name, which every passage in reach would match
    hint: str  # what a leaflet would call the things that it asks about

    @property
    def wordings(self) -> list[str]:
        """For the models: as it was asked, then without its product's name."""
        return list(
            dict.fromkeys(f"{text} {self.hint}".strip() for text in (self.spelt, self.topic))
        )

    @property
    def terms(self) -> list[str]:
        """For the word index. Within a product, its own name is on every passage."""
        several = len({mention.name for mention in self.mentions}) > 1
        wanted = [c for c in self.concepts if several or not c.name] or self.concepts
        return list(
            dict.fromkeys(t for c in wanted for t in c.own + c.alike if t not in EVERYWHERE)
        )


def checked_query(query: object) -> str:
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("The question is empty. Give it as text.")
    if len(query) > LONGEST_QUESTION:
        raise LimitExceeded(
            f"The question has {len(query):,} characters, and the limit is {LONGEST_QUESTION:,}."
        )
    return query.encode(errors="replace").decode()


def understand(
    text: str, mentions: Sequence[Mention], in_corpus: Callable[[str], bool], embedder: Embedder
) -> Question:
    by_sentence = [words(text[start:end]) for start, end in sentence_spans(text)]
    sentence_at = [number for number, sentence in enumerate(by_sentence) for _ in sentence]
    typed = [word for sentence in by_sentence for word in sentence]
    taken = {place for mention in mentions for place in range(mention.start, mention.end)}
    asked = [w if p in taken or in_corpus(w) else _respelt(w) for p, w in enumerate(typed)]
    others = {p: word for p, word in enumerate(asked) if p not in taken and medicine(word)}
    is_interaction = bool(mentions) and _names_several(mentions, others)
    rest = ["" if p in taken or p in others else word for p, word in enumerate(asked)]
    placed = [
        *(
            _name_concept(m.start, m.name, is_product=True, by_class=is_interaction)
            for m in mentions
        ),
        *(
            _name_concept(p, w, is_product=False, by_class=is_interaction)
            for p, w in others.items()
        ),
        *(_paraphrased(rest, embedder) if mentions else placed_concepts(rest)),
    ]
    concepts = {concept: sentence_at[place] for place, concept, _ in placed}
    hints = " ".join([*(hint for *_, hint in placed), _INTERACTION * is_interaction])
    strangers = [rest[p] for p, c, _ in placed if not c.alike and could_be_name(rest[p])]
    changed = bool(mentions) or typed != asked
    return Question(
        text=text,
        mentions=mentions,
        concepts=list(concepts),
        sentences=list(concepts.values()),
        medicines=list(others.values()),
        strangers=strangers,
        absent=frozenset(
            word for word in strangers if not in_corpus(word) and commonness(word) < 1.5
        ),
        spelt=_rewritten(asked, mentions, keep=True) if changed else text,
        topic=_rewritten(asked, mentions, keep=is_interaction) if changed else text,
        hint=" ".join(dict.fromkeys(hints.split())),
    )


def _paraphrased(spoken: list[str], embedder: Embedder) -> list[tuple[int, Concept, str]]:
    placed = list(placed_concepts(spoken))
    near = paraphrases(embedder, {place: spoken[place] for place, c, _ in placed if not c.alike})
    return [
        (place, replace(concept, alike=tuple(terms(near[place]))), near[place])
        if place in near
        else (place, concept, hint)
        for place, concept, hint in placed
    ]


def _names_several(mentions: Sequence[Mention], others: dict[int, str]) -> bool:
    """A brand beside its generic name is one medicine."""
    named = {mention.start: mention.name for mention in mentions} | others
    return len(set(map(_generic, named.values()))) > 1


def _name_concept(
    place: int, name: str, *, is_product: bool, by_class: bool
) -> tuple[int, Concept, str]:
    """Another leaflet's warning may give only a medicine's generic name, or only its class."""
    known = medicine(name.split()[0]) if by_class else None
    alike = f"{known.generic} {known.kind}" if known else ""
    concept = Concept(
        tuple(terms(name)), tuple(terms(alike)), HEAVIEST, name if is_product else None
    )
    return place, concept, "" if is_product else alike


def _respelt(word: str) -> str:
    return word if medicine(word) else respelt(word)


def _generic(name: str) -> str:
    known = medicine(name.split()[0])
    return known.generic if known else name.split()[0]


def _rewritten(asked: list[str], mentions: Sequence[Mention], *, keep: bool) -> str:
    asked = list(asked)
    for mention in {m.start: m for m in reversed(mentions)}.values():
        asked[mention.start : mention.end] = [mention.name if keep else "this medicine"]
    return " ".join(asked)
