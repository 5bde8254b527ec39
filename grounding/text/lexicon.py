"""How common a word is in ordinary language, from wordfreq's lists."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

# Written with spaces, so that wordfreq needs no tokeniser of their own.
_LANGUAGES = "en de fr es pt it nl da sv nb fi pl cs sk sl hu ro lt lv is tr ca id el ru uk bg"
_COMMON = 3.0


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    found: dict[str, float] = wordfreq.get_frequency_dict(
        language, "large" if language == "en" else "small"
    )
    return found


def commonness(word: str, language: str = "en") -> float:
    """The Zipf value: 7 for "the", 4 for "tablet", under 3 for most medicines, 0 if unlisted."""
    frequency = _frequencies(language).get(word.casefold())
    return math.log10(frequency) + 9 if frequency else 0.0


def share_known(words: Sequence[str], language: str = "en") -> float:
    """The share of the letters that stand in common words of the language."""
    known = sum(len(w) for w in words if len(w) > 1 and commonness(w, language) >= _COMMON)
    return known / max(1, sum(map(len, words)))


def language_of(words: Sequence[str]) -> str:
    """The listed language that knows most of these words. English is tried first, and cheaply."""
    sample = [word for word, _ in Counter(words).most_common(200)]
    if not sample or share_known(sample) > 0.7:
        return "en"
    return max(_LANGUAGES.split(), key=lambda language: share_known(sample, language))


def is_english(words: Sequence[str]) -> bool:
    """False only where another script or a listed language clearly prevails."""
    words = [word for word in words if word.isalpha()]
    if sum(word.isascii() for word in words) < len(words) / 2:
        return False
    if len(words) < 4 or sum(commonness(word) >= 4 for word in words) >= 0.55 * len(words):
        return True
    return share_known(words, language_of(words)) < share_known(words) + 0.15


@cache
def _everyday_words() -> list[str]:
    return [w for w in takewhile(lambda w: commonness(w) >= 2.8, _frequencies("en")) if w.isalpha()]


@lru_cache(maxsize=10_000)
def respelt(word: str) -> str:
    """The commonest everyday word that is one slip away from a word that English hardly has."""
    if len(word) < 6 or not word.isalpha() or not word.isascii() or commonness(word) > 1.8:
        return word
    near = process.extract(word, _everyday_words(), scorer=OSA.distance, score_cutoff=1)
    return max((found for found, *_ in near if found[0] == word[0]), key=commonness, default=word)
