import io
import zipfile

import pytest
from samples import APPROVAL, holding

from grounding import LimitExceeded, UnreadableFile, read

LINE = "Give ½ tablet (50 µg) – below 25 °C."


def page_of(write, name, content):
    (page,) = read(write(name, content)).pages
    return page


def docx(body, **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{xml}</w:{name}>")
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def spl(sections, prolog=""):
    body = "".join(
        f'<component><section><code code="{code}"/><title>{title}</title>'
        f"<text>{text}</text></section></component>"
        for code, title, text in sections
    )
    head = '<document xmlns="urn:hl7-org:v3"><code code="34391-3"/>'
    return (
        f"{prolog}{head}<component><structuredBody>{body}</structuredBody></component></document>"
    )


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "A.TXT"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_windows_saves_it(write, name, encoding):
    assert page_of(write, name, f"{LINE}\r\n".encode(encoding)).text == LINE


def test_html_keeps_its_declared_encoding(write):
    html = '<meta charset="windows-1251"><p>Доза 5 мг</p>'.encode("cp1251")
    assert page_of(write, "a.html", html).text == "Доза 5 мг"


def test_html_that_declares_latin_1_is_read_as_browsers_read_it(write):
    html = f'<meta charset="iso-8859-1"><p>{LINE}</p>'.encode("cp1252")
    assert page_of(write, "a.html", html).text == LINE


@pytest.mark.parametrize(
    "hidden",
    [
        '<p style="display: none">X9</p>',
        "<p hidden>X9</p>",
        '<div style="visibility:hidden"><p>X9</p></div>',
        '<style>.a p{display:none}</style><div class="a"><p>X9</p></div>',
        '<style>#b{display:none!important}</style><p id="b" style="display:block">X9</p>',
        '<p style="color:#fff">X9</p>',
        '<div style="background:navy"><font color="navy">X9</font></div>',
        '<p style="font-size:0">X9</p>',
        '<p style="position:absolute;left:-9999px">X9</p>',
        '<p style="opacity:0">X9</p>',
        '<p style="height:0;overflow:hidden">X9</p>',
        "<del>X9</del>",
    ],
)
def test_hidden_html_is_withheld(write, hidden):
    page = page_of(write, "a.html", f"<p>Seen.</p>{hidden}<!-- unseen -->")
    assert page.text == "Seen." and [(w.kind, w.text) for w in page.withheld] == [("hidden", "X9")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p style="color:white;background:#000">Seen.</p>', "Seen."),
        ("<style>@media print{p{display:none}}</style><p>Seen.</p>", "Seen."),
        ('<p>1.5 <font face="Symbol">m</font>g/kg</p>', "1.5 μg/kg"),
        (
            "<p>50 x 10<sup>9</sup>/L and 20<sup>1</sup> mg of B<sub>12</sub></p>",
            "50 x 10⁹/L and 20^(1) mg of B12",
        ),
        ("<p>Weight <u>&gt;</u> 40 kg</p>", "Weight ≥ 40 kg"),
        ("<p>medi&shy;cine</p>", "medicine"),
        ('<ul><li>one<ol start="3"><li>two</li></ol></li></ul>', "• one\n3. two"),
    ],
)
def test_html_reads_as_it_looks(write, html, text):
    assert page_of(write, "a.html", html).text.replace("µ", "μ") == text


def test_a_picture_inside_a_quantity_withholds_its_sentence(write):
    page = page_of(write, "a.html", '<p>Weight <img src="ge.gif"> 40 kg.</p><p>Seen.</p>')
    assert (page.text, page.status) == ("Seen.", "withheld")


def test_markdown_keeps_signs_that_look_like_markup(write):
    assert (
        page_of(write, "a.md", "> 25 kg: 2*5*3 ml\n\n~~10 mg~~ 5 mg").text
        == "> 25 kg: 2*5*3 ml\n5 mg"
    )


