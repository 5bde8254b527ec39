"""A PDF as blocks: survey the pages, settle the glyphs, read the rest by OCR, then lay it out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from grounding.errors import UnreadableFile
from grounding.reading.blocks import Block, Reading
from grounding.reading.pdf import pdfium
from grounding.reading.pdf.artwork import Artwork
from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.glyphs import SKEWED
from grounding.reading.pdf.hyphens import Hyphens
from grounding.reading.pdf.margins import Sheet, furniture
from grounding.reading.pdf.markings import with_markings
from grounding.reading.pdf.order import in_reading_order
from grounding.reading.pdf.paragraphs import Composer, Frame
from grounding.reading.pdf.pieces import Piece, lines_of
from grounding.reading.pdf.rescue import Rescue
from grounding.reading.pdf.specimens import Specimens
from grounding.reading.pdf.survey import Survey, survey
from grounding.reading.pdf.tables import Table, ruled_tables
from grounding.reading.pdf.typesetting import Typesetter, hidden_pieces
from grounding.reading.plain import tidy

_SIDE_NOTE_CHARACTERS = 200  # less text than this, across the page's own, is a label or a stamp


@dataclass
class _Flow:
    """The text of one page that runs one way."""

    frame: Frame
    artwork: Artwork
    pieces: list[Piece]
    tables: list[Table] = field(default_factory=list)
    is_main: bool = True


def read_pdf(data: bytes) -> Reading:
    # pdfium rebuilds a file that was cut short from what is left, and says nothing.
    if b"%PDF-" in data[:1024] and b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
        raise UnreadableFile("it is cut short. Download or copy it again")
    with pdfium.opened(data) as document:
        specimens, surveys = Specimens(data), []
        for number in range(1, len(document) + 1):
            with closing(pdfium.Page(document, number)) as page:
                surveys.append(survey(page, specimens))
        typesetter, rescue = Typesetter(specimens.all, surveys), Rescue(document, surveys)
        flows = [list(_flows(page, typesetter, rescue)) for page in surveys]
    blocks = list(_blocks(surveys, flows, rescue))
    return Reading(blocks, len(surveys), typesetter.repairs + rescue.repairs)


def _flows(page: Survey, typesetter: Typesetter, rescue: Rescue) -> Iterator[_Flow]:
    turns = {turn: typesetter.pieces(page, turn) for turn in set(page.glyphs.turn.tolist())}
    rescue.complete(page, turns)
    lengths = Counter({turn: sum(len(p.text) for p in pieces) for turn, pieces in turns.items()})
    for rank, (turn, length) in enumerate(lengths.most_common()):
        frame = Frame(page.number, max(turn, 0))
        flow = _Flow(frame, page.artwork.turned(frame.turn), turns[turn])
        flow.is_main = turn != SKEWED and (rank == 0 or length > _SIDE_NOTE_CHARACTERS)
        if flow.is_main:
            flow.tables, rest = ruled_tables(flow.pieces, flow.artwork)
            flow.pieces = with_markings(rest, flow.artwork)
        yield flow


def _blocks(surveys: list[Survey], flows: list[list[_Flow]], rescue: Rescue) -> Iterator[Block]:
    sheets = [
        Sheet(
            page.number, flow.pieces, *(r.turned(flow.frame.turn) for r in (page.size, page.trim))
        )
        for page, some in zip(surveys, flows, strict=True)
        for flow in some
        if flow.is_main
    ]
    margin = furniture(sheets)
    body = [piece for sheet in sheets for piece in sheet.pieces]
    composer = Composer(body, Hyphens(piece.text for piece in body))
    for page, some in zip(surveys, flows, strict=True):
        blocks: list[Block] = []
        for flow in some:
            blocks += _flow_blocks(flow, margin, composer)
        for aside in rescue.asides.get(page.number, []):
            blocks.insert(_place_for(aside, blocks), aside)
        for line in lines_of(hidden_pieces(page.hidden)):
            hidden = Frame(page.number, 0).block("aside", tidy(line.text), [line])
            blocks.append(hidden.withhold("a reader cannot see it on the page", "hidden"))
        yield from blocks


def _flow_blocks(flow: _Flow, margin: set[int], composer: Composer) -> list[Block]:
    outside = [p for p in flow.pieces if id(p) in margin or not flow.is_main]
    inside: list[Any] = [p for p in flow.pieces if id(p) not in margin and flow.is_main]
    parts = in_reading_order(inside + flow.tables, flow.artwork.across)
    blocks = [block for part in parts for block in composer.blocks(part, flow.frame)]
    start = min((thing.top for thing in inside + flow.tables), default=0)
    above: list[Block] = []
    below: list[Block] = []
    for line in lines_of(outside):
        block = flow.frame.block("margin", tidy(line.text), [line])
        (above if line.top < start else below).append(block)
    return above + blocks + below


def _place_for(aside: Block, blocks: list[Block]) -> int:
    """After the nearest block above it in its column, so that it falls in the right section."""
    box = aside.boxes[0]
    spot = Rect(box.left, box.top, box.right, box.bottom)
    above = [
        (other.top, index + 1)
        for index, block in enumerate(blocks)
        for other in block.boxes[:1]
        if other.top < spot.top + spot.height / 2
        and other.left < spot.right
        and spot.left < other.right + 200
    ]
    return max(above)[1] if above else 0
