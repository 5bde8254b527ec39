"""Raised and lowered text, written so that it never runs into the number beside it."""

import regex

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_POWER = regex.compile(r"[-+−–]?\d+[-+]?|[-+]")
_NUMBER_BUT_TEN = regex.compile(r"\d$(?<!(?<![\d.,])10)")
_READS_THE_SAME = regex.compile(r"st|nd|rd|th|[^\p{L}\d]*")
_UNDERLINED = {"<": "≤", ">": "≥", "+": "±"}


def raised(before: str, text: str, after: str = "") -> str:
    """10⁹ and m² stay powers. A mark on any other number is set apart, as in 20^(1)."""
    mark = text.strip()
    if mark in ("o", "O", "0") and regex.match(r"\s?[CF]\b", after):
        return text.replace(mark, "°")
    if _READS_THE_SAME.fullmatch(mark):
        return text
    if mark == "TM":
        return text.replace(mark, "™")
    if _NUMBER_BUT_TEN.search(before[-4:]) and not after.startswith(("/", "⁄")):
        return text.replace(mark, f"^({mark})")
    return text.translate(_RAISED) if _POWER.fullmatch(mark) else text.replace(mark, f"^{mark}")


def lowered(before: str, text: str) -> str:
    """B12 and HbA1c are written as people type them."""
    return text.translate(_LOWERED) if before[-1:].isdigit() else text


def underlined(text: str) -> str:
    """Authors who cannot find ≥ underline a >, and readers see ≥."""
    sign = text.strip()
    return text.replace(sign, _UNDERLINED[sign]) if sign in _UNDERLINED else text
