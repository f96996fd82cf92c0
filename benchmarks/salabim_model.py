"""The baseline's model in salabim: no monitors, and picks made by plain calls.

Components are reused from task to task, because salabim takes far longer to create one than to run it. It leaves
out the backlog and the times of admission, so it does a little less work than edgesim.
"""

from collections import deque
from itertools import islice

import numpy as np
import pandas as pd
import salabim

from benchmarks.plain_simpy import GLOBAL_QUEUE, build_clusters, draw_tasks


def simulate(clusters, tasks):
    env = salabim.Environment(trace=False, yieldless=False)
    waiting, idle = deque(), []
    turn = 0

    def next_pair():
        for task in islice(waiting, GLOBAL_QUEUE):
            for step in range(len(clusters)):
                index = (turn + step) % len(clusters)
                if clusters[index].accepts(task):
                    return task, index
        return None

    def dispatch():
        nonlocal turn
        while waiting and (pair := next_pair()):
            task, index = pair
            turn = index + 1
            waiting.remove(task)
            clusters[index].held += 1
            task.cluster, task.dispatched_ms = clusters[index].name, env.now()
            carrier = idle.pop() if idle else Carrier()
            carrier.task, carrier.cluster = task, clusters[index]
            carrier.activate(delay=clusters[index].latency_ms)

    def place(task, cluster):
        for node in cluster.nodes:
            if task.cpu <= node.cpu and task.memory_gb <= node.memory_gb and task.disk_gb <= node.disk_gb:
                node.cpu -= task.cpu
                node.memory_gb -= task.memory_gb
                node.disk_gb -= task.disk_gb
                cluster.held -= 1
                return node
        return None

    class Carrier(salabim.Component):
        def setup(self):
            self.status.monitor(False)
            self.mode.monitor(False)

        def process(self):
            while True:
                task, cluster = self.task, self.cluster
                task.delivered_ms = env.now()
                self.node = place(task, cluster)
                if self.node:
                    dispatch()
                else:
                    cluster.queue.append(self)
                    yield self.passivate()
                node = self.node
                task.node, task.start_ms = node.name, env.now()
                yield self.hold(task.mcycles / node.speed_ghz)
                task.finish_ms = env.now()
                node.cpu += task.cpu
                node.memory_gb += task.memory_gb
                node.disk_gb += task.disk_gb
                for queued in list(cluster.queue):
                    queued.node = place(queued.task, cluster)
                    if queued.node:
                        cluster.queue.remove(queued)
                        queued.activate()
                        dispatch()
                idle.append(self)
                yield self.passivate()

    class Source(salabim.Component):
        def process(self):
            for task in tasks:
                yield self.hold(till=task.arrival_ms)
                waiting.append(task)
                dispatch()

    Source().status.monitor(False)
    env.run()


def run(scenario, count, seed=0):
    tasks = draw_tasks(scenario["workload"], count, np.random.default_rng(seed))
    simulate(build_clusters(scenario), tasks)
    return pd.DataFrame([vars(task) for task in tasks]).eval("delay_ms = finish_ms - arrival_ms")
