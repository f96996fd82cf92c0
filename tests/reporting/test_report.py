import base64
import json
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import edgesim
from edgesim.reporting.plotting import plot_training
from edgesim.reporting.report import FIGURE_FILE, write_report, write_training_report

SCRIPT, MATHS, PATH = "<script>alert(1)</script>", r"$\frac{$", "../<img src=x>"


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


def figures_in(folder):
    return {path.stem for path in (folder / "figures").iterdir()}


@pytest.fixture(scope="module")
def results():
    node = {"speed_ghz": 1, "cpu": 2, "idle_w": 1, "busy_w": 3, "mtbf_ms": {"exponential": 90}, "repair_ms": 5}
    scenario = {
        "name": SCRIPT,
        "replications": 2,
        "node_types": {MATHS: node},
        "clusters": {"<b>$x^$": {"nodes": {MATHS: 2}}},
        "workload": {"tasks": 40, "rate_per_s": 500, "types": {MATHS: {"mcycles": 5}, "_b": {"mcycles": 9}}},
        "policies": [{"use": "random", "name": MATHS}, {"use": "sjf", "name": "<i>"}],
        "sweep": {PATH: {MATHS: {"network.latency_ms": 1}, "<u>": {"network.latency_ms": 2}}},
    }
    return edgesim.run(scenario | {"output": {"tasks": "none"}}, jobs=1)


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert sorted(write_report(results, folder)) == sorted(path for path in folder.rglob("*") if path.is_file())
    return folder


def test_every_figure_is_in_the_page_and_beside_it(folder):
    assert figures_in(folder) == {
        *("ranking", "sweep-1", "trade-offs", "stages", "delays", "queues", "utilization", "timeline", "system")
    }
    assert all(FIGURE_FILE.fullmatch(path.name) for path in (folder / "figures").iterdir())
    embedded = {base64.b64decode(link.partition(",")[2]) for link in Page(folder).links if "image/png" in link}
    assert embedded == {path.read_bytes() for path in folder.glob("figures/*.png")}


def test_pdf_files_embed_their_fonts_as_publishers_ask(folder):
    contents = [path.read_bytes() for path in folder.glob("figures/*.pdf")]
    assert len(contents) == 9
    assert all(b"/FontFile2" in pdf and b"/Type3" not in pdf for pdf in contents)


def test_the_page_needs_nothing_else(folder):
    assert all(link.startswith(("data:", "#")) for link in Page(folder).links)
    assert not re.search(r"url\(|@import", (folder / "report.html").read_text(encoding="utf-8"))


def test_names_stay_text(folder):
    page = Page(folder)
    assert not page.tags & {"script", "b", "i", "u"}
    assert {SCRIPT, MATHS, "<i>", "<u>", f"Against {PATH}"} <= set(page.texts)


def test_without_details_the_report_has_what_the_runs_alone_can_show(results, tmp_path):
    tables = {name: getattr(results, name) for name in ("scenario", "sweep_keys", "runs", "summary")}
    write_report(SimpleNamespace(**tables, details={}), tmp_path)
    assert figures_in(tmp_path) == {"ranking", "sweep-1", "trade-offs", "stages", "system"}


def test_a_run_that_does_no_task_still_has_a_report(tmp_path):
    scenario = {
        "node_types": {"small": {"speed_ghz": 1, "cpu": 1}},
        "clusters": {"edge": {"nodes": {"small": 1}}},
        "workload": {"tasks": 5, "rate_per_s": 1, "types": {"wide": {"mcycles": 1, "cpu": 2}}},
        "policies": ["random", "sjf"],
    }
    write_report(edgesim.run(scenario, jobs=1), tmp_path)
    assert figures_in(tmp_path) == {"system"}
    assert any("100% of tasks" in text for text in Page(tmp_path).texts)


HISTORY = pd.DataFrame(
    [
        {"round": 1, "agent": 0, "episode": 0, "mean_delay_ms": 30, "reward": -3, "loss": np.nan},
        {"round": 1, "agent": 1, "episode": 0, "mean_delay_ms": 50, "reward": -5, "loss": np.nan},
        {"round": 1, "validation_delay_ms": 16, "validation_score": 0.8},
        {"round": 2, "agent": 0, "episode": 1, "mean_delay_ms": 20, "reward": -2, "loss": 0.5},
        {"round": 2, "agent": 1, "episode": 1, "mean_delay_ms": 40, "reward": -4, "loss": 0.7},
        {"round": 2, "validation_delay_ms": 18, "validation_score": 0.9},
    ]
)


def test_a_training_report_names_the_round_that_was_kept(tmp_path):
    HISTORY.to_csv(tmp_path / "training.csv", index=False)
    (tmp_path / "manifest.json").write_text(json.dumps({"name": SCRIPT, "policy": "hdqn", "best_round": 1}))
    write_training_report(tmp_path)
    page = Page(tmp_path)
    assert figures_in(tmp_path) == {"validation", "episodes"}
    assert f"hdqn trained on {SCRIPT}" in page.texts
    assert any("round 1 were kept" in text and "16.0 ms, and their score 0.800×" in text for text in page.texts)


def test_learning_curves_draw_each_agent_and_mark_the_kept_round():
    delay = plot_training(HISTORY, "episodes").axes[0]
    assert [line.get_ydata().tolist() for line in delay.lines] == [[30, 20], [50, 40]]
    curve, kept = plot_training(HISTORY, best_round=1).axes[0].lines
    assert (curve.get_xydata().tolist(), kept.get_xydata().tolist()) == ([[1, 16], [2, 18]], [[1, 16]])


def test_a_training_folder_without_its_history_is_explained(tmp_path):
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(edgesim.InputError, match=r"training\.csv"):
        write_training_report(tmp_path)
