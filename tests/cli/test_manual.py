"""The examples of the tutorial, and of the pages on results and Python, in order and as they are written."""

import json
import re
from pathlib import Path

from manual_pages import DOCS, blocks

import edgesim


def follow(page, shell):
    """Returns the names that the Python examples leave."""
    names, printed = {"__name__": "__main__"}, ""
    for language, text in blocks(page):
        if language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                command, _, file = line.partition(" > ")
                code, printed, complaint = shell(command)
                assert code == 0, complaint
                if file:
                    Path(file).write_text(printed)
        elif language == "text":
            assert "".join(text.split()) in "".join(printed.split())
        elif file := re.search(rf"Save this as `(.*)`:\n\n```python\n{re.escape(text)}", (DOCS / page).read_text()):
            Path(file[1]).write_text(text)
        else:
            exec(text, names)
    return names


def test_the_tutorial_leads_to_a_table_and_a_figure(shell):
    results = follow("tutorial.md", shell)["results"]
    assert results.scenario.seed == 1
    assert results.scenario.policies[2].params == {"large_mcycles": 20}
    assert "BySize" in Path("table.tex").read_text()
    assert Path("tail.pdf").read_bytes().startswith(b"%PDF")
    first = edgesim.load_results("outputs/study").compare("earliest-finish", "mean_exec_ms")
    assert (first.query("policy == 'least-queue'").difference > 1).all(), "what the tutorial reads from the report"


def test_the_results_page_names_every_file_and_manifest_key(shell):
    assert len(follow("results.md", shell)["waits"]) == 6
    named = set(re.findall(r"`([\w.]+)/?`", (DOCS / "results.md").read_text()))
    folder = Path("outputs/reference")
    manifest = json.loads((folder / "manifest.json").read_text())
    assert {path.name for path in folder.glob("[!.]*")} | manifest.keys() <= named


def test_the_python_page_runs(shell):
    names = follow("python.md", shell)
    assert names["results"].runs.policy.unique().tolist() == ["least-queue", "Shortest", "packed"]
    assert (names["results"].runs.mean_decision_ms == 0.5).all()


def test_the_training_page_runs(shell):
    follow("training.md", shell)
    assert edgesim.load_results("outputs/reference").scenario.policies[1].params["model"].endswith("mine")
    assert json.loads(Path("models/climber/model.json").read_text())["policy"] == "Climber"


def test_the_example_beyond_the_paper_uses_every_feature(tmp_path):
    (tmp_path / "all.yaml").write_text(blocks("beyond.md")[0][1])
    runs = edgesim.run(tmp_path / "all.yaml", jobs=1).runs
    assert (runs[["deadline_miss_rate", "energy_j", "cost", "retries"]].max() > 0).all()
