"""A question, as the gate reads it: the products that it names, and what it asks of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from grounding.errors import InvalidInput, LimitExceeded
from grounding.retrieval.lay import translations
from grounding.retrieval.products import Mention
from grounding.text.lexicon import commonness, respelt
from grounding.text.medicines import could_be_name, medicine
from grounding.text.sentences import sentence_spans
from grounding.text.tokens import STOP_WORDS, stem, terms, words

LONGEST_QUESTION = 4_000
_COMMONEST, _RAREST = 6.0, 2.0  # Zipf values: weights run between them
_FUZZY_FLOOR = 84
_LAY_WEIGHT = 2.2
# On every page of every leaflet, however rare they are elsewhere.
_EVERYWHERE = frozenset(
    terms("take taken medicine medication drug tablet capsule doctor use ok okay mg")
)
_INTERACTION = "other medicines interaction"


@dataclass(frozen=True)
class Concept:
    """One thing that a question speaks of, and the terms that may stand for it."""

    own: tuple[str, ...]
    alike: tuple[str, ...]  # a leaflet's words for it, or a medicine's class
    weight: float
    sentence: int
    name: str | None = None  # of the product, if it is one

    def match(self, found: Collection[str]) -> float:
        own = sum(_match(term, found) for term in self.own) / len(self.own) if self.own else 0.0
        if own == 1 or not self.alike:
            return own
        hits = sum(_rarity(term) for term in self.alike if term in found)
        best = max(map(_rarity, self.alike))
        return max(own, (0.7 if self.name else 0.95) * min(1.0, hits / (1.2 * best)))


@dataclass(frozen=True)
class Question:
    text: str
    mentions: Sequence[Mention]
    concepts: Sequence[Concept]
    medicines: Sequence[str]  # that it names, and that no product goes by
    strangers: Sequence[str]  # other words that could be such names
    absent: frozenset[str]  # those of both that are nowhere in the corpus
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
            dict.fromkeys(t for c in wanted for t in c.own + c.alike if t not in _EVERYWHERE)
        )


def checked_query(query: object) -> str:
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("The question is empty. Give it as text.")
    if len(query) > LONGEST_QUESTION:
        raise LimitExceeded(
            f"The question has {len(query):,} characters, and the limit is {LONGEST_QUESTION:,}."
        )
    return query.encode(errors="replace").decode()


def _rarity(word: str) -> float:
    # In the language, since in a small corpus a product's name is commoner than "store".
    if stem(word) in _EVERYWHERE:
        return 0.3
    common = max(commonness(word), commonness(word + "e"), commonness(word + "ion"))
    return max(0.3, _COMMONEST - max(common, _RAREST))


def _match(term: str, found: Collection[str]) -> float:
    if term in found:
        return 1.0
    if len(term) < 5 or not term.isalpha():
        return 0.0
    best = process.extractOne(term, found, scorer=fuzz.ratio, score_cutoff=_FUZZY_FLOOR)
    return 0.9 * best[1] / 100 if best else 0.0


def understand(
    text: str, mentions: Sequence[Mention], in_corpus: Callable[[str], bool]
) -> Question:
    by_sentence = [words(text[start:end]) for start, end in sentence_spans(text)]
    asked = [word for sentence in by_sentence for word in sentence]
    sentence_at = [n for n, sentence in enumerate(by_sentence) for _ in sentence]
    taken = {place for mention in mentions for place in range(mention.start, mention.end)}
    typed, asked = (
        asked,
        [w if p in taken or in_corpus(w) else _respelt(w) for p, w in enumerate(asked)],
    )
    changed = bool(mentions) or typed != asked
    concepts, hints = [], []
    others = {p: w for p, w in enumerate(asked) if p not in taken and medicine(w)}
    named = [(m.start, m.name, m.name) for m in mentions] + [
        (p, w, None) for p, w in others.items()
    ]
    is_interaction = (
        bool(mentions)
        and len(set({place: _generic(word) for place, word, _ in named}.values())) > 1
    )
    for place, word, name in named:
        known = medicine(word.split()[0]) if is_interaction else None
        alike = f"{known.generic} {known.kind}" if known else ""
        concepts.append(
            Concept(
                tuple(terms(word)),
                tuple(terms(alike)),
                _COMMONEST - _RAREST,
                sentence_at[place],
                name,
            )
        )
        hints += [alike] * (name is None)
    hints += [_INTERACTION] * is_interaction
    taken |= others.keys()
    for places, written in translations([" " if p in taken else w for p, w in enumerate(asked)]):
        own = [asked[p] for p in places if asked[p] not in STOP_WORDS]
        weight = max([_LAY_WEIGHT, *map(_rarity, own)])
        concepts.append(
            Concept(tuple(map(stem, own)), tuple(terms(written)), weight, sentence_at[places[0]])
        )
        hints.append(written)
        taken.update(places)
    rest = {p: w for p, w in enumerate(asked) if p not in taken and w not in STOP_WORDS}
    for place, word in rest.items():
        weight = min(_rarity(word), 1.2) if word[0].isdigit() else _rarity(word)
        concepts.append(Concept((stem(word),), (), weight, sentence_at[place]))
    strangers = [word for word in rest.values() if could_be_name(word)]
    return Question(
        text=text,
        mentions=mentions,
        concepts=list({(c.own, c.alike): c for c in concepts}.values()),
        medicines=list(others.values()),
        strangers=strangers,
        absent=frozenset(w for w in [*others.values(), *strangers] if not in_corpus(w)),
        spelt=_rewritten(asked, mentions, keep=True) if changed else text,
        topic=_rewritten(asked, mentions, keep=is_interaction) if changed else text,
        hint=" ".join(dict.fromkeys(" ".join(hints).split())),
    )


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
