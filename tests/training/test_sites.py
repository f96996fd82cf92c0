"""What agents train on, and that validation and runs never meet the same tasks."""

import numpy as np
import pytest
from builders import run_figures, scenario, simulate
from edgesim.policies.classical import LeastQueue

from edgesim.randomness import stream
from edgesim.scenario.system import build_system
from edgesim.scenario.training import Drawn
from edgesim.training.drawn import draw_scenario
from edgesim.training.sites import sites_of
from edgesim.workload.replication import tasks_for


def arrivals(site, episodes=3):
    return {time for number in range(episodes) for time in site.simulation(number, 10).outcome.tasks.arrival_ms}


def speeds(site):
    return [site.simulation(number, 5).outcome.system.nodes[0].type.speed_ghz for number in range(2)]


def test_agents_validation_and_runs_all_get_their_own_tasks():
    settings = scenario()
    sites = sites_of(settings, federated=True)
    runs = {time for turn in range(3) for time in tasks_for(settings, build_system(settings), turn).arrival_ms}
    assert len(runs.union(arrivals(sites.validation), *map(arrivals, sites.agents))) == 6 * 30


def test_the_first_agent_has_the_scenario_and_the_others_variations_of_it():
    first, *others = (speeds(site)[0] for site in sites_of(scenario(), federated=True).agents)
    assert first == 1
    assert len(set(others)) == 3
    assert all(0.8 <= speed <= 1.2 for speed in others)


def test_each_listed_file_gets_an_agent_and_a_single_agent_meets_them_all(tmp_path):
    files = [tmp_path / "a.yaml", tmp_path / "b.yaml"]
    for file, speed in zip(files, (2, 3), strict=True):
        file.write_text(scenario(node_types={"basic": {"speed_ghz": speed, "cpu": 1}}).to_yaml())
    settings = scenario(training={"environments": [str(file) for file in files]})
    assert [speeds(site) for site in sites_of(settings, federated=True).agents] == [[2, 2], [3, 3]]
    assert [speeds(site) for site in sites_of(settings, federated=False).agents] == [[2, 3]]


def test_the_end_of_a_trace_validates_and_is_not_trained_on(tmp_path):
    (tmp_path / "t.csv").write_text("arrival_ms,mcycles\n" + "".join(f"{row},1\n" for row in range(100)))
    sites = sites_of(scenario(workload={"trace": {"path": str(tmp_path / "t.csv")}}), federated=True)
    assert max(arrivals(sites.agents[1], 50)) < 80 <= min(arrivals(sites.validation, 50))


@pytest.mark.parametrize("fresh", [True, False])
def test_drawn_systems_are_new_in_each_episode_or_kept(fresh):
    ranges = {"clusters": [2, 3], "nodes": [2, 2], "fresh": fresh}
    first, second = speeds(sites_of(scenario(training={"environments": ranges, "agents": 1}), True).agents[0])
    assert (first != second) == fresh


@pytest.mark.parametrize("number", range(6))
def test_a_drawn_system_is_in_range_holds_its_tasks_and_saturates_at_a_load_of_one(number):
    def figures(load):
        drawn = draw_scenario(Drawn(clusters=(2, 5), nodes=(3, 4), load=(load, load)), stream(0, number))
        clusters = build_system(drawn).clusters
        assert 2 <= len(clusters) <= 5
        assert np.isin([len(cluster.nodes) for cluster in clusters], (3, 4)).all()
        return run_figures(simulate(drawn, LeastQueue()))

    light, heavy = figures(0.4), figures(2)
    assert light["rejected"] == 0
    assert light["mean_source_wait_ms"] < 0.2 * light["mean_delay_ms"]
    assert heavy["mean_source_wait_ms"] > 0.4 * heavy["mean_delay_ms"]
