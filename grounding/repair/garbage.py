"""Signs that text is not what its author wrote."""

import regex

UNKNOWN = "\ufffd"  # stands for a glyph that we could not name
PRIVATE_USE = r"\p{Co}"
# Controls, private use, non-characters, unseen tag characters, and overrides that reorder digits.
_CHARACTERS = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\p{Co}\p{Cs}\p{Noncharacter_Code_Point}"
    r"\ufffc\ufffd\u202d\u202e\U000e0000-\U000e007f]"
)
_GARBAGE = regex.compile(_CHARACTERS + r"|\(cid:\d+\)|GLYPH<")
# Saving in a narrow encoding turns µ and ≥ into question marks.
_LOST_SIGN = regex.compile(r"\d ?\?(?:g|l|L|mol)\b|(?<![^\s(])\?\d|(?<=\p{Ll} |\()\? \d")


def is_garbage(text: str) -> bool:
    return bool(_GARBAGE.search(text))


def fault_in(text: str) -> str | None:
    """Why the text cannot be trusted, or None if it is sound."""
    if found := _GARBAGE.search(text):
        if found[0] == UNKNOWN:
            return "it holds a character that cannot be read for certain"
        name = f"U+{ord(found[0]):04X}" if len(found[0]) == 1 else found[0]
        return f"it holds {name}, which stands for an unknown character"
    if "?" in text and _LOST_SIGN.search(text):
        return "a question mark stands where a sign or a unit was lost"
    return None


def shown(text: str) -> str:
    """The text with its garbage spelt out, safe to store and to print."""
    return regex.sub(_CHARACTERS, lambda found: f"<U+{ord(found[0]):04X}>", text)
