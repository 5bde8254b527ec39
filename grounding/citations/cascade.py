"""What the models make of a claim: the quick one, the large one, then both on a wider window."""

from grounding.citations.claims import Claim
from grounding.citations.evidence import Finder, Window
from grounding.citations.judge import Chances, Judge, Unchecked
from grounding.citations.speech import clauses

# Words of evidence. Past about a hundred, the large model starts to agree with invented claims.
SHORT, _FULL, _WIDE = 70, 85, 230
CLEAR, _QUICK_ALONE, _CLEAR_COVERAGE = 0.97, 0.985, 0.7
CONTRADICTS, TORN = 0.9, 0.3
_HESITANT, _UNEASY = 0.8, 0.2  # a hesitant pass fails if the two models together see this against
RELEVANT = 0.5


def entailment(
    claim: Claim, finder: Finder, short: Window, judge: Judge, *, has_rivals: bool
) -> tuple[Window, Chances]:
    pair, least = (short.premise, claim.hypothesis), judge.settings.min_entailment
    if _keeps_to_one_unit(claim, finder):
        quick = judge.quickly(*pair)
        if quick and quick.entailed >= max(_QUICK_ALONE, least):
            return short, quick
    if not (chances := judge.surely(*pair)):
        raise Unchecked("It is too long to check. Write it as shorter sentences.")
    if least <= chances.entailed < CLEAR:
        quick = judge.quickly(*pair)
        against = quick.contradicted if quick else 0.0
        if chances.entailed < _HESITANT and against + chances.contradicted >= _UNEASY:
            is_torn = max(against, chances.contradicted) >= TORN
            wider = None if is_torn else _second_look(claim, finder, short, judge)
            return wider or (short, Chances(0.0, max(TORN, against)))
        return short, quick if quick and against >= CONTRADICTS else chances
    # A window that lacks half of the claim can seem to contradict it. A wider one mixes up numbers.
    is_final = has_rivals or finder.coverage(short.units) >= CLEAR
    if chances.entailed >= least or (chances.contradicted >= CONTRADICTS and is_final):
        return short, chances
    return _second_look(claim, finder, short, judge) or (short, chances)


def _keeps_to_one_unit(claim: Claim, finder: Finder) -> bool:
    """The quick model mixes up what two sentences say, and overlooks a clause that neither has."""
    best = finder.window(0).units
    each = (Finder(claim.text[a:b], best) for a, b in clauses(claim.text))
    return finder.coverage(best) >= _CLEAR_COVERAGE and all(
        clause.coverage(best) >= RELEVANT for clause in each if clause.concepts
    )


def _second_look(
    claim: Claim, finder: Finder, short: Window, judge: Judge
) -> tuple[Window, Chances] | None:
    """The claim may put in other words what the short window missed. Both models must agree."""
    for room, quick_floor in ((_FULL, 0.5), (_WIDE, CLEAR)):
        window = finder.window(room, fill=True)
        quick = judge.quickly(window.premise, claim.hypothesis)
        if quick.entailed < quick_floor if quick else room == _WIDE:
            continue
        chances = judge.surely(window.premise, claim.hypothesis)
        if chances and chances.entailed >= CLEAR:
            return Window(window.units, window.core[: len(short.core) + 1]), chances
    return None
