"""Words that change what a statement about a medicine means."""

import regex

_GROUPS = {
    "adults": r"adults?|grown-ups?",
    "children": r"child(?:ren)?|child['’]?s|kids?|pa?ediatrics?|bab(?:y|ies)|infants?"
    r"|toddlers?|newborns?|my (?:son|daughter)",
    "adolescents": r"adolescents?|teen(?:ager)?s?",
    "older people": r"elderly|older (?:people|adults|patients)|geriatrics?",
}
_POPULATIONS = {name: regex.compile(rf"(?i)\b(?:{words})\b") for name, words in _GROUPS.items()}
_WITHIN = {"adolescents": "children", "children": "adolescents", "older people": "adults"}
# Each with the words by which a leaflet may speak of it without naming it.
_ORGANS = {
    "liver": r"\bliver|hepat|cirrho|jaundice|transamin|bilirubin|\b(?:ALT|AST|LFT)s?\b",
    "kidneys": r"kidney|\brenal|nephr|dialysis|creatinine|\b(?:e?GFR|CrCl)\b",
    "heart": r"\bheart(?!burn)|cardi|coronary|angina|arrhythm|atrial|palpitation|\bQT|torsade",
    "lungs": r"\blungs?\b|pulmon|respirat|pneumo|bronch|asthma|\bPE\b",
    "pancreas": r"pancrea",
    "thyroid": r"thyro",
}
_FREQUENCY = regex.compile(r"(?i)\b(very (?:common|rare)|uncommon|common|rare)(?:ly)?\b")
_NO_FREQUENCY = regex.compile(
    r"(?im)\bfrequency (?:is )?(?:cannot be estimated|not known|unknown)|^not known\b"
    r"|\b(?:how (?:often|common|likely)|frequency): (?:not known|unknown)"
)
_NEGATION = regex.compile(
    r"(?i)\b(?:not|no|never|cannot|without|avoid\w*|contra-?indicated|unless|unsuitable|unable"
    r"|fail\w*)\b|n['’]t\b"
)
# Any instruction gives way to the prescriber's, whether or not it says so.
TOLD_OTHERWISE = regex.compile(
    r"(?i)\b(?:tell|told|advis|direct|instruct|prescrib|say).*\b(?:otherwise|differently)\b"
    r"|\botherwise (?:told|advised|directed|instructed|prescribed)\b"
)
URGENT = regex.compile(
    r"(?i)\b(?:immediate(?:ly)?|straight away|right away|at once|urgent(?:ly)?|emergency|ambulance"
    r"|999|911|112)\b"
    r"|\bgo to (?:a|the|your nearest) hospital"
)
LATER = (
    r"tomorrow|in the morning|(?:on|by|until) (?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:this|next|after the) (?:week(?:end)?|month)|(?:in|within) (?:a few|a couple of) \w+"
    r"|at (?:your|the) next \w+|when convenient"
)


def populations(text: str) -> set[str]:
    return {name for name, pattern in _POPULATIONS.items() if pattern.search(text)}


def are_apart(some: set[str], others: set[str]) -> bool:
    """Whether both name age groups, and none in common."""
    widened = some | {_WITHIN[name] for name in some if name in _WITHIN}
    return bool(some and others) and widened.isdisjoint(others)


def organs(text: str) -> set[str]:
    return {name for name, pattern in _ORGANS.items() if regex.search(pattern, text, regex.I)}


def frequency_classes(text: str) -> set[str]:
    classes = {found.lower() for found in _FREQUENCY.findall(text)}
    return classes | {"of unknown frequency"} if _NO_FREQUENCY.search(text) else classes


def has_cue(text: str) -> bool:
    """A frequency class, a population or a negation, which governs what stands under it."""
    return bool(frequency_classes(text) or populations(text)) or is_negated(text)


def without_cues(text: str) -> str:
    for pattern in (_FREQUENCY, *_POPULATIONS.values()):
        text = pattern.sub(" ", text)
    return text


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))
