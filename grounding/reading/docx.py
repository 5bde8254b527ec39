"""Word files, as Word shows them with every tracked change accepted."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from grounding.errors import UnreadableFile
from grounding.reading import limits
from grounding.reading.blocks import Reading
from grounding.reading.css import Element
from grounding.reading.markup import read_tree
from grounding.repair.garbage import UNKNOWN

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {"tab": " ", "noBreakHyphen": "-", "softHyphen": "", "ptab": " "}
_OFF = ("0", "false", "off", "none")
_EMUS_PER_PIXEL = 9525
Properties = dict[str, Element]


def read_docx(data: bytes) -> Reading:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            limits.require(sum(sizes.values()), limits.UNZIPPED_BYTES, "bytes when unzipped")
            parts = {}
            for part in ("document", "styles", "numbering", "footnotes", "endnotes"):
                if (name := f"word/{part}.xml") in sizes:
                    limits.require(sizes[name], limits.MARKUP_BYTES * 5, f"bytes in {name}")
                    parser = etree.XMLParser(resolve_entities=False, no_network=True)
                    parts[part] = etree.fromstring(archive.read(name), parser)
    except (zipfile.BadZipFile, etree.XMLSyntaxError, RuntimeError, EOFError) as error:
        raise UnreadableFile(f"it is damaged, cut short or not a Word file: {error}") from error
    if "document" not in parts or parts["document"].find(f"{_W}body") is None:
        raise UnreadableFile("it is a zip archive, but not a Word document")
    if any(next(part.iter(etree.Entity), None) is not None for part in parts.values()):
        raise UnreadableFile("it uses entities of its own, which are never expanded or fetched")
    body = etree.Element("body")
    _Converter(parts).blocks(parts["document"].find(f"{_W}body"), body)
    return read_tree(body)


def _name(element: Element) -> str:
    return etree.QName(element).localname if isinstance(element.tag, str) else ""


def _value(element: Element | None, attribute: str = "val") -> str:
    return "" if element is None else str(element.get(_W + attribute, ""))


def _integer(element: Element | None, default: int) -> int:
    return int(value) if (value := _value(element)).isdecimal() else default


def _own(element: Element, group: str) -> Properties:
    return {_name(found): found for found in element.iterfind(f"{_W}{group}/*")}


def _is_on(properties: Properties, name: str) -> bool:
    return name in properties and _value(properties[name]) not in _OFF


def _shading(properties: Properties) -> str:
    if _is_on(properties, "highlight"):
        return f"background-color:{_value(properties['highlight'])};"
    fill = _value(properties.get("shd"), "fill")
    return f"background-color:#{fill};" if fill not in ("", "auto") else ""


class _Converter:
    """WordprocessingML to the HTML that looks the same."""

    def __init__(self, parts: dict[str, Element]) -> None:
        def indexed(part: str, tag: str, key: str) -> dict[str, Element]:
            found = parts[part].iterfind(_W + tag) if part in parts else ()
            return {_value(element, key): element for element in found}

        self._styles = indexed("styles", "style", "styleId")
        self._lists = indexed("numbering", "num", "numId")
        self._list_formats = indexed("numbering", "abstractNum", "abstractNumId")
        self._notes = {
            f"{kind}Reference": indexed(f"{kind}s", kind, "id") for kind in ("footnote", "endnote")
        }
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)

    def blocks(self, source: Element, target: Element) -> None:
        for child in source:
            if _name(child) == "p":
                self._paragraph(child, target)
            elif _name(child) == "tbl":
                self._table(child, target)
            elif _name(child) == "altChunk":
                etree.SubElement(target, "p").text = f"{UNKNOWN} (an embedded document)"
            elif _name(child) in ("sdt", "sdtContent", "customXml", "ins"):
                self.blocks(child, target)

    def _inherited(self, style_id: str, group: str) -> Properties:
        chain: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in chain:
            chain.append(style)
            style_id = _value(style.find(f"{_W}basedOn"))
        return {name: found for style in chain[::-1] for name, found in _own(style, group).items()}

    def _paragraph(self, paragraph: Element, target: Element) -> None:
        own = _own(paragraph, "pPr")
        style_id = _value(own.get("pStyle"))
        properties = self._inherited(style_id, "pPr") | own
        outline = _integer(properties.get("outlineLvl"), 9)
        depth, number = self._numbering(properties.get("numPr"))
        if outline < 9 or style_id == "Title":
            html = etree.SubElement(target, "h1" if outline >= 9 else f"h{min(outline + 2, 6)}")
            html.text = number and f"{number} "
        elif depth is None:
            html = etree.SubElement(target, "p")
        else:
            for _ in range(depth + 1):
                target = etree.SubElement(target, "ul")
            html = etree.SubElement(target, "li")
            html.text = number and f"{number} "
        html.set("style", _shading(properties))
        self._inline(paragraph, html, self._inherited(style_id, "rPr"))

    def _numbering(self, numbering: Element | None) -> tuple[int | None, str | None]:
        """A paragraph's depth in its list, and its number unless it has a bullet."""
        list_id = "" if numbering is None else _value(numbering.find(f"{_W}numId"))
        if numbering is None or list_id not in self._lists:
            return None, None
        depth = min(_integer(numbering.find(f"{_W}ilvl"), 0), 8)
        formats = self._list_formats.get(_value(self._lists[list_id].find(f"{_W}abstractNumId")))
        level = None if formats is None else formats.find(f"{_W}lvl[@{_W}ilvl='{depth}']")
        if level is None or _value(level.find(f"{_W}numFmt")) != "decimal":
            return depth, None
        counters = self._counters[list_id]
        counters[depth] = counters.get(depth, _integer(level.find(f"{_W}start"), 1) - 1) + 1
        for deeper in [d for d in counters if d > depth]:
            del counters[deeper]
        number = _value(level.find(f"{_W}lvlText"))
        for place in range(depth + 1):
            number = number.replace(f"%{place + 1}", str(counters.get(place, 1)))
        return depth, number

    def _inline(self, source: Element, target: Element, inherited: Properties) -> None:
        for child in source:
            name = _name(child)
            if name == "r":
                own = _own(child, "rPr")
                properties = inherited | self._inherited(_value(own.get("rStyle")), "rPr") | own
                self._run(child, etree.SubElement(target, "span", style=_css(properties)))
            elif name in ("del", "moveFrom"):
                self._inline(child, etree.SubElement(target, "del"), inherited)
            elif name == "oMath":
                # A fraction or a power, read straight through, would be another number.
                simple = all(_name(part) in ("r", "ctrlPr") for part in child)
                text = "".join(child.itertext()) if simple else UNKNOWN
                etree.SubElement(target, "span").text = text
            elif name and not name.endswith("Pr"):
                self._inline(child, target, inherited)

    def _run(self, run: Element, target: Element) -> None:
        for child in run:
            name = _name(child)
            if name in ("t", "delText") or name in _CHARACTERS:
                etree.SubElement(target, "span").text = _CHARACTERS.get(name, child.text)
            elif name in ("br", "cr"):
                etree.SubElement(target, "br")
            elif name == "sym":
                symbol = etree.SubElement(target, "font", face=_value(child, "font"))
                symbol.text = _symbol(_value(child, "char"))
            elif name in self._notes:
                self._note(self._notes[name].pop(_value(child, "id"), None), target)
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                self._drawing(child, target)

    def _note(self, note: Element | None, target: Element) -> None:
        if note is not None:  # in place, and bracketed so that it joins no number
            bracket = etree.SubElement(target.getparent(), "span")
            bracket.text, bracket.tail = " (", ")"
            for paragraph in note.iterfind(f"{_W}p"):
                self._inline(paragraph, bracket, {})

    def _drawing(self, drawing: Element, target: Element) -> None:
        etree.strip_elements(drawing, _FALLBACK)
        boxes = drawing.xpath(".//*[local-name()='txbxContent']")
        for box in boxes:
            if not any(outer in boxes for outer in box.iterancestors()):
                # The shape's fill is not followed, so light text in it counts as seen.
                self.blocks(box, etree.SubElement(target, "div", style="background:url()"))
        if not boxes:
            picture = etree.SubElement(target, "img")
            for extent in drawing.xpath(".//*[local-name()='extent']")[:1]:
                for side, axis in (("width", "cx"), ("height", "cy")):
                    if extent.get(axis, "").isdecimal():
                        picture.set(side, str(int(extent.get(axis)) // _EMUS_PER_PIXEL))

    def _table(self, table: Element, target: Element) -> None:
        html = etree.SubElement(target, "table")
        style = self._styles.get(_value(_own(table, "tblPr").get("tblStyle")))
        if style is not None and style.find(f".//{_W}shd") is not None:
            html.set("style", "background:url()")  # a table style's bands are not followed
        merging: dict[int, Element] = {}
        for row in _within(table, "tr"):
            row_properties = _own(row, "trPr")
            group = "thead" if _is_on(row_properties, "tblHeader") else "tbody"
            html_row = etree.SubElement(etree.SubElement(html, group), "tr")
            if "del" in row_properties:
                html_row.set("style", "text-decoration:line-through")
            column = _integer(row_properties.get("gridBefore"), 0)
            if column:
                etree.SubElement(html_row, "td", colspan=str(column))
            for cell in _within(row, "tc"):
                properties = _own(cell, "tcPr")
                span = _integer(properties.get("gridSpan"), 1)
                merged = "vMerge" in properties and _value(properties["vMerge"]) != "restart"
                if merged and (top := merging.get(column)) is not None:
                    top.set("rowspan", str(int(top.get("rowspan", "1")) + 1))
                else:
                    merging[column] = etree.SubElement(
                        html_row, "td", colspan=str(span), style=_shading(properties)
                    )
                    self.blocks(cell, merging[column])
                column += span


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The rows of a table or the cells of a row, also those inside content controls."""
    for child in parent:
        if _name(child) == name:
            yield child
        elif _name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _within(child, name)


def _symbol(code: str) -> str:
    try:
        number = int(code, 16)
    except ValueError:
        return UNKNOWN
    return chr(number) if 0x20 <= number < 0xD800 or 0xE000 <= number < 0xFFFE else UNKNOWN


def _css(properties: Properties) -> str:
    colour, script = _value(properties.get("color")), _value(properties.get("vertAlign"))
    font = _value(properties.get("rFonts"), "ascii") or _value(properties.get("rFonts"), "hAnsi")
    lift = _value(properties.get("position"))
    rules = {
        "display:none": _is_on(properties, "vanish"),
        "font-weight:bold": _is_on(properties, "b"),
        "text-decoration:underline": _is_on(properties, "u"),
        "text-decoration:line-through": _is_on(properties, "strike")
        or _is_on(properties, "dstrike"),
        "vertical-align:super": script == "superscript" or (lift.isdecimal() and int(lift) >= 5),
        "vertical-align:sub": script == "subscript",
        f"color:#{colour}": colour not in ("", "auto"),
        "background:url()": colour in ("", "auto"),  # Word picks a colour that shows
        f"font-size:{_integer(properties.get('sz'), 0) / 2}pt": "sz" in properties,
        f"font-family:{font}": bool(font),
    }
    return _shading(properties) + ";".join(rule for rule, holds in rules.items() if holds)
