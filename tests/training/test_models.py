"""Models on disk: damaged ones, foreign ones and hostile ones."""

import hashlib
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from edgesim.policies.dqn.agents import HDQN, HFLDQN, PairDQN

import edgesim


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PairDQN.shipped_model, tmp_path / "model")


def describe(folder, **changes):
    (folder / "model.json").write_text(json.dumps(json.loads((folder / "model.json").read_text()) | changes))


def replace_weights(folder, **arrays):
    packed = io.BytesIO()
    np.savez(packed, **dict(np.load(folder / "weights.npz")) | arrays)
    (folder / "weights.npz").write_bytes(packed.getvalue())
    describe(folder, weights_sha256=hashlib.sha256(packed.getvalue()).hexdigest())


@pytest.mark.parametrize("policy", [HDQN, HFLDQN, PairDQN])
def test_a_shipped_model_says_how_it_was_made(policy):
    description = policy().model.description
    assert description["command"].startswith(f"edgesim train shipped.yaml --policy {policy.shipped_model.name} ")
    assert description["best_round"] > 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "weights.npz").write_bytes(b"PK"), r"weights\.npz: this file is damaged"),
        (lambda folder: (folder / "weights.npz").unlink(), "no finished model here"),
        (lambda folder: (folder / "model.json").write_text("[1"), r"model\.json: this file is damaged"),
        (lambda folder: (folder / "model.json").write_text("[1]"), r"model\.json: this file is damaged"),
        (lambda folder: describe(folder, format=2), "format 2.*Upgrade"),
        (lambda folder: describe(folder, features="0"), r"features 0.*does not suit"),
        (lambda folder: describe(folder, settings={"reward": 1}), "settings.*damaged"),
        (lambda folder: replace_weights(folder, **{"node.pair.bias": np.array([np.nan])}), "not finite"),
        (lambda folder: replace_weights(folder, **{"node.pair.bias": np.zeros(3)}), "does not suit"),
    ],
)
def test_a_damaged_model_gets_a_clear_error(folder, damage, message):
    PairDQN(folder)
    damage(folder)
    with pytest.raises(edgesim.InputError, match=message):
        PairDQN(folder)


def test_a_model_of_another_policy_is_refused():
    with pytest.raises(edgesim.InputError, match=r"a model of pair-dqn.*does not suit HFLDQN"):
        HFLDQN(PairDQN.shipped_model)


def test_loading_never_runs_code(folder, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    replace_weights(folder, extra=np.array([Trap()], dtype=object))
    with pytest.raises(edgesim.InputError, match="damaged"):
        PairDQN(folder)
    assert not (tmp_path / "sprung").exists()


def test_a_model_of_format_1_still_schedules_well():
    """`format-1/` is frozen: every later release must open it as it is, so never write it again."""
    stored = {"use": "pair-dqn", "params": {"model": str(Path(__file__).with_name("format-1"))}}
    sets = {"replications": 2, "workload.tasks": 500, "workload.rate_per_s": 1500}
    rule, agent = edgesim.run("reference", policies=["earliest-finish", stored], overrides=sets).summary.mean_delay_ms
    assert agent < 1.03 * rule
