import runpy

from samples import ROOT


def test_the_demo_shows_each_step(capsys):
    runpy.run_path(ROOT / "demo" / "__main__.py", run_name="__main__")
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("1.5 µg/kg", "unknown_subject", "OK:", "not_retrieved"))
