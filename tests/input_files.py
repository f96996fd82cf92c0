"""A small scenario file and trace files, for tests of what edgesim reads."""

import numpy as np
import pytest
from builders import scenario

from edgesim.errors import InputError
from edgesim.scenario.loading import load_scenario
from edgesim.scenario.system import build_system
from edgesim.workload.replication import tasks_for

STUDY = """\
node_types:
  small: {speed_ghz: 1, cpu: 4, memory_gb: 8}
clusters:
  edge:
    nodes: {small: 2}
    latency_ms: 3
  far: {nodes: {small: 1}}
workload:
  tasks: 1000
  rate_per_s: 100
  types:
    job: {mcycles: {uniform: [2, 15]}, input_kb: 10}
policies:
  - round-robin
  - {use: sjf, name: short}
"""
SEEDED = {"derandomize": True, "database": None, "deadline": None}


def load_text(folder, text, overrides=None, policies=None):
    (folder / "study.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_scenario(folder / "study.yaml", overrides, policies)


def refusal(action, *arguments, **options):
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    return str(caught.value)


def trace_scenario(folder, content, sections=None, **trace):
    (folder / "trace").write_bytes(content if isinstance(content, bytes) else content.encode())
    return scenario(workload={"trace": {"path": folder / "trace", **trace}}, **(sections or {}))


def replayed(folder, content, replication=0, sections=None, **trace):
    """The columns of a trace's tasks, as lists. One without a deadline has None."""
    settings = trace_scenario(folder, content, sections, **trace)
    tasks = tasks_for(settings, build_system(settings), replication)
    keys = ("task", "arrival_ms", "mcycles", "cpu", "memory_gb", "disk_gb", "input_kb")
    columns = {key: getattr(tasks, key).tolist() for key in keys}
    columns["type"] = [tasks.type_names[code] for code in tasks.type_code]
    if tasks.deadline_ms is not None:
        columns["deadline_ms"] = [None if np.isnan(ms) else ms for ms in tasks.deadline_ms.tolist()]
    return columns