def test_a_merged_cell_is_in_each_row_that_it_covers(write, plain):
    rows = (
        "<tr><th>Who<th>Weight<th>Dose<tr><td rowspan=2>Child<td>10 kg<td>2 ml<tr><td>20 kg<td>4 ml"
    )
    (passage,) = plain.ingest(write("a.html", f"<table>{rows}</table>"), **APPROVAL).passages
    assert passage.text == "Who | Weight | Dose\nChild | 10 kg | 2 ml\nChild | 20 kg | 4 ml"


def test_items_fall_with_their_lead_in_and_rows_with_their_headings(write):
    text = "Do not take \ue000 if:\n\n- you are pregnant\n\nSeen.\n\n"
    text += "| Age | \ue001 |\n|-|-|\n| 4 | 5 |\n"
    page = page_of(write, "a.md", text)
    assert page.text == "Seen." and len(page.withheld) == 4


def test_word_symbols_changes_and_hidden_runs(write):
    body = (
        f'<w:p>{run("Give 5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>{run("g if ")}'
        + run("³", '<w:rFonts w:ascii="Symbol"/>')
        + "<w:del><w:r><w:delText>90</w:delText></w:r></w:del>"
        + f"<w:ins>{run('40')}</w:ins>{run('secret', '<w:vanish/>')}"
        + run("white", '<w:color w:val="FFFFFF"/>')
        + f'<w:r><w:footnoteReference w:id="1"/></w:r>{run(" kg.")}</w:p>'
    )
    notes = f'<w:footnote w:id="1"><w:p>{run("dry weight")}</w:p></w:footnote>'
    page = page_of(write, "a.docx", docx(body, footnotes=notes))
    assert page.text.replace("μ", "µ") == "Give 5 µg if ≥40 (dry weight) kg."
    assert [block.text for block in page.withheld] == ["90", "secret", "white"]


def test_spl_sections_have_their_audience(write, plain):
    sections = [
        ("34068-7", "DOSAGE", "<paragraph>Titrate to 5 x 10<sup>9</sup>/L.</paragraph>"),
        ("42231-1", "MEDICATION GUIDE", "<list><item>Take it with food.</item></list>"),
        ("51945-4", "Carton", "<paragraph>90 tablets</paragraph>"),
    ]
    report = plain.ingest(write("a.xml", spl(sections)), **APPROVAL)
    assert holding(report.passages, "5 x 10⁹/L").audience == "professional"
    assert holding(report.passages, "with food").audience == "patient"
    assert len(report.passages) == 2 and report.withheld[0].kind == "packaging"


def test_an_external_entity_is_never_read(write):
    secret = write("secret.txt", "SECRET")
    prolog = f'<!DOCTYPE document [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(UnreadableFile, match="entities"):
        read(write("a.xml", spl([("1", "A", "<paragraph>&x;</paragraph>")], prolog)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"%PDF-1.7 ...", "it is a PDF"),
        ("a.pdf", b"<html><p>404</p>", "it is a web page"),
        ("a.docx", b"PK\x03\x04 cut", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.xml", b"<note/>", "not Structured Product Labeling"),
        ("a.xml", b"<document><a>", "cut short"),
        ("a.rtf", b"text", "extension"),
        ("a.md", b"", "empty"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(write, name, content, cause):
    with pytest.raises(UnreadableFile, match=f"{name}.*{cause}"):
        read(write(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<div>" * 300 + "deep"),
        ("a.html", "<div>" * 5000 + "deep"),
        ("a.md", ">" * 400 + " deep"),
        ("a.xml", spl([("1", "A", "<content>" * 300 + "</content>" * 300)])),
        ("a.html", '<table><tr><td colspan="900000000">a<td>b</table>'),
        ("a.txt", "a " * 10_000_001),
    ],
    ids=["nested", "very nested", "quoted", "xml", "cells", "bytes"],
)
def test_limits(write, name, content):
    with pytest.raises(LimitExceeded, match=name):
        read(write(name, content))
