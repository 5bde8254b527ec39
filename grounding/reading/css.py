"""As much of CSS as decides whether a reader can see an element, and in what font."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import cssselect
import regex
import tinycss2
from lxml import etree
from tinycss2 import color4

Element = Any  # lxml has no types of its own
Declarations = dict[str, str]
Colour = tuple[float, float, float]

_LENGTH = regex.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 3.8, "cm": 38, "in": 96, "rem": 16}
_SMALLEST_PIXELS, _FAR_OFF_PIXELS, _LEAST_CONTRAST = 3, -500, 0.1
_DEFAULTS: dict[str, Declarations] = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong", "th")},
    **{tag: {"text-decoration": "line-through"} for tag in ("del", "s", "strike")},
    "u": {"text-decoration": "underline"},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "pre": {"white-space": "pre"},
}
_ATTRIBUTES = {"color": "color", "bgcolor": "background-color", "face": "font-family"}
_SHORT_NAMES = {"background": "background-color", "text-decoration-line": "text-decoration"}


@dataclass(frozen=True)
class Style:
    removed: str | None = None  # why nothing inside can be seen, whatever it says itself
    visible: bool = True
    colour: Colour | None = (0, 0, 0)  # None is transparent
    background: Colour | None = (1, 1, 1)  # None is a picture
    pixels: float = 16
    font: str = ""
    bold: bool = False
    underlined: bool = False
    script: str = ""  # "super" or "sub"
    keeps_lines: bool = False

    @property
    def hidden(self) -> str | None:
        """Why a reader cannot see text of this style."""
        if self.removed or not self.visible:
            return self.removed or "its style hides it"
        if self.pixels < _SMALLEST_PIXELS:
            return "it is too small to see"
        if self.colour is None or (
            self.background is not None
            and max(abs(a - b) for a, b in zip(self.colour, self.background, strict=True))
            < _LEAST_CONTRAST
        ):
            return "it has the colour of its background"
        return None


class Styles:
    """The page's own style sheets and attributes. Linked sheets are never fetched."""

    def __init__(self, root: Element) -> None:
        self._matched: dict[Element, list[tuple[Any, ...]]] = defaultdict(list)
        sheets = [
            rule
            for sheet in root.iter("style")
            if _is_for_screens(sheet.get("media", ""))
            for rule in tinycss2.parse_stylesheet(sheet.text or "", True, True)
        ]
        for order, rule in enumerate(_screen_rules(sheets)):
            declared = list(_declarations(rule.content))
            for specificity, element in _selected(root, tinycss2.serialize(rule.prelude)):
                self._matched[element] += [
                    (important, 0, specificity, order, name, value)
                    for name, value, important in declared
                ]

    def of(self, element: Element, parent: Style) -> Style:
        declared = dict(_DEFAULTS.get(element.tag, {}))
        declared |= {
            css: v.lower() for name, css in _ATTRIBUTES.items() if (v := element.get(name))
        }
        if element.get("hidden") is not None:
            declared["display"] = "none"
        inline = [
            (important, 1, (), 0, name, value)
            for name, value, important in _declarations(element.get("style", ""))
        ]
        cascade = sorted(self._matched.get(element, []) + inline, key=lambda rule: rule[:4])
        declared |= {name: value for *_, name, value in cascade}
        return _computed(declared, parent) if declared else parent


def _is_for_screens(media: str) -> bool:
    # A rule for some widths alone shows its text to some readers.
    return media.strip().lower() in ("", "all", "screen", "only screen")


def _screen_rules(rules: list[Any]) -> Iterator[Any]:
    pending = rules[::-1]
    while pending:
        rule = pending.pop()
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
            if keyword in ("layer", "supports") or (
                keyword == "media" and _is_for_screens(condition)
            ):
                pending += tinycss2.parse_rule_list(rule.content, True, True)[::-1]


def _selected(root: Element, selectors: str) -> Iterator[tuple[tuple[int, ...], Element]]:
    try:
        for selector in cssselect.parse(selectors):
            if selector.pseudo_element is None:
                for element in root.xpath(cssselect.HTMLTranslator().selector_to_xpath(selector)):
                    yield selector.specificity(), element
    except (cssselect.SelectorError, etree.XPathError):
        return  # a browser also drops a rule whose selector it cannot read


def _declarations(source: Any) -> Iterator[tuple[str, str, bool]]:
    for found in tinycss2.parse_blocks_contents(source, True, True) if source else ():
        if found.type == "declaration":
            value = tinycss2.serialize(found.value).strip().lower()
            yield _SHORT_NAMES.get(found.lower_name, found.lower_name), value, found.important


def _pixels(value: str | None, em: float = 16) -> float | None:
    if not (length := _LENGTH.fullmatch(value or "")):
        return None
    return float(length[1]) * {"em": em, "%": em / 100, **_PIXELS}.get(length[2], 16)


def _colour(value: str) -> tuple[Colour, float] | None:
    for token in tinycss2.parse_component_value_list(value):
        parsed = color4.parse_color(token)
        if isinstance(parsed, color4.Color) and parsed.space in ("srgb", "hsl", "hwb"):
            red, green, blue = (part or 0.0 for part in parsed.to("srgb").coordinates)
            return (red, green, blue), parsed.alpha
    return None


def _removal(declared: Declarations) -> str | None:
    def at_most(limit: float, *names: str) -> bool:
        return any((px := _pixels(declared.get(n))) is not None and px <= limit for n in names)

    clipped = "hidden" in declared.get("overflow", "") or declared.get("overflow") == "clip"
    if "line-through" in declared.get("text-decoration", ""):
        return "it is struck out or deleted"
    if at_most(_FAR_OFF_PIXELS, "left", "top", "right", "text-indent", "margin-left", "margin-top"):
        return "it lies off the page"
    if (
        declared.get("display") == "none"
        or at_most(0.05, "opacity")
        or (clipped and at_most(1, "height", "width", "max-height", "max-width"))
        or regex.fullmatch(r"rect\((?:[01](?:px)?[ ,]*){4}\)", declared.get("clip", ""))
        or regex.match(r"inset\((?:50|100)%", declared.get("clip-path", ""))
        or regex.search(r"scale[xy]?\(0\)", declared.get("transform", ""))
    ):
        return "its style hides it"
    return None


def _computed(declared: Declarations, parent: Style) -> Style:
    changes: dict[str, Any] = {"removed": parent.removed or _removal(declared)}
    if "visibility" in declared:
        changes["visible"] = declared["visibility"] not in ("hidden", "collapse")
    if ink := _colour(declared.get("color", "")):
        changes["colour"] = ink[0] if ink[1] > _LEAST_CONTRAST else None
    backdrop = declared.get("background-color", "") + declared.get("background-image", "")
    if regex.search(r"url\(|gradient\(|var\(", backdrop):
        changes["background"] = None
    elif (paper := _colour(backdrop)) and paper[1] > 0.5:
        changes["background"] = paper[0]
    if (size := _pixels(declared.get("font-size"), parent.pixels)) is not None:
        changes["pixels"] = size
    if font := declared.get("font-family"):
        changes["font"] = font.split(",")[0].strip("'\" ")
    if weight := declared.get("font-weight"):
        changes["bold"] = weight in ("bold", "bolder", "600", "700", "800", "900")
    if "underline" in declared.get("text-decoration", ""):
        changes["underlined"] = True
    if declared.get("vertical-align") in ("super", "sub"):
        changes["script"] = declared["vertical-align"]
    if "white-space" in declared:
        changes["keeps_lines"] = declared["white-space"].startswith("pre")
    return replace(parent, **changes)
