"""Structured Product Labeling, the XML that DailyMed publishes."""

from lxml import etree

from grounding.errors import UnreadableFile
from grounding.reading import limits
from grounding.reading.blocks import PartKind, Reading
from grounding.reading.css import Element
from grounding.reading.markup import PART, read_tree
from grounding.reading.plain import tidy

_HL7 = {None: "urn:hl7-org:v3"}
_TAGS = {"paragraph": "p", "item": "li", "renderMultiMedia": "img"}
_SAME_IN_HTML = {"table", "thead", "tbody", "tfoot", "tr", "td", "th", "br", "sup", "sub"}
_STYLES = {"bold": "font-weight:bold", "underline": "text-decoration:underline"}
# Sections and kinds of document, by their LOINC codes.
_PARTS: dict[str, PartKind] = {
    "42230-3": "patient",  # patient package insert
    "42231-1": "patient",  # medication guide
    "59845-8": "patient",  # instructions for use
    "38056-8": "patient",  # supplemental patient material
    "51945-4": "packaging",  # package label, principal display panel
}
_AUDIENCES: dict[str, PartKind] = {"34390-5": "patient", "34391-3": "professional"}


def read_spl(data: bytes) -> Reading:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        document = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            limits.require(256, limits.NESTING, "levels of nesting or more")
        raise UnreadableFile(f"its XML is damaged or cut short: {error.msg}") from error
    if document.tag != f"{{{_HL7[None]}}}document":
        raise UnreadableFile("it is XML, but not Structured Product Labeling")
    if next(document.iter(etree.Entity), None) is not None:
        raise UnreadableFile("it uses entities of its own, which are never expanded or fetched")
    body = etree.Element("body")
    audience = _AUDIENCES.get(_attribute(document, "code", "code"), "any")
    previous = None
    for section in document.iterfind("component/structuredBody/component/section", _HL7):
        html = _section(section, body, 1)
        part = _PARTS.get(_attribute(section, "code", "code"), audience)
        if part != previous and "".join(html.itertext()).strip():
            html.set(PART, previous := part)
    reading = read_tree(body)
    reading.set_id = _attribute(document, "setId", "root") or None
    reading.title, reading.aliases = _names(document)
    return reading


def _attribute(element: Element, path: str, name: str) -> str:
    found = element.find(path, _HL7)
    return "" if found is None else str(found.get(name, ""))


def _names(document: Element) -> tuple[str | None, tuple[str, ...]]:
    def text(name: Element) -> str:
        return tidy(" ".join(name.itertext()))

    product = document.find(".//subject/manufacturedProduct/*[name]", _HL7)
    if product is None:
        return None, ()
    form = _attribute(product, "formCode", "displayName").lower()
    generics = ",".join(map(text, product.iterfind(".//genericMedicine/name", _HL7)))
    aliases = tuple(filter(None, map(tidy, generics.split(","))))
    return f"{text(product.find('name', _HL7))} {form}".strip(), aliases


def _section(section: Element, parent: Element, level: int) -> Element:
    html = etree.SubElement(parent, "section")
    for child in section.iterchildren(etree.Element):
        name = etree.QName(child).localname
        if name == "title":
            _narrative(child, etree.SubElement(html, f"h{min(level, 6)}"))
        elif name == "text":
            _narrative(child, etree.SubElement(html, "div"))
        elif name == "excerpt":
            for highlight in child.iterfind("highlight/text", _HL7):
                _narrative(highlight, etree.SubElement(html, "div"))
        elif name == "component":
            for inner in child.iterfind("section", _HL7):
                _section(inner, html, level + 1)
    return html


def _narrative(source: Element, target: Element) -> None:
    target.text = source.text
    for child in source:
        name = etree.QName(child).localname if isinstance(child.tag, str) else ""
        codes = child.get("styleCode", "").lower().split() if name else []
        if name == "list":
            tag = "ol" if child.get("listType") == "ordered" else "ul"
        elif name == "caption" and target.tag != "li":
            tag = "caption" if target.tag == "table" else "span"
        else:
            tag = name if name in _SAME_IN_HTML else _TAGS.get(name, "span")
        html = etree.SubElement(target, tag)
        html.tail = child.tail
        if not name:
            continue
        html.set("style", ";".join(_STYLES[code] for code in codes if code in _STYLES))
        for span in {"colspan", "rowspan"} & set(child.attrib):
            html.set(span, child.get(span))
        if child.get("revised") == "delete":
            html.tag = "del"
        _narrative(child, html)
        if name == "footnote":  # in place, and bracketed so that it joins no number
            html.text, html.tail = f" ({html.text or ''}", f"){html.tail or ''}"
        elif name == "caption":
            html.tail = f" {html.tail or ''}"
