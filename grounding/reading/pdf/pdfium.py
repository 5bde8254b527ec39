"""Everything that calls pdfium, in the page's displayed frame and in bulk.

A label may have an object for each letter. Mapping a bare C function over all of them is several
times faster than pypdfium2's wrappers.
"""

import ctypes
import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from grounding.errors import UnreadableFile
from grounding.reading import limits
from grounding.reading.pdf.geometry import Rect

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Matrix = tuple[float, float, float, float, float, float]

_LOCK = threading.Lock()  # pdfium is not thread-safe, even across documents
_POINTER, _INT, _FLOAT = ctypes.c_void_p, ctypes.c_int, ctypes.c_float
_RESULTS: dict[str, Any] = {"p": ctypes.c_size_t, "i": _INT, "d": ctypes.c_double, "f": _FLOAT}
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@cache
def _bare(name: str, signature: str) -> Any:
    """A pdfium function that takes addresses. The signature is its result, then its arguments."""
    arguments = [_POINTER if kind == "p" else _RESULTS[kind] for kind in signature[1:]]
    address = ctypes.cast(getattr(raw, name), _POINTER).value or 0
    return ctypes.CFUNCTYPE(_RESULTS[signature[0]], *arguments)(address)


def _each(name: str, signature: str, *arguments: Iterable[Any]) -> NDArray[Any]:
    kind = np.float64 if signature[0] in "df" else np.int64
    return np.fromiter(map(_bare(name, signature), *arguments), kind)


def _fields(out: NDArray[Any], columns: int) -> list[range]:
    """For each of the first columns, the address of that column in every row."""
    start, column, row = out.ctypes.data, out.itemsize, out.itemsize * out.shape[1]
    return [range(start + k * column, start + len(out) * row, row) for k in range(columns)]


def _address(handle: Any) -> int:
    return ctypes.cast(handle, _POINTER).value or 0


class Font(NamedTuple):
    name: str
    size_in_bytes: int  # with the name, this tells fonts apart from page to page
    embedded: bool


@dataclass
class Characters:
    """The text layer, one row a character, in pdfium's order."""

    code: Integers
    unmapped: Flags
    owner: Integers  # the text object; 0 for a space or a line break that pdfium made up
    origin: Floats  # x, y
    ink: Floats  # left, top, right, bottom
    advance: Floats  # the same, with the side bearings
    direction: Floats  # of the baseline, as a unit vector
    size: Floats
    font: Integers  # an index into `fonts`
    fonts: list[Font]
    unpainted: Flags
    stroked: Flags


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    with _LOCK:
        try:
            with pypdfium2.PdfDocument(data) as document:
                limits.require(len(document), limits.PAGES, "pages")
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_PASSWORD:
                raise UnreadableFile("it needs a password. Save a copy without one") from error
            raise UnreadableFile(f"it is damaged, or not a PDF ({error})") from error


