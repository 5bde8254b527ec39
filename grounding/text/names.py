"""Names of medicines, as titles and leaflets give them."""

from collections import Counter

import regex

from grounding.text.lexicon import commonness
from grounding.text.tokens import words

_FORM_WORDS = """tablet capsule caplet solution suspension syrup elixir injection infusion cream
    ointment gel patch drop spray inhaler powder granule sachet lozenge suppository suppositorie
    pessary pessarie emulsion lotion implant liquid pen syringe concentrate"""
FORMS = frozenset(_FORM_WORDS.split())
# They follow a name without being one.
_QUALIFIER_WORDS = """hydrochloride hcl hydrobromide sodium potassium calcium magnesium sulfate
    sulphate phosphate acetate citrate maleate mesylate mesilate besylate besilate tartrate fumarate
    succinate trihydrate monohydrate dihydrate anhydrous usp bp film coated gastro resistant enteric
    prolonged modified extended delayed release oral hard soft chewable dispersible orodispersible
    effervescent pre filled prefilled flextouch mg mcg ml microgram and with for of"""
_QUALIFIERS = frozenset(_QUALIFIER_WORDS.split())
STRENGTH = regex.compile(
    r"(\d+(?:[.,]\d+)*) ?(mg|[µμ]g|mcg|micrograms?|g|%|IU|units?)(?!\p{L})", regex.I
)
_APART = regex.compile(r"[/,;+&()®™]| and | with | [-–] |(?<=\S)- ")
_ACTIVE = regex.compile(
    r"(?i)\bactive (?:substance|ingredient)s?(?: is| are|:) ([\p{L} ,/-]{4,120}?)(?=[.(\d:]|$)"
)
_VERY_RARE, _OFTEN = 3.0, 4
_BRAND = regex.compile(r"\b(\p{Lu}\p{L}{2,})[®™]")
_COMMON = 3.9  # a commoner word names no product on its own


def form_of(word: str) -> str | None:
    singular = word.removesuffix("s")
    return singular if singular in FORMS else None


def has_form_or_strength(text: str) -> bool:
    return bool(STRENGTH.search(text)) or any(map(form_of, words(text)))


def names_in(title: str) -> list[str]:
    """ "Dovato (dolutegravir/lamivudine) tablets" gives each of its three names."""
    names: list[str] = []
    for piece in _APART.split(title.partition(":")[0][:300]):
        name: list[str] = []
        for word in words(piece):
            if word[0].isdigit() or form_of(word) or (name and word in _QUALIFIERS):
                break
            name.append(word)
        if 0 < len(name) <= 4 and not set(name) <= _QUALIFIERS:
            rare = [word for word in name if len(word) > 3 and commonness(word) < _COMMON]
            rare = [word for word in rare if word not in _QUALIFIERS]
            # "Vitamin D" names a product, though neither of its words does.
            named = rare or (len(name) > 1 and not names and has_form_or_strength(title))
            alone = [word for word in rare if word == name[0] or commonness(word) < _VERY_RARE]
            names += [" ".join(name)] * bool(named) + alone[:1]
    return list(dict.fromkeys(names))


def own_brand(text: str) -> list[str]:
    """The registered name that a leaflet keeps using. Other makers' are mentioned, but seldom."""
    brands = Counter(name for found in _BRAND.finditer(text) for name in names_in(found[1]))
    return [name for name, count in brands.most_common(1) if count >= _OFTEN]


def active_substances(text: str) -> list[str]:
    """From "The active substance is amoxicillin"."""
    actives = [name for found in _ACTIVE.finditer(text) for name in names_in(found[1])]
    return [name for name in actives if commonness(name.split()[0]) < _VERY_RARE + 0.5]
