"""Structure that a file shows by its wording alone, and what falls with a withheld block."""

from itertools import pairwise

import regex

from grounding.reading.blocks import BOLD_LEVEL, GUESSED_LEVEL, Block
from grounding.text.lists import BULLET, without_mark
from grounding.text.sentences import is_closed, sentence_spans

_SECTION_NUMBER = regex.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.? +(?=[\p{Lu}\p{Lo}¿])")
_AMOUNT = regex.compile(r"\d ?(?:[mµμ]?g|mcg|m[lL]|%)(?!\p{L})")
_LONGEST_HEADING, _LONGEST_GUESS, _LONGEST_BARE_ITEM = 160, 70, 120


def section_depth(text: str) -> int:
    """2 for "4.2 Posology"; 0 for a heading with no number."""
    number = _SECTION_NUMBER.match(text)
    return number[1].count(".") + 1 if number else 0


def could_be_heading(text: str) -> bool:
    """Whether emphasised text is a heading, and not an emphasised sentence or an item."""
    return (
        len(text) <= _LONGEST_HEADING
        and bool(regex.search(r"\p{L}{2}", text))
        and not text.startswith(BULLET)
        and not text[0].islower()
        and (not text.endswith((".", "!", ",", ";")) or bool(section_depth(text)))
    )


def infer_structure(blocks: list[Block]) -> None:
    """Find the headings and the items that have no mark of their own."""
    flow = [block for block in blocks if block.in_flow]
    for previous, block in pairwise(flow):
        if block.kind == "paragraph" and not block.continues and _is_bare_item(previous, block):
            deeper = previous.text.endswith(":")
            block.kind, block.level = (
                "item",
                previous.level + deeper if previous.kind == "item" else 0,
            )
    for index, (block, following) in enumerate(pairwise(flow)):
        if level := _guessed_level(flow[index - 1] if index else None, block, following):
            block.kind, block.level = "heading", level


def _has_mark(block: Block) -> bool:
    return without_mark(block.text) != block.text


def _is_bare_item(previous: Block, block: Block) -> bool:
    if len(block.text) > _LONGEST_BARE_ITEM or block.text.endswith((":", "?")):
        return False
    if previous.text.endswith(":"):
        return True
    return (
        previous.kind == "item"
        and not _has_mark(previous)
        and (block.text[0].islower() or not (previous.text[0].islower() or is_closed(block.text)))
    )


def _guessed_level(previous: Block | None, block: Block, following: Block) -> int | None:
    text = block.text
    if block.kind not in ("paragraph", "item") or block.continues or following.continues:
        return None
    if not could_be_heading(text) or text.endswith((".", ":")):
        return None
    if depth := section_depth(text):
        in_list = any(
            b and b.kind == "item" and section_depth(b.text) == depth for b in (previous, following)
        )
        listed = in_list or (previous is not None and previous.text.endswith(":"))
        if len(text) > _LONGEST_GUESS or (depth == 1 and listed and not text.isupper()):
            return None
        return BOLD_LEVEL - 5 + depth
    if block.kind == "item" or len(sentence_spans(text)) > 1:
        return None
    if text.endswith("?"):
        return GUESSED_LEVEL - 1
    if len(text) > _LONGEST_GUESS or (previous and _AMOUNT.search(text)):
        return None
    after_end = previous is None or previous.kind == "heading" or is_closed(previous.text)
    before_prose = following.kind == "paragraph" and following.text.endswith((".", ":"))
    if previous is None and (before_prose or could_be_heading(following.text)):
        return 1
    return GUESSED_LEVEL if after_end and before_prose else None


def withhold_dependants(blocks: list[Block]) -> None:
    """Never half a sentence, items without their lead-in, or rows without their headings."""
    flow = [block for block in blocks if block.in_flow]
    rest = "it is part of a sentence whose rest is withheld"
    for earlier, later in reversed(list(pairwise(flow))):
        if later.continues and later.withheld:
            earlier.withhold(rest)
    lost_above: int | None = None  # items deeper than this have lost their lead-in
    lost_headings = False
    for previous, block in pairwise(flow):
        if block.continues:
            if previous.withheld:
                block.withhold(rest)
            continue
        if block.kind != "item" or (lost_above is not None and block.level <= lost_above):
            lost_above = None
        if block.kind == "item" and lost_above is None and previous.withheld:
            if previous.kind != "item":
                lost_above = -1
            elif previous.level < block.level:
                lost_above = previous.level
        if lost_above is not None:
            block.withhold("the lead-in of its list is withheld")
        if block.kind != "row":
            lost_headings = False
        elif block.heads_columns or previous.kind != "row":
            lost_headings = bool(block.withheld or (previous.heads_columns and lost_headings))
        elif lost_headings or (previous is flow[0] and previous.withheld):
            lost_headings = True
            block.withhold("the headings of its table are withheld")
