"""YAML as people type it, and the limits on it."""

import io

import pandas as pd
import pytest
from input_files import STUDY, load_text, refusal

from edgesim.scenario import limits
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.names import READ_AS_MISSING
from edgesim.scenario.system import build_system

SAME = {
    "exponent": STUDY.replace("1000", "1e3"),
    "underscores": STUDY.replace("1000", "1_000"),
    "whole float": STUDY.replace("1000", "1000.0"),
    "leading zero is not octal": STUDY.replace("rate_per_s: 100", "rate_per_s: 0100"),
    "quoted number": STUDY.replace("1000", '"1000"'),
    "policy spelling": STUDY.replace("round-robin", "Round_Robin").replace("sjf", "SJF"),
    "tabs to indent": STUDY.replace("  ", "\t"),
    "tab after colon": STUDY.replace("tasks: ", "tasks:\t"),
    "no-break spaces": STUDY.replace("  ", "\xa0\xa0"),
    "Windows": "\ufeff" + STUDY.replace("\n", "\r\n"),
    "document marks": f"---\n{STUDY}...\n",
    "a closing rule": f"{STUDY}---\n",
    "a heading alone": f"{STUDY}network:\n  # latency_ms: 5\nsweep:\n",
    "keyword case": f"{STUDY}gateway: {{dispatch: Pipelined}}\nnetwork: {{contention: no}}\n",
    "anchors": STUDY.replace(
        "far: {nodes: {small: 1}}", "far: {<<: {nodes: {small: 7}}, nodes: {small: *one}}"
    ).replace("speed_ghz: 1", "speed_ghz: &one 1"),
    "Latin-1 comment": "# caméra\n".encode("latin-1") + STUDY.encode(),
}


@pytest.mark.parametrize("form", SAME)
def test_same_as_the_clean_file(tmp_path, form):
    assert load_text(tmp_path, SAME[form]) == load_text(tmp_path, STUDY)


def test_merged_keys_are_inherited_and_may_be_overridden(tmp_path):
    text = STUDY.replace("  small: {", "  small: &small {").replace(
        "clusters:", "  big: {<<: *small, cpu: 9}\nclusters:"
    )
    big = load_text(tmp_path, text).node_types["big"]
    assert (big.cpu, big.memory_gb) == (9, 8)


@pytest.mark.parametrize("name", ["no", "1", "007", "1.10", "true", "2024-01-01", "a.b", "<script>", "[red]", "ü"])
def test_a_name_stays_as_typed(tmp_path, name):
    typed = f'"{name}"' if name.startswith("[") else name
    text = STUDY.replace("edge:", f"{typed}:").replace("name: short", f"name: {typed}")
    text += f"name: {typed}\noutages:\n  - {{target: {typed}, at_ms: 1, for_ms: 1}}\n"
    loaded = load_text(tmp_path, text, {f"clusters.{name}.latency_ms": 7})
    cluster = build_system(loaded).clusters[0]
    assert (cluster.name, cluster.latency_ms) == (name, 7)
    assert loaded.name == loaded.policies[1].name == loaded.outages[0].target == name
    assert load_text(tmp_path, loaded.to_yaml()) == loaded


@pytest.mark.parametrize("name", ["NA", "null", "None", "nan", "=1+1", "@x", "+1", "-x", '"a\\e[31m"', '" "'])
@pytest.mark.parametrize("old", ["edge:", "job:", "short"])
def test_a_name_that_would_not_stay_text_is_refused(tmp_path, name, old):
    new = f"'{name}'" if name == "@x" else name
    message = refusal(load_text, tmp_path, STUDY.replace(old, new + ":" * old.endswith(":")))
    assert "name" in message or "control character" in message
    assert "\x1b" not in message


def test_the_refused_names_are_those_that_pandas_loses():
    from pandas._libs.parsers import STR_NA_VALUES

    assert {name for name in STR_NA_VALUES if not name.startswith("-")} == READ_AS_MISSING
    assert pd.read_csv(io.StringIO("a\nnone\nunlimited\nna\n")).a.notna().all()


@pytest.mark.parametrize("name", ["../up", "/abs", "..", ".", "a\\b", "<script>x</script>", "é" * 200])
def test_the_folder_name_is_one_folder(tmp_path, name):
    folder = tmp_path / load_text(tmp_path, STUDY, {"name": name}).folder_name
    folder.mkdir()
    assert folder.resolve().parent == tmp_path


ALIAS_BOMB = "a0: &a0 [1, 2]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
ALIAS_TOWER = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))
REFUSED = {
    "study.yaml:1: found nothing": "",
    "study.yaml:1: found a list": "- a\n",
    ":17: a second document": f"{STUDY}\n---\nseed: 1\n",
    ":17: not valid YAML": f"{STUDY}seed: [1\n",
    ":16: the tag": f"{STUDY}seed: !!python/object/apply:os.getpid []\n",
    ":16: a comma inside a number": f"{STUDY}sweep: {{workload.tasks: [500, 5,000]}}\n",
    ":16: *x refers to no finished": f"{STUDY}seed: &x [*x]\n",
    "how wide a tab is": STUDY.replace("    latency_ms", "\tlatency_ms"),
    "is not UTF-8 text": STUDY.encode("utf-16"),
    ":15: this is not UTF-8": STUDY.replace("short", "é").encode("latin-1"),
    "limit of 40 levels": f"{STUDY}seed: {'[' * 100}",
    "nested over the limit": ALIAS_TOWER,
    "limit of 500,000 values": ALIAS_BOMB,
    "limit of 1,000,000 bytes": STUDY + "#" * limits.SCENARIO_BYTES,
}


@pytest.mark.parametrize("expected", REFUSED)
def test_refused(tmp_path, expected):
    assert expected in refusal(load_text, tmp_path, REFUSED[expected])


def test_a_missing_file_suggests_the_nearest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_text(tmp_path, STUDY)
    assert "Did you mean study.yaml?" in refusal(load_scenario, "stduy.yaml")
    assert "Did you mean reference?" in refusal(load_scenario, "refrence")
    assert "such as study.yaml" in refusal(load_scenario, ".")


def test_a_folder_does_not_hide_a_bundled_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reference").mkdir()
    assert load_scenario("reference").name == "reference"
