import re
import shlex

from samples import ROOT
from typer.testing import CliRunner

from grounding.cli.app import app

README = (ROOT / "README.md").read_text("utf-8")


def test_the_examples_run(tmp_path, monkeypatch):
    (tmp_path / "corpus").symlink_to(ROOT / "corpus")
    monkeypatch.chdir(tmp_path)
    names = {"my_llm": lambda prompt: "Skip the missed dose [1]."}
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1], names)
    assert names["reply"] == "Skip the missed dose [1]."
    commands = re.findall(r"^grounding (.*)", README, re.M)
    assert [CliRunner().invoke(app, shlex.split(line)).exit_code for line in commands] == [0, 0, 0]
