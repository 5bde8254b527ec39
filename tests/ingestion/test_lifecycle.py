from datetime import date, timedelta

import pytest
from samples import APPROVAL, NORVEX, TAVOLIN, TODAY, holding

from grounding import InvalidInput, UnreadableFile

STORAGE = "How do I keep Norvex?"


def test_added_unchanged_renewed_replaced(plain, write):
    path, embedded = write("norvex.md", NORVEX), plain._settings.embedder.embedded
    first = plain.ingest(path, **APPROVAL)
    embedded.clear()
    later = {"owner": "ward", "expires": date(2041, 1, 1)}
    reports = [first, plain.ingest(path, **APPROVAL), plain.ingest(path, **later)]
    assert not embedded
    reports.append(plain.ingest(write("norvex.md", NORVEX.replace("30 °C", "25 °C")), **later))
    assert [report.status for report in reports] == ["added", "unchanged", "renewed", "replaced"]
    assert len(embedded) == 1
    assert holding(reports[3].passages, "migraine").id == holding(first.passages, "migraine").id
    assert "30 °C" not in plain.retrieve(STORAGE).prompt()


def test_new_arguments_or_a_newer_reader_replace(plain, write, monkeypatch):
    path = write("norvex.md", NORVEX)
    plain.ingest(path, **APPROVAL)
    assert plain.ingest(path, aliases="norvexine", **APPROVAL).status == "replaced"
    monkeypatch.setattr("grounding.ingestion.ingester.READER_VERSION", 99)
    assert plain.ingest(path, aliases=["norvexine"], **APPROVAL).status == "replaced"


@pytest.mark.parametrize(
    "wrong",
    [
        {"owner": " "},
        {"owner": None},
        {"expires": TODAY - timedelta(days=1)},
        {"expires": "soon"},
        {"reviewed": TODAY + timedelta(days=30)},
        {"pages": "9-3"},
        {"pages": [2]},
        {"audience": "children"},
        {"key": ""},
    ],
    ids=str,
)
def test_a_wrong_argument_is_named_and_nothing_is_stored(plain, write, wrong):
    with pytest.raises(InvalidInput, match=next(iter(wrong))):
        plain.ingest(write("norvex.md", NORVEX), **APPROVAL | wrong)
    assert plain.documents() == ()


def test_a_file_with_no_passage_leaves_the_old_version(plain, write):
    plain.ingest(write("norvex.md", NORVEX), **APPROVAL)
    with pytest.raises(UnreadableFile, match=r"norvex\.md.*withheld"):
        plain.ingest(write("norvex.md", "\ue001\ue002"), **APPROVAL)
    assert plain.retrieve(STORAGE) and plain.documents()[0].problems == ("failed_to_replace",)


def test_a_namesake_from_another_folder_replaces_nothing(plain, write):
    plain.ingest(write("a/leaflet.md", NORVEX), **APPROVAL)
    with pytest.raises(InvalidInput, match="key"):
        plain.ingest(write("b/leaflet.md", TAVOLIN), **APPROVAL)
    assert plain.ingest(write("c/leaflet.md", NORVEX + "More."), **APPROVAL).status == "replaced"


def test_it_is_served_through_its_last_day(plain, clock):
    plain.ingest_text(NORVEX, key="a", **APPROVAL)
    clock.day = APPROVAL["expires"]
    assert plain.retrieve(STORAGE)
    clock.day += timedelta(days=1)
    found = plain.retrieve(STORAGE)
    assert (found.passages, found.rejected, found.reason) == ((), (), "expired")
    assert plain.documents()[0].problems == ("expired",)


def test_only_reinstating_undoes_a_withdrawal(plain):
    plain.ingest_text(NORVEX, key="norvex", **APPROVAL)
    plain.withdraw("norvex", reason="recall")
    assert "withdrawn" in plain.ingest_text(NORVEX + "More.", key="norvex", **APPROVAL).warnings[0]
    assert plain.retrieve(STORAGE).reason == "withdrawn"
    plain.reinstate("norvex", reason="cleared")
    assert plain.retrieve(STORAGE)
    with pytest.raises(InvalidInput, match="Did you mean 'norvex'"):
        plain.withdraw("norvx", reason="recall")
