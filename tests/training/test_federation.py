"""Rounds, merging, checkpoints and the folder, with a learner whose weights can be worked out by hand."""

import json
from pathlib import Path

import pandas as pd
import pytest
from builders import scenario

import edgesim
from edgesim.learning.model import load_model

COUNTING = f"{Path(__file__).with_name('counting.py')}:Counting"
SMALL = {"agents": 3, "episodes": 6, "rounds": 3, "tasks": 20, "validation_runs": 2, "validation_tasks": 20}
SAME_BYTES = ("weights.npz", "model.json", "training.csv")


def train(out, params=None, jobs=1, **training):
    entry = {"use": COUNTING, "name": "counting", "params": params or {"best": 3}}
    return edgesim.train(scenario(policies=[entry], training=SMALL | training), "counting", out, jobs=jobs)


def contents(folder):
    return [(folder / name).read_bytes() for name in SAME_BYTES]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("counting"))


def test_the_merged_weights_are_the_mean_of_the_agents(trained):
    history = pd.read_csv(trained.model / "training.csv")
    firsts = history[history.episode % 2 == 0]
    assert firsts.groupby("round").agent.apply(list).tolist() == [[0, 1, 2]] * 3
    assert firsts.mean_delay_ms.nunique() == 9
    assert load_model(trained.model).weights["total"] == pytest.approx(
        firsts.groupby("round").mean_delay_ms.mean().sum()
    )


def test_each_round_reports_its_validation_and_the_bytes_exchanged(trained):
    rounds = trained.history[trained.history.episode.isna()]
    assert rounds["round"].tolist() == [0, 1, 2, 3]
    assert rounds.bytes_exchanged.tolist() == [0] + [3 * 2 * 8] * 3
    assert rounds.validation_score.iloc[-1] == pytest.approx(1)  # one node: nothing to choose
    assert json.loads((trained.model / "manifest.json").read_text())["timings"]["merging"] > 0


def test_the_result_does_not_depend_on_the_workers(trained, tmp_path):
    assert contents(train(tmp_path, jobs=2).model) == contents(trained.model)


def test_the_best_round_is_kept_and_not_the_last(tmp_path):
    result = train(tmp_path, {"best": 1})
    assert result.best_round == 1
    assert load_model(tmp_path).weights["rounds"] == 1


def test_only_some_agents_take_part_in_a_round(tmp_path):
    agents = train(tmp_path, agents=6, participation=0.5).history.dropna(subset="agent").groupby("round").agent.unique()
    assert agents.map(len).tolist() == [3, 3, 3]
    assert len({tuple(some) for some in agents}) > 1


def test_a_broken_training_resumes_from_its_last_round(tmp_path, monkeypatch):
    switch, params = tmp_path / "switch", {"best": 3, "breaks_if": "SWITCH"}
    monkeypatch.setenv("SWITCH", str(switch))
    whole = train(tmp_path / "whole", params)
    switch.touch()
    with pytest.raises(edgesim.RunError, match=r"(?s)the power went.*counting\.py"):
        train(tmp_path / "broken", params)
    assert not (tmp_path / "broken" / "model.json").exists()
    switch.unlink()
    (tmp_path / "lessons").unlink()
    assert contents(train(tmp_path / "broken", params).model) == contents(whole.model)
    assert (tmp_path / "lessons").read_text().split() == ["4"] * 3
    assert not (tmp_path / "broken" / ".training").exists()


def test_an_earlier_model_survives_both_a_divergence_and_a_new_training(tmp_path):
    before = contents(train(tmp_path).model)
    with pytest.raises(edgesim.RunError, match="diverged in round 1"):
        train(tmp_path, {"diverges": True})
    assert contents(tmp_path) == before
    train(tmp_path, {"best": 6}, start_from=str(tmp_path))
    assert load_model(tmp_path).weights["rounds"] == 6
    assert [contents(folder) for folder in (tmp_path / "previous").iterdir()] == [before]


def test_a_file_of_the_user_is_never_replaced(tmp_path):
    (tmp_path / "training.csv").write_text("mine")
    with pytest.raises(edgesim.InputError, match=r"training\.csv.*will not replace"):
        train(tmp_path)
    assert (tmp_path / "training.csv").read_text() == "mine"


def test_a_trained_model_can_be_named_in_a_scenario(trained):
    entry = {"use": COUNTING, "name": "mine", "params": {"model": str(trained.model), "best": 3}}
    delays = edgesim.run(scenario(policies=["round-robin", entry]), jobs=1).runs.mean_delay_ms
    assert delays[0] == delays[1]


@pytest.mark.parametrize(
    ("policy", "training", "message"),
    [
        ("sjf", {}, "sjf does not learn"),
        ("hdqn", {"episodes": 2, "rounds": 3}, "3 rounds need at least as many episodes"),
        ("hdqn", {"start_from": "nowhere/model"}, "start_from.*no finished model"),
        ("hdqn", {"environments": ["nowhere.yaml"]}, r"nowhere\.yaml"),
        ("hdqn", {"environments": {"clusters": [9, 2]}}, "environments.clusters.*lower end first"),
        ("hdqn", {"aggregation": "median"}, "aggregation.*fedprox"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, policy, training, message):
    with pytest.raises(edgesim.InputError, match=message):
        edgesim.train(scenario(training=training), policy, tmp_path / "out")
    assert not (tmp_path / "out").exists()
