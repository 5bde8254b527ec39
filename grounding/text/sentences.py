"""Where sentences begin and end."""

import regex

Span = tuple[int, int]

_STOP = regex.compile(r"""[.!?…]+["'”’)\]*_]*(?=\s|$)|[。！？]""")
_NEVER_ENDS = regex.compile(
    r"(?<![\p{L}\d])(?:e\.g|i\.e|vs|cf|approx|incl|esp|Dr|Mr|Mrs|Ms|Prof|St|Fig|et al)\.$", regex.I
)
_ENDS_BEFORE_CAPITAL = regex.compile(
    r"(?<![\p{L}\d])(?:etc|max|min|no|nr|ca|tab|tabs|hr|hrs|Inc|Ltd|\p{L}|(?:\p{L}\.)+\p{L})\.$",
    regex.I,
)
_LIST_NUMBER = regex.compile(r"\s*\d{1,2}(?:\.\d{1,2})*\.")
_NEXT = regex.compile(r"\s*(.?)", regex.S)
_HANGING = regex.compile(r"(?:[,(/&-]|\b(?:a|an|and|or|of|the|to|in|with|than|for|by|every))$")
_CLOSED = regex.compile(r"""[.!?。！？]["'”’)\]*]*$""")


def sentence_spans(text: str) -> list[Span]:
    """Each sentence's start and end, without the white space around it."""
    spans, start = [], 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop.end()):
            spans.append(trimmed(text, start, stop.end()))
            start = stop.end()
    spans.append(trimmed(text, start, len(text)))
    return [(start, end) for start, end in spans if start < end]


def _ends_sentence(text: str, start: int, end: int) -> bool:
    tail = text[max(start, end - 12) : end]
    if _NEVER_ENDS.search(tail) or _LIST_NUMBER.fullmatch(text, start, end):
        return False
    following = _NEXT.match(text, end)
    return not _ENDS_BEFORE_CAPITAL.search(tail) or bool(following and following[1].isupper())


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return bool(_CLOSED.search(text[-8:]))


def is_hanging(text: str) -> bool:
    """Whether the text ends where no sentence or heading can."""
    return bool(_HANGING.search(text[-8:]))
