"""Join wrapped lines, telling a hyphen that breaks a word from one that belongs to it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import regex

from grounding.text.lexicon import commonness, language_of

_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_BROKEN = regex.compile(r"(\p{L}+)[-‐]$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}、。，（）]")
_JOINS = regex.compile(r"\S[-‐–/\u00ad]$")
_SUSPENDED = ("and", "or", "to", "und", "oder", "og", "eller", "ja", "tai", "en", "och")


class Hyphens:
    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts)

    @cached_property
    def _words(self) -> set[str]:
        return {word for chunk in set(self._text.lower().split()) for word in _WORD.findall(chunk)}

    @cached_property
    def _language(self) -> str:
        return language_of(_WORD.findall(self._text[:20_000].lower()))

    def join(self, lines: Sequence[str]) -> str:
        parts = list(lines[:1])
        for line in lines[1:]:
            above = parts[-1]
            if _JOINS.search(above[-2:]) and line.partition(" ")[0] not in _SUSPENDED:
                broken, rest = _BROKEN.search(above[-40:]), regex.match(r"\p{Ll}+", line)
                if broken and rest and self._is_one_word(broken[1].lower(), rest[0]):
                    parts[-1] = above[:-1]
            elif not (_UNSPACED.match(above[-1:]) and _UNSPACED.match(line)):
                parts.append(" ")
            parts.append(line)
        return "".join(parts)

    def _is_one_word(self, head: str, tail: str) -> bool:
        """The file's own spelling elsewhere decides; failing that, the language's."""
        if f"{head}-{tail}" in self._words:
            return False
        if head + tail in self._words:
            return True
        halves = min(commonness(half, self._language) for half in (head, tail))
        return halves < 3 or commonness(head + tail, self._language) > max(2.5, halves - 1.5)
