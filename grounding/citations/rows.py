"""A table's row says something of its first cell. NLI models find the words, and miss the tie."""

from collections.abc import Sequence

import regex

from grounding.citations.evidence import Finder, apart_from, share_met, title_terms
from grounding.citations.units import Unit
from grounding.text.cues import frequency_classes
from grounding.text.medicines import medicine

Cell = tuple[str, str]  # its column's heading, and its text

# Headings that only say how the table is laid out.
_LAYOUT = regex.compile(
    r"(?i)(?:topic|area|aspect|item|point|category|type|question|answer|situation|scenario|case"
    r"|product|medicine|medication|drug|who|group|advice|guidance|instruction|detail|note|action"
    r"|problem|issue|concern|condition|reason|stage|(?:risk )?factor|example|key point"
    r"|recommendation|effect|use|purpose|indication"
    r"|information|summary|source|what to (?:do|know)|what (?:the leaflet|it) says)s?|"
)
_NO_NOUN = regex.compile(r"(?i)(?:how|what|when|why|where|which|if|avoid|do|don['’]t)\b")
_STEP = regex.compile(r"(?i)(?:step|no\.?|#|) (?:step )?\d\d?\.?")
_EFFECTS = regex.compile(r"(?i)(?:possible )?(?:side[ -]effect|reaction|example)s?")
_LABELLED = regex.compile(r"[^:|.]{3,60}(?::| \|) \S")
_NAMED, _TELLING, _LEAD = 0.7, 1.2, 1.15


def spoken_row(cells: Sequence[Cell]) -> str:
    """As a sentence: "For heart failure, the starting dose is 1.25 mg"."""
    (heading, subject), *rest = cells
    subject = subject.rstrip("?:")
    if rest and _STEP.fullmatch(f"{heading} {subject}"):
        return spoken_row(rest)
    if not rest:
        return subject if _LAYOUT.fullmatch(heading) else f"{heading}: {subject}"
    if frequency_classes(subject) and len(rest) == 1 and _EFFECTS.fullmatch(rest[0][0]):
        return f"{subject} side effects include {uncapitalised(rest[0][1])}"
    said = " and ".join(_spoken_cell(*cell) for cell in rest)
    if _LAYOUT.fullmatch(heading) or frequency_classes(subject):
        return f"For {uncapitalised(subject)}, {said}"
    opening = heading if _NO_NOUN.match(heading) else f"For {uncapitalised(heading)}"
    return f"{opening} {uncapitalised(subject)}, {said}"


def _spoken_cell(heading: str, text: str) -> str:
    if _LAYOUT.fullmatch(heading):
        return uncapitalised(text)
    if medicine(heading.lower()):  # the table compares medicines
        return f"with {heading}, {uncapitalised(text)}"
    verb = "are" if regex.search(r"[^su]s$", heading) else "is"
    form = "{}: {}" if _NO_NOUN.match(heading) else f"the {{}} {verb} {{}}"
    return form.format(uncapitalised(heading), uncapitalised(text))


def uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def on_subject(subject: str, said: str, units: Sequence[Unit]) -> Sequence[Unit]:
    """Without the paragraphs that have the row's words, but say them of something else."""
    concepts = apart_from(Finder(subject, units).concepts, title_terms(units))
    if sum(concept.weight for concept in concepts) < _TELLING:
        return units
    met = {
        unit: share_met(concepts, unit.context_terms.union(*(b.terms for b in unit.beside)))
        for unit in units
    }
    if (most := max(met.values())) < _NAMED:
        return units  # a label of the writer's own, which no passage uses
    finder = Finder(said, units)
    own = [unit for unit in units if met[unit] >= 0.75 * most]
    lines = {(u.passage.id, u.line) for unit in own for u in (unit, *unit.above, *unit.beside)}
    own_lines = {(unit.passage.id, unit.line) for unit in own}
    best = _LEAD * max(map(finder.worth, own))
    lists = {tuple(unit.above) for unit in own if _is_entry(unit)}

    def is_rival(unit: Unit) -> bool:
        if unit.is_item and unit.above and (unit.passage.id, unit.above[-1].line) in own_lines:
            return False  # the list that the subject's own paragraph opens
        return finder.worth(unit) > best or (_is_entry(unit) and tuple(unit.above) in lists)

    return [u for u in units if (u.passage.id, u.line) in lines or not is_rival(u)]


def _is_entry(unit: Unit) -> bool:
    """An item or a row with a subject of its own: "Heart failure: 1.25 mg"."""
    return unit.is_item and bool(unit.quantities) and bool(_LABELLED.match(unit.text))
