"""HTML and Markdown."""

import regex
from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector
from lxml import etree
from markdown_it import MarkdownIt

from grounding.errors import LimitExceeded, UnreadableFile
from grounding.reading import limits
from grounding.reading.blocks import Reading
from grounding.reading.markup import PART, read_tree
from grounding.reading.plain import tidy
from grounding.repair.garbage import UNKNOWN

_FRONT_MATTER = regex.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+---\r?\n")
# In a leaflet, "> 25 kg" is a bound and "2*5*3" a product: Markdown must not swallow the signs.
_SIGNS = regex.compile(r"(?<=^[ \t]*(?:[-*+] +)?)>(?= ?=? ?\d)|(?<=\d)\*(?=\d)", regex.M)
# The parser would drop these without a word, and a file may use them for signs.
_CONTROLS = regex.compile(r"[\x00-\x08\x0b\x0e-\x1f]|&#(?:0*[1-8]|[xX]0*[1-8]);")


def read_html(data: bytes) -> Reading:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    encodings = [*filter(None, [declared]), "utf-8", "windows-1252"]
    return _read_markup(UnicodeDammit(data, user_encodings=encodings).unicode_markup or "")


def read_markdown(text: str) -> Reading:
    options = {"breaks": True, "maxNesting": limits.NESTING + 10}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("code")
    return _read_markup(parser.render(_SIGNS.sub(r"\\\g<0>", _FRONT_MATTER.sub("", text))))


def _read_markup(text: str) -> Reading:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(_CONTROLS.sub(UNKNOWN, text).encode(errors="replace"), parser)
    # After a fatal error the parser gives the tree so far, as if that were all.
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise LimitExceeded(f"it nests deeper than the limit of {limits.NESTING} levels")
        raise UnreadableFile(f"its markup breaks off at line {error.line}: {error.message}")
    if root is None:
        return Reading([])
    etree.strip_attributes(root, PART)
    reading = read_tree(root)
    if not any(block.kind == "heading" for block in reading.blocks):
        reading.title = tidy(root.findtext("head/title") or "") or None
    return reading
