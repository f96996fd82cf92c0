"""When policies are asked, and how a run ends when one never picks."""

import pytest
from builders import columns, scenario, simulate

from edgesim import Policy, RunError, Wait

ONE_TASK = [{"arrival_ms": 0, "mcycles": 10}]
TWO_CLUSTERS = {"edge": {"count": 2, "nodes": {"basic": 1}}}


class Scripted(Policy):
    """Answers by `rule(place)`, where True stands for the first option, and notes who was asked when."""

    def __init__(self, gateway=lambda _: True, cluster=lambda _: True):
        self.at_gateway, self.at_cluster, self.asked = gateway, cluster, []

    def pick_cluster(self, gateway):
        return self.answer("gateway", gateway, self.at_gateway(gateway))

    def pick_node(self, cluster):
        return self.answer(cluster.name, cluster, self.at_cluster(cluster))

    def answer(self, name, place, pick):
        self.asked.append((name, place.now_ms))
        return place.first_option() if pick is True else pick

    def times(self, name):
        return [now_ms for who, now_ms in self.asked if who == name]


def test_a_task_that_takes_no_time_to_land_has_its_cluster_asked_before_the_gateway_again():
    simulate(scenario(), policy := Scripted(), [{"arrival_ms": 0, "mcycles": 0}] * 2)
    assert policy.asked == [("gateway", 0), ("edge", 0)] * 2


def test_clusters_are_asked_as_declared_and_then_the_gateway():
    policy = Scripted(gateway=lambda gateway: gateway.first_option(1 - gateway.queue[0].id % 2))
    rows = [*ONE_TASK * 2, {"arrival_ms": 3, "mcycles": 1}]
    simulate(scenario(clusters=TWO_CLUSTERS, network={"latency_ms": 3}), policy, rows)
    assert [who for who, now_ms in policy.asked if now_ms == 3] == ["edge-0", "edge-1", "gateway"]


def test_a_policy_without_an_option_is_not_asked():
    simulate(scenario(queues={"cluster": 1}), policy := Scripted(), ONE_TASK * 3)
    assert (policy.times("gateway"), policy.times("edge")) == ([0, 0, 10], [0, 10, 20])


def test_a_waiting_gateway_is_asked_on_entry_landing_start_and_finish():
    policy = Scripted(
        gateway=lambda gateway: gateway.queue[0].id == 0 or gateway.now_ms >= 15 or None,
        cluster=lambda cluster: cluster.now_ms >= 5 or Wait(3),
    )
    simulate(scenario(network={"latency_ms": 2}), policy, [*ONE_TASK * 2, {"arrival_ms": 1, "mcycles": 1}])
    assert policy.times("gateway") == [0, 0, 1, 2, 5, 15, 15]


def test_a_task_that_enters_the_backlog_or_is_rejected_does_not_wake_the_gateway():
    policy = Scripted(gateway=lambda gateway: gateway.now_ms >= 9 or Wait(9))
    rows = [*ONE_TASK, {"arrival_ms": 1, "mcycles": 1}, {"arrival_ms": 2, "mcycles": 1, "cpu": 9}]
    simulate(scenario(queues={"global": 1}), policy, rows)
    assert policy.times("gateway") == [0, 9, 9]


def test_a_waiting_cluster_is_asked_only_for_what_happens_there():
    policy = Scripted(
        gateway=lambda gateway: gateway.first_option(int(gateway.queue[0].id == 2)),
        cluster=lambda cluster: cluster.index == 1 or cluster.queue[0].id == 0 or cluster.now_ms >= 10 or None,
    )
    rows = [{"arrival_ms": at_ms, "mcycles": 10 - 2 * at_ms, "cpu": 0.1} for at_ms in range(4)]
    simulate(scenario(clusters=TWO_CLUSTERS), policy, rows)
    assert policy.times("edge-0") == [0, 1, 3, 10, 10]


def test_a_node_going_down_or_up_has_its_cluster_and_the_gateway_asked():
    policy = Scripted(
        gateway=lambda gateway: gateway.queue[0].id == 0 or gateway.now_ms >= 7 or None,
        cluster=lambda cluster: cluster.now_ms >= 7 or None,
    )
    outages = [{"target": "edge/basic-1", "at_ms": 3, "for_ms": 4}]
    simulate(scenario(clusters={"edge": {"nodes": {"basic": 2}}}, outages=outages), policy, ONE_TASK * 2)
    assert policy.asked[3:7] == [("edge", 3), ("gateway", 3), ("edge", 7), ("gateway", 7)]


def test_a_new_timer_replaces_the_last_and_a_plain_wait_keeps_it():
    answers = {0: Wait(5), 1: Wait(7), 2: None}
    policy = Scripted(gateway=lambda gateway: answers.get(gateway.now_ms, True))
    simulate(scenario(), policy, [{"arrival_ms": at_ms, "mcycles": 1} for at_ms in range(3)])
    assert policy.times("gateway") == [0, 1, 2, 8, 8, 8]


FAILING = {"basic": {"speed_ghz": 1, "cpu": 1, "mtbf_ms": {"exponential": 9}, "repair_ms": 1}}


@pytest.mark.parametrize("level", ["gateway", "cluster"])
@pytest.mark.parametrize(
    ("answer", "sections", "message"),
    [
        (None, {}, "waited when nothing was left to wait for. Tasks left at 0 ms: 1 at"),
        (Wait(1), {}, "waited 10,000 times in a row with no task running"),
        (Wait(0), {}, "waited 10,000 times in a row without letting time pass"),
        (None, {"node_types": FAILING}, "waited"),
    ],
)
def test_a_policy_that_never_picks_fails_the_run(level, answer, sections, message):
    with pytest.raises(RunError, match=f"policy Scripted {message}"):
        simulate(scenario(**sections), Scripted(**{level: lambda _: answer}), ONE_TASK)


def test_a_cluster_that_gave_up_fails_the_run_though_nodes_elsewhere_keep_failing():
    node_types = FAILING | {"steady": {"speed_ghz": 1, "cpu": 1}}
    settings = scenario(node_types=node_types, clusters={"a": {"nodes": {"steady": 1}}, "b": {"nodes": {"basic": 1}}})
    with pytest.raises(RunError, match="1 at cluster a"):
        simulate(settings, Scripted(cluster=lambda _: None), ONE_TASK)


def test_waits_do_not_count_while_a_task_is_running():
    policy = Scripted(gateway=lambda gateway: not gateway.is_active or Wait(1))
    tasks = columns(simulate(scenario(), policy, [{"arrival_ms": 0, "mcycles": 11_000}] * 2))
    assert tasks["start_ms"] == [0, 11_000]


@pytest.mark.parametrize("ms", [-1, float("nan"), float("inf")])
def test_a_timer_must_be_finite_and_not_negative(ms):
    with pytest.raises(ValueError, match="finite time of 0 ms or more"):
        Wait(ms)
