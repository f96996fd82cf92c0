"""The keys of a scenario. Each docstring is also the key's help in editors and in the reference."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt

from edgesim.scenario.amounts import Amount
from edgesim.scenario.section import Count, NonNegative, Positive, Section
from edgesim.scenario.training import Training


class NodeType(Section):
    speed_ghz: Positive
    cpu: NonNegative
    memory_gb: NonNegative = 0
    disk_gb: NonNegative = 0
    max_exec_ms: Positive | None = None
    idle_w: NonNegative | None = None
    busy_w: NonNegative | None = None
    price_per_cpu_hour: NonNegative | None = None
    mtbf_ms: Amount | None = None
    repair_ms: Amount | None = None


class ClusterGroup(Section):
    nodes: dict[str, NonNegativeInt]
    count: Count | None = None
    node_multiplier: Count = 1
    latency_ms: NonNegative | None = None
    bandwidth_mbps: Positive | None = None
    """Overrides the network's where given; an explicit null means no limit."""


class Network(Section):
    latency_ms: NonNegative = 0
    bandwidth_mbps: Positive | None = None
    contention: bool = False


class GatewaySettings(Section):
    decision_ms: NonNegative = 0
    dispatch: Literal["pipelined", "serial"] = "pipelined"


class Queues(Section):
    backlog: NonNegativeInt | None = 20
    global_: Count | None = Field(10, alias="global")
    cluster: Count | None = 5
    overflow: Literal["wait", "drop"] = "wait"


class Outage(Section):
    target: str
    at_ms: NonNegative
    for_ms: Positive


class TaskType(Section):
    share: NonNegative = 1
    mcycles: Amount
    cpu: Amount = 1
    memory_gb: Amount = 0
    disk_gb: Amount = 0
    input_kb: Amount = 0
    deadline_ms: Amount | None = None


class Phase(Section):
    for_ms: Positive
    rate_per_s: NonNegative


class Trace(Section):
    path: Path
    format: str = "csv"
    limit: Count | None = None
    reference_ghz: Positive = 1
    load: Positive | None = None
    columns: dict[str, str] = {}
    scale: dict[str, Positive] = {}


class Workload(Section):
    tasks: Count | None = None
    rate_per_s: Positive | list[Phase] | None = None
    types: dict[str, TaskType] | None = None
    trace: Trace | None = None
    warmup_tasks: NonNegativeInt = 0
    max_attempts: Count = 3


class PolicyChoice(Section):
    use: Any
    """An installed name, `file.py:Class`, `module:Class` or, from Python, a class."""
    params: dict[str, Any] = {}


class PolicyEntry(Section):
    """After loading, `name` is set, and either `use` or both `gateway` and `cluster`."""

    name: str
    use: Any = None
    params: dict[str, Any] = {}
    gateway: PolicyChoice | None = None
    cluster: PolicyChoice | None = None


class Output(Section):
    tasks: Literal["all", "first", "none"] = "all"


class Scenario(Section):
    version: Literal[1] = 1
    name: str = "scenario"
    seed: NonNegativeInt = 0
    replications: Count = 1
    node_types: dict[str, NodeType]
    clusters: dict[str, ClusterGroup]
    network: Network = Network()
    gateway: GatewaySettings = GatewaySettings()
    queues: Queues = Queues()
    outages: list[Outage] = []
    workload: Workload
    policies: list[PolicyEntry]
    sweep: dict[str, list[Any] | dict[str, dict[str, Any]]] = {}
    output: Output = Output()
    training: Training = Training()
