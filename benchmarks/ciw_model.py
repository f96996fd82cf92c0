"""The nearest queueing network in Ciw: for each cluster, a delay station for its link and a multi-server station.

Ciw has no tasks that hold several resources, so a cluster gets as many servers as tasks of the mean cpu fill it, and
arrivals in proportion to its capacity. A station per node would be closer, and several times slower. There are no
bounded queues and no policy: it does less work than edgesim, and its delays are not comparable.
"""

import ciw
import numpy as np
import pandas as pd

from benchmarks.plain_simpy import build_clusters, draw_tasks


def build_network(scenario, tasks):
    clusters = build_clusters(scenario)
    mean_cpu = np.mean([task.cpu for task in tasks])
    mcycles = np.array([task.mcycles for task in tasks])
    cpus = np.array([sum(node.cpu for node in cluster.nodes) for cluster in clusters])
    capacities = np.array([sum(node.cpu * node.speed_ghz for node in cluster.nodes) for cluster in clusters])
    rates_per_ms = scenario["workload"]["rate_per_s"] / 1000 * capacities / capacities.sum()
    count = len(clusters)
    return ciw.create_network(
        arrival_distributions=[ciw.dists.Exponential(rate) for rate in rates_per_ms] + [None] * count,
        service_distributions=[ciw.dists.Deterministic(cluster.latency_ms) for cluster in clusters]
        + [ciw.dists.Empirical((mcycles / speed_ghz).tolist()) for speed_ghz in capacities / cpus],
        number_of_servers=[float("inf")] * count + [round(cpu / mean_cpu) for cpu in cpus],
        routing=ciw.routing.NetworkRouting(
            [ciw.routing.Direct(to=count + 1 + index) for index in range(count)]
            + [ciw.routing.Leave() for _ in clusters]
        ),
    )


def run(scenario, count, seed=0):
    ciw.seed(seed)
    tasks = draw_tasks(scenario["workload"], 1000, np.random.default_rng(seed))
    simulation = ciw.Simulation(build_network(scenario, tasks))
    simulation.simulate_until_max_customers(count, method="Finish")
    records = pd.DataFrame(simulation.get_all_records()).groupby("id_number")
    return (records.exit_date.max() - records.arrival_date.min()).to_frame("delay_ms")
