import json

import jsonschema
import pytest
from input_files import STUDY, refusal
from ruamel.yaml import YAML

import edgesim
from edgesim.scenario.loading import bundled_scenarios

read_yaml = YAML(typ="safe").load


def test_the_starter_runs_as_it_is_and_with_its_comments_in(tmp_path):
    study, *_ = edgesim.init(tmp_path / "new")
    runs = edgesim.run(study, overrides={"replications": 1, "workload.tasks": 200}, jobs=1).runs
    assert runs[runs.policy == "mine"].done.tolist() == [200, 200]
    as_written = edgesim.Scenario.load(study)
    text = study.read_text()
    for key in ("network:", "gateway:", "queues:", "policies.mine"):
        text = text.replace(f"# {key}", key)
    study.write_text(text)
    assert edgesim.validate(study).point_count == 6
    assert edgesim.Scenario.load(study).with_values({"sweep": as_written.sweep}) == as_written


def test_init_replaces_nothing(tmp_path):
    (tmp_path / "my_policy.py").write_text("mine")
    assert "already has my_policy.py" in refusal(edgesim.init, tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("my_policy.py", "mine")]
    assert "cannot write here" in refusal(edgesim.init, tmp_path / "my_policy.py")


def test_the_schema_accepts_what_the_loader_does(tmp_path):
    study, _, schema_file = edgesim.init(tmp_path)
    schema = json.loads(schema_file.read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    short_forms = {"workload": {"trace": "a.csv"}, "policies": [{"gateway": "sjf", "cluster": {"use": "random"}}]}
    documents = [read_yaml(file) for file in (study, *bundled_scenarios().values())]
    documents += [read_yaml(STUDY) | short_forms, read_yaml(edgesim.Scenario.load(study).to_yaml())]
    validator = jsonschema.Draft202012Validator(schema)
    assert [error.message for document in documents for error in validator.iter_errors(document)] == []


@pytest.mark.parametrize(
    ("old", "new"), [("latency_ms", "latncy_ms"), ("speed_ghz: 1", "speed_ghz: 0"), ("1000", "0"), ("name:", "nme:")]
)
def test_the_schema_marks_mistakes(old, new):
    assert not jsonschema.Draft202012Validator(edgesim.json_schema()).is_valid(read_yaml(STUDY.replace(old, new)))
