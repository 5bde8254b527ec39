"""Numbers as people write them: digits, words, fractions and either kind of separator."""

import unicodedata

import regex

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}
_PARTS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25}
_WORD, _SCALE = "|".join(sorted(_WORDS, key=len, reverse=True)), "|".join(_SCALES)
_FRACTION = "[¼½¾⅓⅔]"

NUMBER = (
    rf"(?:(?:\d+ ?)?{_FRACTION}|(?:\d )?[123][/⁄][234](?![\d,.]\d|\d)"
    rf"|(?:\d{{1,3}}(?:[\u00a0\u202f]\d{{3}})+|\d{{1,2}}(?: 000)+|\d+(?:[.,]\d+)*|\.\d+)(?: "
    rf"(?:{_SCALE})\b)?"
    rf"|(?:a |one |three )?(?:half|quarters?)\b(?: of)?(?: an?\b)?"
    rf"|(?:{_WORD}|a(?= (?:{_SCALE})))\b(?:[ -](?:{_SCALE})\b(?: and(?= (?:{_WORD})\b))?"
    rf"|(?<=ty|hundred|thousand|and)[ -](?:{_WORD})\b| point (?:{_WORD})\b)*)(?: and a half)?"
)


def value_of(text: str) -> float | None:
    """None for digits that are no one number, such as the section 4.2.1."""
    text = text.lower()
    half = 0.5 * text.endswith(" and a half")
    text = text.removesuffix(" and a half")
    if fraction := regex.fullmatch(rf"(\d*) ?(?:({_FRACTION})|(\d)[/⁄](\d))", text):
        whole, sign, above, below = fraction.groups()
        return int(whole or 0) + (unicodedata.numeric(sign) if sign else int(above) / int(below))
    if not text[0].isalpha():
        digits, _, scale = regex.sub(r"\s(?=\d)", "", text).partition(" ")
        value = _digits(digits)
        return None if value is None else value * _SCALES.get(scale, 1) + half
    whole, _, decimals = text.partition(" point ")
    return _spelt(whole) + (_spelt(decimals) / 10 if decimals else 0) + half


def _digits(text: str) -> float | None:
    # In English, 1,500 is a thousand and a half; 1,5 and 0,125 can only be decimals.
    if regex.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", text):
        text = text.replace(",", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _spelt(text: str) -> float:
    total, group = 0.0, 0.0
    for word in regex.split("[ -]", text):
        if word in _PARTS:
            return (group or 1) * _PARTS[word]
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return total + group
