"""Parts of a file: prescribers' text, each patient leaflet, and packaging."""

from dataclasses import dataclass, field
from itertools import groupby

import regex

from grounding.reading.blocks import Block, PartKind
from grounding.text.names import has_form_or_strength, names_in
from grounding.text.sentences import is_closed

# The titles that the EU, UK and US templates prescribe.
_LEAFLET = regex.compile(
    r"""(?:B\.\ )?(?:package\ (?:leaflet|insert)
    |(?:patient|consumer\ medicine)\ information(?:\ leaflet)?
    |patient\ (?:leaflet|package\ insert)|medication\ guide|drug\ facts
    |prospecto|folheto\ informativo|foglio\ illustrativo|gebrauchsinformation|packungsbeilage
    |notice(?=\ ?:\ information)|bijsluiter|indlægsseddel|bipacksedel|pakningsvedlegg
    |pakkausseloste|ulotka\ dołączona\ do\ opakowania)
    (?:\ ?[:–-]?\ (?:informa|tietoa|oplysninger)\w*
    (?:\ (?:(?-i:\p{Ll}+)|for|the|to|patient\w*|users?|anwender|para|el|usuario|paciente)\b){0,4}
    |\ label)?:?""",
    regex.I | regex.X,
)
_INSTRUCTIONS = regex.compile(r"INSTRUCTIONS FOR USE|Instructions for Use")
_LEAFLET_OPENING = regex.compile(
    r"(?i)(?:please )?read (?:all of )?th(?:is|e) (?:\w+ )?(?:leaflet|medication guide"
    r"|patient information)"
    r".{0,60}\bbefore\b"
)
_PRESCRIBERS = regex.compile(
    r"""(?:annex\ I\ )?summary\ of\ product\ characteristics
    |(?:annex|bilag|anexo|anhang|annexe)\ I[IV]?
    |(?:highlights\ of|full)\ prescribing\ information|ficha\ técnica|fachinformation|produktresumé
    |resumo\ das\ características\ do\ medicamento|résumé\ des\ caractéristiques\ du\ produit
    |the\ following\ information\ is\ intended\ for\ (?:\w+\ ){1,4}professionals\ only[:.]?""",
    regex.I | regex.X,
)
_NAME_SECTION = regex.compile(r"(?i)1\.? name of the medicinal product")
_PRESCRIBERS_SECTION = regex.compile(
    r"(?i)(?:^[\d. ]*|\[see )(?:indications (?:and|&) usage|clinical (?:pharmacology|particulars)"
    r"|posology and method of administration|pharmacokinetic properties)\b"
)
_CARTON_CODE = regex.compile(r"NDC:? ?\d{4,5}-\d{3,4}-\d{1,2}")
_PACKAGING = regex.compile(
    r"""(?:A\.\ (?:labelling|etikettering|etiquetado|etikettierung|étiquetage)
    |(?:minimum\ )?particulars\ to\ appear\ on\ .*
    |(?:package[ /]label\W{0,3})?\ ?principal\ display\ panel\b.*|package\ label\b.*
    |ingredients\ and\ appearance)""",
    regex.I | regex.X,
)
# The fields of a printer's job ticket.
_ARTWORK = regex.compile(
    r"(?i)\b(artwork|pantone|cmyk|pharma ?code|die ?(?:line|cut)|keyline|proof|varnish|technical"
    r" (?:colou?rs?|drawing)|font|dimensions|colou?rs|printer|print(?:ing)? process|substrate"
    r"|packing site|item code|job (?:no|number)|supersede)"
)
_ARTWORK_FIELDS, _ARTWORK_WORDS = 4, 450
_OPENING_BLOCKS, _NAME_WORDS = 8, 10
_JOINING_WORD = regex.compile(r"\b(?:the|of|to|in|an?|was|were|had|has|with|from|at|on|by)\b")


@dataclass
class Part:
    kind: PartKind
    blocks: list[Block] = field(default_factory=list)
    product: str | None = None


def is_part_title(text: str) -> bool:
    """Also where the product's name runs on from the title."""
    leaflet = _LEAFLET.match(text)
    named = leaflet and has_form_or_strength(text[leaflet.end() :])
    whole = any(pattern.fullmatch(text) for pattern in (_LEAFLET, _PRESCRIBERS))
    return len(text) < 150 and bool(named or whole)


def split_parts(blocks: list[Block]) -> list[Part]:
    blocks = [block for block in blocks if block.kind != "margin"]
    sheets = _artwork(blocks)
    parts = [Part("any")]
    for index, block in enumerate(blocks):
        if block in sheets:
            continue
        current = parts[-1]
        if kind := block.opens_part or _opens(block, current, blocks[index + 1 : index + 4]):
            if kind != current.kind or (kind != "packaging" and _has_body(current)):
                parts.append(Part(kind))
        elif current.kind == "any" and _PRESCRIBERS_SECTION.search(block.text):
            current.kind = "professional"
        elif current.kind != "patient" and _LEAFLET_OPENING.match(block.text):
            if current.kind == "any":
                current.kind = "patient"
            elif current.kind == "professional":
                parts.append(Part("patient", _untitled_head(current)))
        parts[-1].blocks.append(block)
    if len(parts) > 1 and parts[0].kind == "any" and not _has_body(parts[0]):
        cover = parts.pop(0)  # or a title above the part's own
        parts[0].blocks[:0] = cover.blocks
    parts.append(Part("packaging", [block for block in blocks if block in sheets]))
    parts = [part for part in parts if part.blocks]
    for part in parts:
        # Above its ingredients' strengths, a Drug Facts panel gives no name.
        is_panel = any(
            block.text.lower().startswith("active ingredient") for block in part.blocks[:3]
        )
        part.product = None if is_panel or part.kind == "packaging" else _product(part)
    return parts


