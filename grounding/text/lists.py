"""The marks that open a list's items."""

import regex

BULLET = "•"
# A dash before a number may be a minus sign, so it opens an item only with a space after it.
_BULLET = regex.compile(r"(?:[•●▪■◼◆♦❖▶►▸‣➢➤➣✓✔◦○□▫❑❒・]|[-–—*·∙](?=\s))\s*")
_NUMBER = regex.compile(r"(?:\(?\d{1,2}\)|\d{1,2}\.|\(?[a-z]\)|[a-z]\.)\s+(?=\S)")


def as_item(line: str) -> str | None:
    """The line with its bullet spelt •, or with its number; None if it opens no item."""
    if bullet := _BULLET.match(line):
        return f"{BULLET} {line[bullet.end() :]}"
    return line if _NUMBER.match(line) else None


def without_mark(line: str) -> str:
    mark = _BULLET.match(line) or _NUMBER.match(line)
    return line[mark.end() :] if mark else line
