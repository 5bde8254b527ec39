"""The Symbol font, whose codes are those of other characters: its "m" is µ and its "³" is ≥."""

import regex
from fontTools import agl

from grounding.repair.offset import SYMBOL_OFFSET

# Adobe's Symbol encoding, as glyph names from code 0x20 and from code 0xA0. "-" marks the
# pieces of tall brackets and the like, which are no text.
_LOW = """space exclam universal numbersign existential percent ampersand suchthat parenleft
    parenright asteriskmath plus comma minus period slash zero one two three four five six seven
    eight nine colon semicolon less equal greater question congruent Alpha Beta Chi uni0394 Epsilon
    Phi Gamma Eta Iota theta1 Kappa Lambda Mu Nu Omicron Pi Theta Rho Sigma Tau Upsilon sigma1
    uni03A9 Xi Psi Zeta bracketleft therefore bracketright perpendicular underscore - alpha beta
    chi delta epsilon phi gamma eta iota phi1 kappa lambda mu nu omicron pi theta rho sigma tau
    upsilon omega1 omega xi psi zeta braceleft bar braceright similar"""
_HIGH = """Euro Upsilon1 minute lessequal fraction infinity florin club diamond heart spade
    arrowboth arrowleft arrowup arrowright arrowdown degree plusminus second greaterequal multiply
    proportional partialdiff bullet divide notequal equivalence approxequal ellipsis - -
    carriagereturn aleph Ifraktur Rfraktur weierstrass circlemultiply circleplus emptyset
    intersection union propersuperset reflexsuperset notsubset propersubset reflexsubset element
    notelement angle gradient registered copyright trademark product radical dotmath logicalnot
    logicaland logicalor arrowdblboth arrowdblleft arrowdblup arrowdblright arrowdbldown lozenge
    angleleft registered copyright trademark summation"""
_BY_CODE = {
    code: agl.toUnicode(name)
    for first, names in ((0x20, _LOW), (0xA0, _HIGH))
    for code, name in enumerate(names.split(), first)
    if name != "-"
}
# Symbol's and Wingdings' usual bullets. None of them is a sign in the other font.
BULLETS = "\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf0a8\uf06e\uf02d"

# With no font to go by, a code is Symbol's only where nothing else would make sense.
_BEYOND_DOUBT = regex.compile(
    r"""(?<![\p{L}\p{Co}])\uf06d(?=(?:g|l|L|m|M|mol|s|U|IU|Ci)\b)
    |(?<!\p{Co})[\uf0a3\uf0b3\uf03c\uf03e\uf0b1\uf0b4\uf0bb](?=\ ?\d)
    |(?<=\d\ ?)\uf0b0(?!\p{Co})
    |(?<![\p{L}\p{Co}])[\uf061\uf062\uf067](?=-\p{L})
    |(?<=\p{L})[\uf0d2\uf0e2\uf0d4\uf0e4](?![\p{L}\p{Co}])
    |(?<!\p{Co})\uf020(?!\p{Co})""",
    regex.X,
)
_BULLET = regex.compile(rf"(?<=^[ \t]*)(?:\uf0b7|[{BULLETS}](?=[ \t]))(?!\s*\p{{Co}})", regex.M)


def from_symbol_font(character: str) -> str | None:
    """What the Symbol font draws at this code, plain or moved to U+F0xx."""
    code = ord(character)
    return _BY_CODE.get(code - SYMBOL_OFFSET if code >= SYMBOL_OFFSET else code)


def lone_symbol(text: str, position: int) -> str | None:
    """The sign or bullet that a private-use character among sound text must be."""
    if _BULLET.match(text, position):
        return "•"
    return from_symbol_font(text[position]) if _BEYOND_DOUBT.match(text, position) else None
