from datetime import date

import pytest
from samples import NORVEX, TAVOLIN

from grounding import InvalidInput


@pytest.mark.parametrize(
    "table",
    [
        b"path,owner,expires\nin/norvex.md,M\xc3\xbcller,2041-06-30\n",
        b"\xef\xbb\xbfPath ; Owner ; EXPIRES\r\n\r\n;;\r\n"
        b"in\\norvex.md;M\xc3\xbcller;30/06/2041\r\n",
        b"Leaflets,,\n\npath,owner,expires\nin/norvex.md,M\xfcller,30 June 2041\n",
        "path\towner\texpires\nin/norvex.md\tMüller\t2041-06-30 00:00:00\n".encode("utf-16"),
    ],
)
def test_a_manifest_as_people_save_it(plain, write, table):
    write("in/norvex.md", NORVEX)
    assert plain.ingest_manifest(write("list.csv", table)).ok
    (document,) = plain.documents()
    assert (document.key, document.owner, document.expires) == (
        "norvex.md",
        "Müller",
        date(2041, 6, 30),
    )


def test_every_bad_row_is_reported_and_stops_no_other(plain, write):
    write("norvex.md", NORVEX), write("tavolin.md", TAVOLIN)
    rows = {
        "missing.md,a,2041-01-01,,": "missing.md",
        "tavolin.md,a,03/04/2041,b,": "more than one day",
        "tavolin.md,a,June 2041,c,": "more than one day",
        "tavolin.md,,2041-01-01,d,": "owner is empty",
        "tavolin.md,a,2041-01-01,e,,extra": "more cells",
        "tavolin.md,a,2041-01-01,twice,": "more than once",
        "norvex.md,a,2041-01-01,twice,": "more than once",
    }
    table = "\n".join(["path,owner,expires,key,notes", *rows, "norvex.md,a,2041-01-01,,fine"])
    report = plain.ingest_manifest(write("list.csv", table))
    assert not report.ok and "notes" in report.warnings[0]
    assert [row.line for row in report.rows] == list(range(2, 10))
    assert all(cause in row.error for cause, row in zip(rows.values(), report.rows, strict=False))
    assert [document.key for document in plain.documents()] == ["norvex.md"]


def test_a_manifest_needs_its_columns(plain, write):
    with pytest.raises(InvalidInput, match=r"list\.csv.*expires"):
        plain.ingest_manifest(write("list.csv", "path,owner\na.md,me"))
