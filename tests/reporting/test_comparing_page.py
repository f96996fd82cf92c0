import shlex

from manual_pages import DOCS, blocks
from typer.testing import CliRunner

import edgesim
from edgesim.cli.commands import app


def examples(language):
    return [text for kind, text in blocks("comparing.md") if kind == language]


def test_the_examples_run_and_print_the_table_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    edgesim.init(tmp_path)
    names = {}
    for code in examples("python"):
        exec(code, names)
    assert examples("text")[0] in capsys.readouterr().out
    assert f"queue_penalty_ms={names['best']} " in (DOCS / "comparing.md").read_text("utf-8")
    assert (tmp_path / "tail.pdf").read_bytes().startswith(b"%PDF")

    monkeypatch.setattr("edgesim.running.report_files.write_report", lambda results, folder: [])
    edgesim.run("study.yaml", out="outputs/study", policies=["sjf", "mine"], overrides={"workload.tasks": 50}, jobs=1)
    for command in examples("sh")[0].splitlines():
        finished = CliRunner().invoke(app, shlex.split(command.partition(">")[0])[1:])
        assert (finished.exit_code, "Mean delay (ms) against sjf" in finished.stdout) == (0, True)
