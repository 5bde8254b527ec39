"""Write corpus/orvadex.pdf: it looks right, and its text layer is private-use characters."""

import io
import re
from pathlib import Path

import pypdf
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate

OFFSET = 0xF000
LEAFLET = """\
# Package leaflet: Information for the patient
# Orvadex 50 µg/ml solution for injection
Orvadex is an invented medicine. This sample leaflet is not clinically reviewed.
## 1. What Orvadex is and what it is used for
Orvadex helps the bone marrow to make platelets. It is used in adults who bruise or bleed because \
they have too few of them.
## 2. What you need to know before you use Orvadex
Do not use Orvadex if:
• you are allergic to orvastim
• you have had a blood clot in the last 6 months
If any of these apply to you, tell your doctor before the first injection.
## 3. How to use Orvadex
The usual dose is 1.5 µg/kg once a week, injected under the skin. Do not use more than 120 µg in \
one week.
## 4. Possible side effects
Go to a hospital at once if you have chest pain or a swollen, painful leg. Headache and redness \
where you injected are common.
## 5. How to store Orvadex
Store Orvadex in a refrigerator, between 2 °C and 8 °C. Do not freeze it.
"""


def typeset() -> bytes:
    for name in ("Vera", "VeraBd"):
        pdfmetrics.registerFont(TTFont(name, f"{name}.ttf"))
    styles = {
        "#": ParagraphStyle("title", fontName="VeraBd", fontSize=15, leading=24),
        "##": ParagraphStyle("heading", fontName="VeraBd", fontSize=11, leading=16, spaceBefore=12),
        "": ParagraphStyle("body", fontName="Vera", fontSize=10, leading=13, spaceAfter=5),
    }
    lines = [(line.count("#") * "#", line.lstrip("# ")) for line in LEAFLET.splitlines()]
    file = io.BytesIO()
    document = SimpleDocTemplate(file, invariant=True, initialFontName="Vera")
    document.build([Paragraph(text, styles[mark]) for mark, text in lines])
    return file.getvalue()


def main() -> None:
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(typeset()))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        if table := font.get_object().get("/ToUnicode"):
            stream = table.get_object()
            moved = re.sub(
                rb"> <00([0-9A-F]{2})>",
                lambda code: b"> <%04X>" % (OFFSET + int(code[1], 16)),
                stream.get_data(),
            )
            stream.set_data(moved)
    writer.write(Path(__file__).parent.parent / "corpus" / "orvadex.pdf")


if __name__ == "__main__":
    main()
