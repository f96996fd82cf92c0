"""The model again, slowly and plainly, to compare the engine with. It shares no code with edgesim, nor SimPy.

Nothing is cached and nobody is woken: after every pick it applies what is due, works out what is free from the
running tasks, and looks for options from scratch. That is right because its three policies never wait.
It takes a scenario as a dict, and the tasks as dicts. `mtbf_ms` and `repair_ms` must be plain numbers.
"""

import math
from dataclasses import dataclass, field

RESOURCES = ("cpu", "memory_gb", "disk_gb")
TIMES = ("admitted_ms", "queued_ms", "dispatched_ms", "delivered_ms", "start_ms", "finish_ms")
TOLERANCE = 1e-9


@dataclass(eq=False)
class Task:
    age: int  # 0 is the oldest
    arrival_ms: float
    mcycles: float
    needs: dict
    input_kb: float
    row: dict = field(default_factory=lambda: {"status": None, "attempts": 0})


@dataclass(eq=False)
class Node:
    name: str
    spec: dict
    outages: list
    up: bool = True
    running: list = field(default_factory=list)

    def exec_ms(self, task):
        return task.mcycles / self.spec["speed_ghz"]

    def used(self, resource):
        return sum(task.needs[resource] for task in self.running)

    def could_hold(self, task):
        limit = self.spec.get("max_exec_ms")
        if limit is not None and self.exec_ms(task) > limit + TOLERANCE:
            return False
        return all(task.needs[key] <= self.spec.get(key, 0) + TOLERANCE for key in RESOURCES)

    def fits_now(self, task):
        has_room = all(task.needs[key] <= self.spec.get(key, 0) - self.used(key) + TOLERANCE for key in RESOURCES)
        return self.up and self.could_hold(task) and has_room

    def down_spells(self, now):
        """Its outages, and its own failures up to the first one after `now`."""
        spells = list(self.outages)
        if "mtbf_ms" in self.spec:
            cycle = self.spec["mtbf_ms"] + self.spec["repair_ms"]
            spells += [(n * cycle + self.spec["mtbf_ms"], (n + 1) * cycle) for n in range(int(now // cycle) + 2)]
        return spells

    def utilization(self):
        shares = [self.used(key) / self.spec[key] for key in RESOURCES if self.spec.get(key)]
        return sum(shares) / len(shares)


@dataclass(eq=False)
class Cluster:
    name: str
    latency_ms: float
    bandwidth_mbps: float | None
    nodes: list
    queue: list = field(default_factory=list)
    incoming: list = field(default_factory=list)
    link_free_ms: float = 0.0

    def sending_ms(self, task):
        return task.input_kb * 8 / self.bandwidth_mbps if self.bandwidth_mbps else 0.0

    def holders(self, task):
        return [node for node in self.nodes if node.up and node.could_hold(task)]

    def length(self):
        return len(self.queue) + len(self.incoming)


def build_clusters(scenario):
    clusters = []
    for key, group in scenario["clusters"].items():
        link = {"latency_ms": 0, "bandwidth_mbps": None} | scenario.get("network", {}) | group
        for name in [f"{key}-{copy}" for copy in range(group["count"])] if "count" in group else [key]:
            nodes = []
            for kind, count in group["nodes"].items():
                for number in range(count * group.get("node_multiplier", 1)):
                    node_name = f"{name}/{kind}-{number}"
                    outages = [
                        (outage["at_ms"], outage["at_ms"] + outage["for_ms"])
                        for outage in scenario.get("outages", [])
                        if outage["target"] in (key, name, node_name)
                    ]
                    nodes.append(Node(node_name, scenario["node_types"][kind], outages))
            clusters.append(Cluster(name, link["latency_ms"], link["bandwidth_mbps"], nodes))
    return clusters


class Model:
    def __init__(self, scenario, rows, policy):
        self.policy = policy
        self.clusters = build_clusters(scenario)
        self.nodes = [node for cluster in self.clusters for node in cluster.nodes]
        queues = {"backlog": 20, "global": 10, "cluster": 5, "overflow": "wait"} | scenario.get("queues", {})
        self.room = {key: math.inf if queues[key] is None else queues[key] for key in ("backlog", "global", "cluster")}
        self.drops = queues["overflow"] == "drop"
        self.decision_ms = scenario.get("gateway", {}).get("decision_ms", 0)
        self.serial = scenario.get("gateway", {}).get("dispatch") == "serial"
        self.contention = scenario.get("network", {}).get("contention", False)
        self.max_attempts = scenario.get("workload", {}).get("max_attempts", 3)
        self.tasks = [
            Task(
                age,
                row["arrival_ms"],
                row["mcycles"],
                {key: row.get(key, 1 if key == "cpu" else 0) for key in RESOURCES},
                row.get("input_kb", 0),
            )
            for age, row in enumerate(sorted(rows, key=lambda row: row["arrival_ms"]))
        ]
        self.to_arrive = list(self.tasks)
        self.source, self.backlog, self.queue = [], [], []
        self.landings, self.finishes = [], []  # (time, task, place), in the order they were scheduled
        self.now = 0.0
        self.gateway_free_ms = 0.0
        self.last_cluster = -1

    def run(self):
        while True:
            self.apply_what_is_due()
            if self.start_a_task() or self.dispatch_a_task():
                continue
            if all(task.row["status"] for task in self.tasks):
                return [dict.fromkeys(("cluster", "node", *TIMES)) | task.row for task in self.tasks]
            self.now = self.next_instant()

    def next_instant(self):
        times = [task.arrival_ms for task in self.to_arrive]
        times += [event[0] for event in self.landings + self.finishes]
        times += [edge for node in self.nodes for spell in node.down_spells(self.now) for edge in spell]
        return min(time for time in [*times, self.gateway_free_ms] if time > self.now)

    def apply_what_is_due(self):
        for _, task, node in self.take_due(self.finishes):
            node.running.remove(task)
            task.row.update(status="done", finish_ms=self.now)
        for _, task, cluster in self.take_due(self.landings):
            cluster.incoming.remove(task)
            cluster.queue.append(task)
            task.row["delivered_ms"] = self.now
        self.switch_nodes()
        while self.to_arrive and self.to_arrive[0].arrival_ms == self.now:
            self.admit(self.to_arrive.pop(0))

    def take_due(self, events):
        due = [event for event in events if event[0] == self.now]
        events[:] = [event for event in events if event[0] != self.now]
        return due

    def admit(self, task):
        if not any(node.could_hold(task) for node in self.nodes):
            task.row["status"] = "rejected"
        elif self.drops and not self.has_room():
            task.row["status"] = "dropped"
        else:
            self.source.append(task)
            self.move_up()

    def has_room(self):
        return len(self.queue) < self.room["global"] or len(self.backlog) < self.room["backlog"]

    def move_up(self):
        while True:
            if self.backlog and len(self.queue) < self.room["global"]:
                self.queue.append(self.take_oldest(self.backlog))
                self.queue[-1].row["queued_ms"] = self.now
            elif self.source and self.has_room():
                self.backlog.append(self.take_oldest(self.source))
                self.backlog[-1].row["admitted_ms"] = self.now
            else:
                return

    @staticmethod
    def take_oldest(tasks):
        task = min(tasks, key=lambda task: task.age)
        tasks.remove(task)
        return task

    def switch_nodes(self):
        for node in self.nodes:
            node.up = not any(start <= self.now < end for start, end in node.down_spells(self.now))
            while node.running and not node.up:
                task = node.running.pop()
                self.finishes = [event for event in self.finishes if event[1] is not task]
                if task.row["attempts"] == self.max_attempts:
                    task.row["status"] = "failed"
                else:
                    self.source.append(task)
        self.move_up()

    def start_a_task(self):
        for cluster in self.clusters:
            ready = [task for task in cluster.queue if any(node.fits_now(task) for node in cluster.nodes)]
            if not ready:
                continue
            task = min(ready, key=lambda task: task.mcycles) if self.policy == "sjf" else ready[0]
            nodes = [node for node in cluster.nodes if node.fits_now(task)]
            node = nodes[0] if self.policy == "round-robin" else max(nodes, key=lambda node: node.spec["speed_ghz"])
            cluster.queue.remove(task)
            node.running.append(task)
            task.row.update(node=node.name, start_ms=self.now, attempts=task.row["attempts"] + 1)
            self.finishes.append((self.now + node.exec_ms(task), task, node))
            return True
        return False

    def clusters_open_to(self, task):
        return [
            cluster for cluster in self.clusters if cluster.holders(task) and cluster.length() < self.room["cluster"]
        ]

    def dispatch_a_task(self):
        ready = sorted((task for task in self.queue if self.clusters_open_to(task)), key=lambda task: task.age)
        if not ready or self.now < self.gateway_free_ms:
            return False
        task = min(ready, key=lambda task: task.mcycles) if self.policy == "sjf" else ready[0]
        cluster = min(self.clusters_open_to(task), key=lambda cluster: self.rank(task, cluster))
        self.last_cluster = self.clusters.index(cluster)

        lands_ms = self.now + (self.decision_ms + (cluster.latency_ms + cluster.sending_ms(task)))
        if self.contention and cluster.bandwidth_mbps:
            if self.link_wait_ms(cluster):
                lands_ms = cluster.link_free_ms + (cluster.latency_ms + cluster.sending_ms(task))
            lands_ms = max([lands_ms, *(time for time, _, place in self.landings if place is cluster)])
            cluster.link_free_ms = max(cluster.link_free_ms, self.now + self.decision_ms) + cluster.sending_ms(task)
        self.gateway_free_ms = lands_ms if self.serial else self.now + self.decision_ms

        self.queue.remove(task)
        cluster.incoming.append(task)
        task.row.update(cluster=cluster.name, dispatched_ms=self.now)
        self.landings.append((lands_ms, task, cluster))
        self.move_up()
        return True

    def link_wait_ms(self, cluster):
        return max(0.0, cluster.link_free_ms - (self.now + self.decision_ms)) if self.contention else 0.0

    def rank(self, task, cluster):
        """The gateway takes the lowest, and of equals the first declared."""
        if self.policy == "round-robin":
            return (self.clusters.index(cluster) - self.last_cluster - 1) % len(self.clusters)
        if self.policy == "least-queue":
            return cluster.length(), round(sum(node.utilization() for node in cluster.nodes) / len(cluster.nodes), 11)
        transfer_ms = cluster.latency_ms + cluster.sending_ms(task) + self.link_wait_ms(cluster)
        return transfer_ms + min(node.exec_ms(task) for node in cluster.holders(task))


def simulate(scenario, tasks, policy):
    """A row for each task, in order of arrival. A place or time that it never reached is None."""
    return Model(scenario, tasks, policy).run()
