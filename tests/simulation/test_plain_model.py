"""The engine against a second simulator that shares no code with it, task by task."""

import plain_model
import pytest
from builders import scenario, simulate, task_records
from hypothesis import given
from simulation.cases import examples, systems, task_rows

from edgesim.catalog import resolve_policy

COLUMNS = ("status", "cluster", "node", "attempts", *plain_model.TIMES)


def assert_same_tasks(system, rows, policy):
    outcome = simulate(scenario(**system), resolve_policy(policy)(), rows)
    ours = [{key: record[key] for key in COLUMNS} for record in task_records(outcome)]
    assert ours == plain_model.simulate(system, rows, policy)


@pytest.mark.parametrize("policy", ["round-robin", "least-queue", "sjf"])
@examples(200)
@given(systems(), task_rows())
def test_every_task_has_the_same_places_and_times(policy, system, rows):
    assert_same_tasks(system, rows, policy)