def _opens(block: Block, current: Part, following: list[Block]) -> PartKind | None:
    if block.withheld or len(block.text) > 200 or block.kind == "item":
        return None
    text = block.cells[0].text if block.cells else block.text
    if _PACKAGING.fullmatch(text) and (text.isupper() or block.kind == "heading"):
        return "packaging"
    # A printed DailyMed label ends with its cartons and its listing data, often under no title.
    listing = text == "Product Information" and any("Product Type" in b.text for b in following)
    if listing or (
        current.kind == "patient" and block.kind == "heading" and _CARTON_CODE.fullmatch(text)
    ):
        return "packaging"
    if _PRESCRIBERS.fullmatch(text):
        return "professional"
    if _NAME_SECTION.fullmatch(text) and current.kind in ("any", "professional"):
        return "professional"
    leaflet = _LEAFLET.match(text)
    if not leaflet and not (current.kind == "professional" and _INSTRUCTIONS.fullmatch(text)):
        return None
    if leaflet and leaflet.end() < len(text):  # the product's name may share the title's block
        rest = text[leaflet.end() :]
        if not (rest[0] == " " and rest[1:2].isupper() and has_form_or_strength(rest)):
            return None
    # In prescribers' text, "Patient information" may be a line of contents or a mere subheading.
    names_product = any(has_form_or_strength(b.text[:200]) for b in [block, *following])
    prescribed = text.isupper() or text.lower().startswith(("package leaflet", "b. "))
    if current.kind == "professional" and not (prescribed or names_product):
        return None
    return None if current.kind == "patient" and text.lower() == "drug facts" else "patient"


def _has_body(part: Part) -> bool:
    return sum(len(block.text) for block in part.blocks if block.kind != "heading") > 400


def _untitled_head(part: Part) -> list[Block]:
    """A leaflet with no title begins at the product's name, just above its opening words."""
    for count in range(1, min(5, len(part.blocks)) + 1):
        text = part.blocks[-count].text
        if len(text) > 150:
            break
        if has_form_or_strength(text):
            head, part.blocks = part.blocks[-count:], part.blocks[:-count]
            return head
    return []


def _artwork(blocks: list[Block]) -> set[Block]:
    """A page that is a printer's job ticket, or the rows of one beside the leaflet."""
    found: set[Block] = set()
    for _, group in groupby((block for block in blocks if block.boxes), lambda block: block.page):
        page = list(group)
        if _is_ticket(page):
            found.update(page)
        elif _is_ticket(rows := [block for block in page if block.kind == "row"]):
            named = [index for index, row in enumerate(rows) if _ARTWORK.search(row.text)]
            first, last = page.index(rows[named[0]]), page.index(rows[named[-1]])
            while first and not is_closed(page[first - 1].text):
                first -= 1
            while last + 1 < len(page) and not is_closed(page[last + 1].text):
                last += 1
            found.update(page[first : last + 1] if _is_ticket(page[first : last + 1]) else ())
    return found


def _is_ticket(blocks: list[Block]) -> bool:
    text = " ".join(block.text for block in blocks).lower()
    return text.count(" ") < _ARTWORK_WORDS and len(set(_ARTWORK.findall(text))) >= _ARTWORK_FIELDS


def _product(part: Part) -> str | None:
    """The lines at its head that give a name with a strength or a form."""
    found: list[str] = []
    for block in [b for b in part.blocks if not b.withheld][:_OPENING_BLOCKS]:
        text = block.text
        if title := _LEAFLET.match(text):
            text = text[title.end() :].strip()
        if len(text) < 250 and has_form_or_strength(text) and _is_a_name(block, text):
            if found and text.split()[0] != found[0].split()[0]:
                break
            found.append(text.rstrip("."))
        elif found:
            break
    return "; ".join(found) or None


def _is_a_name(block: Block, text: str) -> bool:
    sentence = regex.search(
        r"(?i)\b(?:is|are|you|your|what|how|take|contains?|ingredients?|these|this)\b", text
    )
    # The name comes first, and its strength or form within a few words.
    opening = " ".join(text.split()[:_NAME_WORDS])
    named = any(name.split()[0] in text.lower()[:20] for name in names_in(opening))
    prose = sentence or block.kind in ("item", "row") or len(_JOINING_WORD.findall(text)) > 1
    return named and not prose and has_form_or_strength(opening) and text[0].isalpha()