class Page:
    def __init__(self, document: Any, number: int) -> None:
        self.number = number
        self.width, self.height = document.get_page_size(number - 1)
        limits.require(max(self.width, self.height), limits.PAGE_POINTS, "points on a page's side")
        self._page = document[number - 1]
        self._display = self._to_display()
        self._text_objects: list[int] = []
        self._other_objects: list[int] = []
        self.pictures: list[Rect] = []
        self._collect(_address(self._page.raw), "FPDFPage_", self._display, 0)

    def close(self) -> None:
        self._page.close()

    def _to_display(self) -> Floats:
        left, bottom, right, top = self._page.get_bbox()
        rows = {
            0: ((1, 0), (0, -1), (-left, top)),
            90: ((0, 1), (1, 0), (-bottom, -left)),
            180: ((-1, 0), (0, 1), (right, -bottom)),
            270: ((0, -1), (-1, 0), (top, right)),
        }
        return np.array(rows[self._page.get_rotation()], np.float64)

    def _collect(self, parent: int, prefix: str, matrix: Floats, depth: int) -> None:
        limits.require(depth, limits.NESTING, "levels of nested forms or more")
        count = _bare(f"{prefix}CountObjects", "ip")(parent)
        total = count + len(self._text_objects) + len(self._other_objects)
        limits.require(total, limits.PAGE_OBJECTS, f"objects on page {self.number}")
        objects = _each(f"{prefix}GetObject", "ppp", repeat(parent), range(count))
        kinds = _each("FPDFPageObj_GetType", "ip", objects.tolist())
        self._text_objects += objects[kinds == raw.FPDF_PAGEOBJ_TEXT].tolist()
        drawn = (kinds != raw.FPDF_PAGEOBJ_TEXT) & (kinds != raw.FPDF_PAGEOBJ_FORM)
        self._other_objects += objects[drawn].tolist()
        for picture in objects[kinds == raw.FPDF_PAGEOBJ_IMAGE].tolist():
            pixels, bounds = np.zeros((1, 2), np.uint32), np.zeros((1, 4), np.float32)
            _each("FPDFImageObj_GetImagePixelSize", "ippp", [picture], *_fields(pixels, 2))
            limits.require(
                math.prod(pixels[0].tolist()), limits.IMAGE_PIXELS, "pixels in a picture"
            )
            _each("FPDFPageObj_GetBounds", "ippppp", [picture], *_fields(bounds, 4))
            self.pictures.append(Rect(*_rectangles(bounds, matrix)[0].tolist()))
        for form in objects[kinds == raw.FPDF_PAGEOBJ_FORM].tolist():
            own = np.zeros((3, 2), np.float32)
            _bare("FPDFPageObj_GetMatrix", "ipp")(form, own.ctypes.data)
            inner = np.vstack([own[:2] @ matrix[:2], own[2] @ matrix[:2] + matrix[2]])
            self._collect(form, "FPDFFormObj_", inner, depth + 1)

    @property
    def has_artwork(self) -> bool:
        return bool(self._other_objects) or raw.FPDFPage_GetAnnotCount(self._page) > 0

    @property
    def trim(self) -> Rect:
        """What is left when the printer has cut the sheet."""
        box = self._page.get_trimbox(fallback_ok=False) or self._page.get_bbox()
        return Rect(*_rectangles(np.array([box]), self._display)[0].tolist())

    def characters(self) -> Characters:
        layer = self._page.get_textpage()
        try:
            return self._characters(_address(layer.raw), layer.count_chars())
        finally:
            layer.close()

    def _characters(self, layer: int, count: int) -> Characters:
        def per(indexes: Iterable[int], name: str, result: str, *out: range) -> NDArray[Any]:
            signature = f"{result}pi{'p' * len(out)}"
            return _each(f"FPDFText_{name}", signature, repeat(layer), indexes, *out)

        every = range(count)
        origin, ink = np.zeros((count, 2)), np.zeros((count, 4))
        advance = np.zeros((count, 4), np.float32)
        code, owner = per(every, "GetUnicode", "i"), per(every, "GetTextObject", "p")
        per(every, "GetCharOrigin", "i", *_fields(origin, 2))
        per(every, "GetCharBox", "i", *_fields(ink, 4))
        per(every, "GetLooseCharBox", "i", *_fields(advance, 1))
        blanks = np.flatnonzero(np.isin(code, (0x20, 0x0D, 0x0A)) & (owner != 0))
        owner[blanks[per(blanks.tolist(), "IsGenerated", "i") == 1]] = 0
        # pdfium spells a hyphen at the end of a line as U+0002.
        twos = np.flatnonzero(code == 2)
        code[twos[per(twos.tolist(), "IsHyphen", "i") == 1]] = ord("-")
        foreign = np.flatnonzero(code > 0x24F)
        unmapped = np.zeros(count, np.bool_)
        unmapped[foreign] = per(foreign.tolist(), "HasUnicodeMapError", "i") == 1

        objects, first, of_object = np.unique(owner, return_index=True, return_inverse=True)
        matrices = np.zeros((len(objects), 6), np.float32)
        per(first.tolist(), "GetMatrix", "i", *_fields(matrices, 1))
        along, up = (matrices[:, k : k + 2] @ self._display[:2] for k in (0, 2))
        direction = along / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
        font_size = per(first.tolist(), "GetFontSize", "d")
        direction *= np.where(font_size < 0, -1, 1)[:, None]
        size = np.abs(font_size * (direction[:, 0] * up[:, 1] - direction[:, 1] * up[:, 0]))
        modes = _each("FPDFTextObj_GetTextRenderMode", "ip", objects.tolist())
        handles = _each("FPDFTextObj_GetFont", "pp", objects.tolist())
        fonts, font = np.unique(handles, return_inverse=True)
        return Characters(
            code=code,
            unmapped=unmapped,
            owner=owner,
            origin=origin @ self._display[:2] + self._display[2],
            ink=_rectangles(ink[:, (0, 2, 1, 3)], self._display),
            advance=_rectangles(advance, self._display),
            direction=direction[of_object],
            size=size[of_object],
            font=font[of_object],
            fonts=[_font(handle) for handle in fonts.tolist()],
            unpainted=np.isin(modes, _UNPAINTED)[of_object],
            stroked=(modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)[of_object],
        )

    @contextmanager
    def without_text(self, *, nor_artwork: bool = False) -> Iterator[None]:
        objects = self._text_objects + (self._other_objects if nor_artwork else [])
        _switch(objects, on=False)
        yield
        _switch(objects, on=True)

    @contextmanager
    def with_only(self, text_objects: list[int]) -> Iterator[None]:
        """Inside `without_text`, bring these back."""
        _switch(text_objects, on=True)
        yield
        _switch(text_objects, on=False)

    def picture(
        self, scale: float = 1, part: Rect | None = None, *, colour: bool = False
    ) -> Pixels:
        """The page as a reader sees it, annotations included."""
        part = part or Rect(0, 0, self.width, self.height)
        shape = max(1, math.ceil(part.height * scale)), max(1, math.ceil(part.width * scale))
        pixels = np.full((*shape, 4) if colour else shape, 255, np.uint8)
        kind = raw.FPDFBitmap_BGRx if colour else raw.FPDFBitmap_Gray
        matrix = (scale, 0, 0, scale, -part.left * scale, -part.top * scale)
        self._render(pixels, kind, matrix, raw.FPDF_ANNOT)
        return pixels[..., :3] if colour else pixels

    def coverage(self, matrix: Matrix, height: int, width: int) -> Pixels:
        """Where paint falls, whatever its colour."""
        pixels = np.zeros((height, width, 4), np.uint8)
        self._render(pixels, raw.FPDFBitmap_BGRA, matrix, 0)
        return pixels[..., 3]

    def _render(self, pixels: Pixels, kind: int, matrix: Matrix, flags: int) -> None:
        height, width = pixels.shape[:2]
        bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels.ctypes.data, pixels.strides[0])
        clip = raw.FS_RECTF(0, 0, width, height)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, raw.FS_MATRIX(*matrix), clip, flags)
        raw.FPDFBitmap_Destroy(bitmap)


def _switch(objects: list[int], *, on: bool) -> None:
    _each("FPDFPageObj_SetIsActive", "ipi", objects, repeat(on))


def _rectangles(corners: NDArray[Any], matrix: Floats) -> Floats:
    one, other = (corners[:, k : k + 2] @ matrix[:2] + matrix[2] for k in (0, 2))
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def _font(handle: int) -> Font:
    if not handle:
        return Font("", 0, embedded=False)
    name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
    _bare("FPDFFont_GetBaseFontName", "pppp")(handle, ctypes.addressof(name), len(name))
    _bare("FPDFFont_GetFontData", "ipppp")(handle, None, 0, ctypes.addressof(size))
    embedded = _bare("FPDFFont_GetIsEmbedded", "ip")(handle) == 1
    return Font(name.value.decode("latin-1"), size.value, embedded)
