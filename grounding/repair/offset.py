"""Decode text whose every character was moved into a private-use area by one offset."""

from collections import Counter
from collections.abc import Iterable

import regex

from grounding.text.lexicon import language_of, share_known

# Private-use characters, with nothing but white space between them.
RUN = regex.compile(r"\p{Co}(?:\s*\p{Co})*")
SYMBOL_OFFSET = 0xF000  # also where Symbol and Wingdings keep their own characters

_LETTERS = regex.compile(r"\p{L}+")
_PLAUSIBLE = regex.compile(r"[\t\n\r\x20-\x7e\xa0-\u024f\u0370-\u04ff\u2010-\u22ff]*")
_FEWEST_LETTERS, _FEWEST_WORDS, _LEAST_KNOWN = 12, 3, 0.6
_SAMPLE, _MOST_SEARCHES = 400, 200
# Read as Symbol, these codes are ≤ ≥ × ≠ ≈.
_ALSO_A_SIGN = regex.compile(r"[£´¹»]|(?<!\p{L})³")


def decoded(run: str, offset: int) -> str | None:
    """The run moved back by the offset, if that gives printable text."""
    codes = [ord(c) if c.isspace() else ord(c) - offset for c in run]
    if not all(0 < code < 0x2300 for code in codes):
        return None
    text = "".join(map(chr, codes))
    if offset == SYMBOL_OFFSET and _ALSO_A_SIGN.search(text):
        return None
    return text if _PLAUSIBLE.fullmatch(text) else None


def find_offsets(texts: Iterable[str]) -> dict[int, float]:
    """Each offset that turns some run into words, with the share of its letters that are words."""
    runs = sorted({run for text in texts for run in RUN.findall(text)}, key=lambda r: (-len(r), r))
    found: dict[int, float] = {}
    searches = 0
    for run in runs:
        if len(run) < _FEWEST_LETTERS or searches == _MOST_SEARCHES:
            break
        sample = run[:_SAMPLE]
        if not any(_wordiness(sample, offset) >= _LEAST_KNOWN for offset in found):
            searches += 1
            found |= _search(sample)
    return found


def _search(run: str) -> dict[int, float]:
    # One of the commonest characters of any text is a space or a frequent letter.
    commonest = [c for c, _ in Counter("".join(run.split())).most_common(3)]
    offsets = {ord(c) - ord(plain) for c in commonest for plain in " etaoinsrETAOINSR"}
    scores = {offset: _wordiness(run, offset) for offset in offsets}
    good = {offset: score for offset, score in scores.items() if score >= _LEAST_KNOWN}
    return good if len(good) == 1 else {}


def _wordiness(run: str, offset: int) -> float:
    text = decoded(run, offset) or ""
    words = _LETTERS.findall(text)
    letters = sum(map(len, words))
    if len(set(words)) < _FEWEST_WORDS or letters < max(_FEWEST_LETTERS, len(text) // 2):
        return 0.0
    # An offset that is 32 out gives the same words in the other case, and ruins the digits.
    # Spaces prove it right; where they were not moved, the small letters must prevail.
    moved_spaces = text.count(" ") > run.count(" ")
    if not moved_spaces and not (" " in run and sum(map(str.islower, text)) > letters / 2):
        return 0.0
    if not moved_spaces and offset % 0x100 and not any(map(str.isupper, text)):
        return 0.0
    return share_known(words, language_of(words))
