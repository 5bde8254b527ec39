"""Seeded PDFs whose pages are right and whose text layers are not."""

import io
import random
import re
import string
from pathlib import Path

import pypdf
import pypdfium2
import reportlab
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
# The glyph network was fitted without Open Sans, DejaVu Serif and Liberation Mono.
_NAMES = (
    "OpenSans-Regular",
    "DejaVuSerif",
    "LiberationMono-Regular",
    "LiberationSerif-Regular",
    "Carlito-Regular",
)
FONTS = [VERA, *(f for n in _NAMES for f in list(Path("/usr/share/fonts").rglob(f"{n}.ttf"))[:1])]


def registered(font=VERA):
    pdfmetrics.registerFont(TTFont(font.stem, font))
    return font.stem


def drawn(draw, font=VERA):
    """A PDF from a function that draws on a canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, initialFontName=registered(font), initialFontSize=10)
    draw(canvas)
    canvas.save()
    return file.getvalue()


def column(canvas, lines, x=60, y=780, step=13):
    for number, line in enumerate(lines):
        canvas.drawString(x, y - number * step, line)


def leaflet_lines(seed):
    rng = random.Random(seed)
    n = [rng.randint(2, 99) for _ in range(6)]
    return [
        "Please read this leaflet before you give the first injection.",
        f"The starting dose is {n[0] / 10} µg/kg every {n[1]} days.",
        f"Patients who weigh ≥ {n[2]} kg may have up to {n[3]}0 mg in total.",
        f"Keep the pen at ≤ {n[4]} °C, and throw it away after {n[5]} weeks.",
        "If you feel dizzy or unwell, call your nurse quickly for advice.",
    ]


def _shuffled(characters, rng):
    return dict(zip(characters, rng.sample(characters, len(characters)), strict=True))


def _private(characters, rng):
    return dict(
        zip(characters, map(chr, rng.sample(range(0xE000, 0xF000), len(characters))), strict=True)
    )


_ALL = string.ascii_letters + string.digits + ".,/µ≥≤°"
FAULTS = {
    "sound": lambda rng: {},
    "offset": lambda rng: {c: chr(ord(c) + 0xF000) for c in _ALL + " " if ord(c) < 0x100},
    "shifted": lambda rng: {c: chr(ord(c) - 29) for c in string.ascii_letters + string.digits},
    "scrambled": lambda rng: _shuffled(string.ascii_letters, rng),
    "all private": lambda rng: _private(_ALL, rng),
    "private digits": lambda rng: _private(string.digits, rng),
    "wrong digits": lambda rng: _shuffled(string.digits, rng),
    "nine as six": lambda rng: {"9": "6", "8": "3"},
    "micro as m": lambda rng: {"µ": "m", "≥": "³", "≤": "£"},
    "micro as l": lambda rng: {"µ": "l"},
    "micro as a space": lambda rng: {"µ": " "},
    "signs as one control": lambda rng: dict.fromkeys("µ≥≤°", "\x01"),
}


def poisoned(pdf, fault, seed):
    lies = FAULTS[fault](random.Random(seed))

    def lie(entry):
        true = chr(int(entry[1], 16))
        return b"> <%s>" % lies.get(true, true).encode("utf-16-be").hex().encode()

    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        if table := font.get_object().get("/ToUnicode"):
            head, mark, body = table.get_object().get_data().partition(b"beginbfchar")
            table.get_object().set_data(head + mark + re.sub(rb"> <(\w{4})>", lie, body))
    return saved(writer)


def saved(writer):
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def scanned(pdf, turn=0):
    page = pypdfium2.PdfDocument(pdf)[0]
    picture = ImageReader(page.render(scale=2.8, grayscale=True, rotation=turn).to_pil())
    size = page.get_size()[:: -1 if turn % 180 else 1]

    def draw(canvas):
        canvas.setPageSize(size)
        canvas.drawImage(picture, 0, 0, *size)

    return drawn(draw)
