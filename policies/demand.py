"""What the tasks seen so far ask of each type of node, and so what its capacity is worth."""

from collections import Counter, defaultdict
from collections.abc import Callable

from edgesim import Gateway, Node, Task

Offer = tuple[float, float, float, int]
"""A task on a type of node: its cost in ms, its execution time, its mean share of the node, and the type's number."""

MEMORY = 1000
"""About how many tasks the figures look back over."""
MOST_CACHED = 8192


def watts_per_cpu(node: Node) -> float:
    """What holding one adds to the node's idle power."""
    return (node.busy_w - (node.idle_w or 0.0)) / node.cpu if node.busy_w and node.cpu else 0.0


class Demand:
    """Sending each task where it ends first lets small tasks take the few nodes that can hold large ones.

    So a task's cost on a node is its execution time × (1 + `price` × its share of the node × the type's scarcity).
    `toll` adds a cost per ms for each cpu held, such as for energy.
    """

    def __init__(self, gateway: Gateway, price: float, toll: Callable[[Node], float] = lambda node: 0.0) -> None:
        nodes = [node for cluster in gateway.clusters for node in cluster.nodes]
        self.types = list({node.type: node for node in nodes}.values())
        self.number_of = {node.type: number for number, node in enumerate(self.types)}
        self.scarcity = [1.0] * len(self.types)
        """Each type's `load`, as a share of the highest."""
        self.load = [0.0] * len(self.types)
        """How busy each type would be if every task were spread over all the nodes that could hold it."""
        self.unit_ms = 1.0
        """The mean of the tasks' shortest execution times. Other times are measured in it."""
        self.tolls = [toll(node) for node in self.types]
        self._price = price
        self._counts = list(Counter(node.type for node in nodes).values())
        self._holding: dict[int, list[tuple[int, float, float, float, float, float]]] = {}
        self._offers: dict[int, list[Offer]] = {}
        self._busy_ms: defaultdict[int, float] = defaultdict(float)
        self._exec_ms = self._seen = self._next_update = 0.0
        self._since_ms = self._latest_ms = gateway.now_ms

    def offers(self, task: Task) -> list[Offer]:
        """The types that could hold the task, cheapest first."""
        return self._offers.get(task.id) or self._meet(task)

    def forget(self, task: Task) -> None:
        self._offers.pop(task.id, None)

    def _meet(self, task: Task) -> list[Offer]:
        number, _, _, arrival_ms, mcycles, cpu, memory_gb, disk_gb, _, _, holders = task
        price, scarcity, tolls, counts = self._price, self.scarcity, self.tolls, self._counts
        offers, throughput = [], 0.0
        for kind, speed_ghz, per_cpu, per_memory, per_disk, per_resource in self._holding.get(holders) or self._find(
            task
        ):
            exec_ms = mcycles / speed_ghz
            of_cpu, of_memory, of_disk = cpu * per_cpu, memory_gb * per_memory, disk_gb * per_disk
            share = (of_cpu + of_memory + of_disk) * per_resource
            offers.append((exec_ms * (1 + price * share * scarcity[kind] + cpu * tolls[kind]), exec_ms, share, kind))
            most = of_cpu if of_cpu > of_memory else of_memory
            throughput += counts[kind] / ((most if most > of_disk else of_disk) * exec_ms or 1e-300)
        self._busy_ms[holders] += 1 / throughput
        self._exec_ms += offers[0][1]
        self._seen += 1
        if self._seen >= self._next_update:
            self._update(arrival_ms)
        offers.sort()
        self._offers[number] = offers
        return offers

    def _find(self, task: Task) -> list[tuple[int, float, float, float, float, float]]:
        """The types that could hold such a task, fastest first."""
        holding = self._holding[task.holders] = []
        for kind, node in sorted(enumerate(self.types), key=lambda pair: -pair[1].speed_ghz):
            if node.could_hold(task):
                per_cpu, per_memory, per_disk = (size and 1 / size for size in (node.cpu, node.memory_gb, node.disk_gb))
                resources = bool(per_cpu) + bool(per_memory) + bool(per_disk)
                holding.append((kind, node.speed_ghz, per_cpu, per_memory, per_disk, 1 / max(resources, 1)))
        return holding

    def _update(self, arrival_ms: float) -> None:
        busy_ms = [0.0] * len(self.types)
        for holders, spread_ms in self._busy_ms.items():
            for kind, *_ in self._holding[holders]:
                busy_ms[kind] += spread_ms
        self.unit_ms = self._exec_ms / self._seen or 1.0
        self._latest_ms = max(self._latest_ms, arrival_ms)
        span_ms, busiest_ms = self._latest_ms - self._since_ms + self.unit_ms, max(busy_ms) or 1.0
        self.scarcity[:] = [one / busiest_ms for one in busy_ms]
        self.load[:] = [one / span_ms for one in busy_ms]
        if self._seen > MEMORY:  # halve the weight of the past
            self._busy_ms.update({holders: spread_ms / 2 for holders, spread_ms in self._busy_ms.items()})
            self._exec_ms, self._seen = self._exec_ms / 2, self._seen / 2
            self._since_ms = (self._since_ms + self._latest_ms) / 2
        if len(self._offers) > MOST_CACHED:
            self._offers = dict(list(self._offers.items())[MOST_CACHED // 2 :])
        self._next_update = self._seen + min(self._seen / 4, 32)
