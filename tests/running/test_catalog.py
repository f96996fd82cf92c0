import re
import sys

import pytest
from studies import one_run, save

import edgesim
from edgesim import InputError

MINE = """
from dataclasses import dataclass

import edgesim


@dataclass
class Mine(edgesim.Policy):
    first: int
    eager: bool = True

    def __post_init__(self):
        if self.first < 0:
            raise ValueError("first must not be negative")
        self.share = 1 / (9 - self.first)

    def pick_cluster(self, gateway):
        return gateway.first_option(self.first)


class Plain:
    pass
"""


def first_clusters(results):
    return results.tasks.query("task == 0").cluster.tolist()


def test_a_policy_is_found_by_file_module_or_class_and_can_be_swept_or_mixed(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text(MINE)
    (tmp_path / "importable_policy.py").write_text(MINE)
    monkeypatch.syspath_prepend(tmp_path)
    mixed = {"name": "mixed", "gateway": {"use": "importable_policy:Mine", "params": {"first": 1}}, "cluster": "sjf"}
    policies = [{"use": "random.py:Mine", "params": {"first": 0}}, mixed]
    scenario = save(tmp_path, one_run(policies=policies, sweep={"policies.Mine.params.first": [0, 1]}))
    assert first_clusters(edgesim.run(scenario)) == ["near", "far", "far", "far"]

    by_class = {"use": sys.modules.pop("importable_policy").Mine, "params": {"first": 1}}
    assert first_clusters(edgesim.run(one_run(), policies=[by_class])) == ["far"]


def test_files_in_two_folders_each_get_the_module_beside_them(tmp_path):
    for first in (0, 1):
        (tmp_path / str(first)).mkdir()
        (tmp_path / str(first) / "beside.py").write_text(f"FIRST = {first}")
        source = "import beside\n" + MINE.replace("first: int", "first: int = beside.FIRST")
        (tmp_path / str(first) / "mine.py").write_text(source)
    policies = [{"use": f"{first}/mine.py:Mine", "name": f"from-{first}"} for first in (0, 1)]
    assert first_clusters(edgesim.run(save(tmp_path, one_run(policies=policies)))) == ["near", "far"]


@pytest.mark.parametrize(
    ("use", "params", "message"),
    [
        ("absent.py:Mine", {}, r"there is no file .*absent\.py"),
        ("mine.py", {}, r"mine\.py:MyPolicy"),
        ("mine.py:Mien", {}, "has no class 'Mien'. Did you mean Mine"),
        ("mine.py:Plain", {}, r"Plain is not a subclass of edgesim\.Policy"),
        ("exits:Mine", {}, r"no module exits is installed\. For a file, write exits\.py:Class"),
        ("typo.py:Mine", {}, r"(?s)typo\.py\", line 2.*SyntaxError"),
        ("exits.py:Mine", {}, r"(?s)SystemExit.*exits\.py:1: raise SystemExit"),
        ("mine.py:Mine", {}, "Mine needs the parameter first"),
        ("mine.py:Mine", {"first": 0, "eagre": True}, r"params\.eagre: unknown parameter\. Did you mean eager"),
        ("mine.py:Mine", {"first": "1 ms"}, r"params\.first: found '1 ms', expected a number"),
        ("mine.py:Mine", {"first": 0, "eager": "no"}, "found 'no', expected true or false"),
        ("mine.py:Mine", {"first": -1}, "first must not be negative"),
        ("mine.py:Mine", {"first": 9}, r"(?s)ZeroDivisionError.*mine\.py:15: self\.share"),
    ],
)
def test_a_policy_that_cannot_be_built_is_bad_input_with_its_place(tmp_path, use, params, message):
    for name, text in {"mine": MINE, "typo": "import edgesim\nclass Mine(", "exits": "raise SystemExit"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    with pytest.raises(InputError, match=message) as refusal:
        edgesim.run(save(tmp_path, one_run(policies=[{"use": use, "name": "p", "params": params}])))
    assert re.search(r"study\.yaml:\d+: policies\.p", str(refusal.value))


def test_a_policy_object_is_refused_since_runs_would_share_it():
    with pytest.raises(InputError, match="pass the class Policy"):
        edgesim.run(one_run(), policies=[edgesim.Policy()])
