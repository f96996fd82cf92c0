import numpy as np
import pytest
from builders import scenario
from scipy import stats

from edgesim.scenario.amounts import mean
from edgesim.workload.poisson import draw_tasks


def drawn(types, tasks=20_000, rate_per_s=500, replication=0):
    workload = scenario(workload={"tasks": tasks, "rate_per_s": rate_per_s, "types": types}).workload
    return draw_tasks(workload, 1, replication)


def test_gaps_are_exponential_and_types_follow_their_shares():
    tasks = drawn({"a": {"share": 3, "mcycles": 1}, "b": {"mcycles": 2}, "never": {"share": 0, "mcycles": 3}})
    assert stats.kstest(np.diff(tasks.arrival_ms), stats.expon(scale=2).cdf).pvalue > 0.001
    assert np.bincount(tasks.type_code) / len(tasks) == pytest.approx([0.75, 0.25], abs=0.01)
    assert (tasks.mcycles == tasks.type_code + 1).all()


@pytest.mark.parametrize(
    ("amount", "average", "sd"),
    [
        ({"uniform": [2, 14]}, 8, 12**0.5),
        ({"integers": [1, 2]}, 1.5, 0.5),
        ({"exponential": 60}, 60, 60),
        ({"lognormal": {"mean": 10, "sd": 5}}, 10, 5),
        ({"choice": [0, 0, 3]}, 1, 2**0.5),
    ],
)
def test_amounts_have_their_stated_moments(amount, average, sd):
    mcycles = drawn({"a": {"mcycles": amount}}).mcycles
    assert (mcycles.mean(), mcycles.std()) == pytest.approx((average, sd), rel=0.04)
    workload = scenario(workload={"tasks": 1, "rate_per_s": 1, "types": {"a": {"mcycles": amount}}}).workload
    assert mean(workload.types["a"].mcycles) == average


def test_phases_repeat_at_their_rates():
    phases = [{"for_ms": 10, "rate_per_s": 3000}, {"for_ms": 20, "rate_per_s": 0}, {"for_ms": 10, "rate_per_s": 1000}]
    arrival_ms = drawn({"a": {"mcycles": 1}}, rate_per_s=phases).arrival_ms
    shares = np.histogram(arrival_ms % 40, [0, 10, 30, 40])[0] / len(arrival_ms)
    assert shares == pytest.approx([0.75, 0, 0.25], abs=0.01)
    assert arrival_ms[-1] == pytest.approx(20_000, rel=0.03)


def test_a_longer_workload_starts_with_the_shorter_one():
    types = {"a": {"mcycles": {"exponential": 5}}, "b": {"mcycles": {"integers": [1, 9]}}}
    short, long = drawn(types, 50), drawn(types, 80)
    assert (short.mcycles == long.mcycles[:50]).all()
    assert (short.arrival_ms == long.arrival_ms[:50]).all()
    assert (short.arrival_ms != drawn(types, 50, replication=1).arrival_ms).all()
