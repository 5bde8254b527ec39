import pytest
from pdfs import FAULTS, FONTS, column, drawn, leaflet_lines, poisoned, scanned
from samples import ROOT

from grounding import read


def words_of(page):
    return " ".join(page.text.replace("μ", "µ").split())


@pytest.mark.parametrize("font", FONTS, ids=lambda font: font.stem)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_poisoned_page_reads_as_it_is_drawn(write, font, fault):
    seed = len(font.stem + fault)
    lines = leaflet_lines(seed)
    pdf = poisoned(drawn(lambda canvas: column(canvas, lines, step=24), font), fault, seed)
    (page,) = read(write("leaflet.pdf", pdf)).pages
    served = page.text.replace("μ", "µ").splitlines()
    assert set(served) <= set(lines)
    assert len(served) + len(page.withheld) == len(lines)
    assert len(served) >= (len(lines) if fault == "sound" else len(lines) - 1)


def test_a_repair_says_where_what_and_how(write):
    pdf = poisoned(drawn(lambda c: column(c, ["Inject 1.5 µg/kg and no more."])), "micro as m", 0)
    document = read(write("leaflet.pdf", pdf))
    (repair,) = document.repairs
    assert (repair.page, repair.found, repair.replacement, repair.method) == (1, "m", "µ", "shape")
    assert repair.confidence > 0.97 and 105 < repair.box.left < repair.box.right < 120
    assert document.pages[0].status == "repaired"


def test_sound_text_is_not_repaired(write):
    lines = ["Größe: naïve café, ½ comprimé à 37 °C ± 2 (≥ 95 %) — “quoted” fish & chips®."]
    document = read(write("leaflet.pdf", drawn(lambda canvas: column(canvas, lines))))
    assert (document.pages[0].text, document.pages[0].status, document.repairs) == (
        lines[0],
        "clean",
        (),
    )


def test_the_symbol_font_gives_micro_and_not_m(write):
    def draw(canvas):
        text = canvas.beginText(60, 780)
        for font, part in (("Helvetica", "Give 60 "), ("Symbol", "µ"), ("Helvetica", "g weekly.")):
            text.setFont(font, 10)
            text.textOut(part)
        canvas.drawText(text)

    assert words_of(read(write("leaflet.pdf", drawn(draw))).pages[0]) == "Give 60 µg weekly."


def test_the_sample_pdf_is_repaired():
    (page,) = read(ROOT / "corpus" / "orvadex.pdf").pages
    assert page.status == "repaired" and "1.5 µg/kg once a week" in page.text


@pytest.mark.parametrize("turn", [0, 90])
def test_a_scan_is_read_with_its_signs(write, turn):
    lines = leaflet_lines(3)
    (page,) = read(
        write("scan.pdf", scanned(drawn(lambda c: column(c, lines, step=24)), turn))
    ).pages
    served = {line.replace(" ", "") for line in page.text.splitlines()}
    assert page.status in ("ocr", "withheld")
    assert served <= {line.replace(" ", "") for line in lines} and len(served) >= 4
