"""The keys of a scenario. Each docstring is also the key's help in editors and in the reference."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, PrivateAttr, Tag, ValidationError

from edgesim.scenario import limits
from edgesim.scenario.amounts import Amount
from edgesim.scenario.places import Origin, ScenarioError
from edgesim.scenario.policy_names import full_choice, full_entry
from edgesim.scenario.section import A_NUMBER, ANY_CASE, Count, Name, NonNegative, Positive, Section, Text, Whole, plain
from edgesim.scenario.training import Training

TaskCount = Annotated[int, Field(ge=1, le=limits.TASKS), A_NUMBER]
TraceFormat = Literal["csv", "swf", "alibaba-2018", "alibaba-2023", "google-2011", "azure-functions-2021"]
NumberColumn = Literal["arrival_ms", "mcycles", "cpu", "memory_gb", "disk_gb", "input_kb", "deadline_ms"]
NOT_EMPTY = Field(min_length=1)


class NodeType(Section):
    speed_ghz: Positive
    """A task of N Mcycles runs for N / `speed_ghz` ms."""
    cpu: Positive
    """Cores. Tasks run side by side while their needs fit."""
    memory_gb: NonNegative = 0
    """Memory."""
    disk_gb: NonNegative = 0
    """Disk."""
    max_exec_ms: Positive | None = None
    """The longest execution that the node accepts; null for any."""
    idle_w: NonNegative | None = None
    """Power when no cpu is in use. Either this or `busy_w` turns on `energy_j`."""
    busy_w: NonNegative | None = None
    """Power when all cpu is in use. In between, power is linear."""
    price_per_cpu_hour: NonNegative | None = None
    """Charged for cpu × execution time, as `cost`."""
    mtbf_ms: Amount | None = None
    """How long the node stays up before it fails. Needs `repair_ms`."""
    repair_ms: Amount | None = None
    """How long it then stays down."""


class ClusterGroup(Section):
    nodes: Annotated[dict[str, Whole], NOT_EMPTY]
    """How many nodes of each type. They are named `cluster/type-0`, `cluster/type-1` and so on."""
    count: Count | None = None
    """Makes this many copies of the cluster, named `cluster-0`, `cluster-1` and so on."""
    node_multiplier: Count = 1
    """Multiplies every number under `nodes`, for sweeps."""
    latency_ms: NonNegative | None = None
    """Overrides the network's where given."""
    bandwidth_mbps: Positive | None = None
    """Overrides the network's where given; an explicit null means no limit."""

    @property
    def has_own_bandwidth(self) -> bool:
        return "bandwidth_mbps" in self.model_fields_set

    def settings(self, defaults: bool) -> dict[str, Any]:
        return super().settings(defaults) | ({"bandwidth_mbps": self.bandwidth_mbps} if self.has_own_bandwidth else {})


class Network(Section):
    latency_ms: NonNegative = 0
    """From the gateway to each cluster that sets none of its own."""
    bandwidth_mbps: Positive | None = None
    """Of each such link; null for no limit. Sending takes `input_kb` × 8 / `bandwidth_mbps` ms."""
    contention: bool = False
    """Whether a link carries one task's bytes at a time."""


class GatewaySettings(Section):
    decision_ms: NonNegative = 0
    """The time that each pick takes."""
    dispatch: Annotated[Literal["pipelined", "serial"], ANY_CASE] = "pipelined"
    """Whether the next pick follows the decision at once, or waits until the task has landed."""


class Queues(Section):
    backlog: Whole | None = 20
    """Tasks that can wait for the global queue; null for no limit."""
    global_: Count | None = Field(default=10, alias="global")
    """Tasks that the gateway can choose from; null for no limit."""
    cluster: Count | None = 5
    """Tasks in, or on their way to, each cluster's queue; null for no limit."""
    overflow: Annotated[Literal["wait", "drop"], ANY_CASE] = "wait"
    """What a task does when the backlog is full: wait at the source, or end as `dropped`."""


class Outage(Section):
    target: str
    """A node such as `edge/large-0`, or a whole cluster."""
    at_ms: NonNegative
    """When it goes down."""
    for_ms: Positive
    """How long it stays down."""


class TaskType(Section):
    share: NonNegative = 1
    """How common the type is: a weight, relative to the other types'."""
    mcycles: Amount
    """Work, in millions of cycles."""
    cpu: Amount = 1
    """Cores held while it runs."""
    memory_gb: Amount = 0
    """Memory held while it runs."""
    disk_gb: Amount = 0
    """Disk held while it runs."""
    input_kb: Amount = 0
    """What is sent to the cluster, in units of 1,000 bytes."""
    deadline_ms: Amount | None = None
    """Counted from arrival. A late task still runs."""


class Phase(Section):
    for_ms: Positive
    """How long the phase lasts."""
    rate_per_s: NonNegative
    """Arrivals a second meanwhile."""


Rate = Annotated[
    Annotated[Positive, Tag("<number>")] | Annotated[list[Phase], NOT_EMPTY, Tag("<phases>")],
    Discriminator(lambda given: "<phases>" if isinstance(given, list) else "<number>"),
]


class Trace(Section):
    path: Path
    """The file, plain or gzipped, relative to the scenario."""
    format: Annotated[TraceFormat, ANY_CASE] = "csv"
    """Your own CSV, or a public trace as published."""
    limit: TaskCount | None = None
    """Keeps the earliest N usable tasks. Replication k gets the k-th such slice."""
    reference_ghz: Positive = 1
    """The speed at which a public trace's durations were recorded: `mcycles` is ms × this."""
    load: Positive | None = None
    """Stretches the gaps between arrivals until `offered_load` is this."""
    columns: dict[Literal["task", "type", NumberColumn], str] = {}
    """For `csv`: your header for each column that you named differently."""
    scale: dict[NumberColumn, Positive] = {}
    """A factor for each column that is in another unit, such as `{arrival_ms: 1000}` for seconds."""
    decimal: Literal[".", ","] | None = None
    """For `csv`: the decimal mark, where the file leaves it open, as `1,234` does."""
    date_format: str | None = None
    """For `csv`: how arrivals are written, such as `"%d/%m/%Y %H:%M:%S"`, where the file leaves it open."""


class Workload(Section):
    tasks: TaskCount | None = None
    """How many tasks arrive in each run."""
    rate_per_s: Rate | None = None
    """Poisson arrivals a second, or a list of phases that repeats."""
    types: Annotated[dict[Name, TaskType], NOT_EMPTY] | None = None
    """The kinds of task, by name."""
    trace: Trace | None = None
    """Replays a file, in place of `tasks`, `rate_per_s` and `types`."""
    warmup_tasks: Whole = 0
    """The first arrivals, which delay figures leave out."""
    max_attempts: Count = 3
    """After this many starts, a task that a failure cuts short ends as `failed`."""


class PolicyChoice(Section):
    use: Any
    """An installed name, `file.py:Class`, `module:Class` or, from Python, a class."""
    params: dict[str, Any] = {}
    """The arguments of its constructor."""


class PolicyEntry(Section):
    """One row of the results. After loading it has a `name`, and either `use` or both `gateway` and `cluster`."""

    name: Name
    """Its name in the results. By default, the installed name or the class's."""
    use: Any = None
    """An installed name, `file.py:Class`, `module:Class` or, from Python, a class."""
    params: dict[str, Any] = {}
    """The arguments of its constructor."""
    gateway: Annotated[PolicyChoice, BeforeValidator(full_choice)] | None = None
    """In place of `use`: the policy that picks clusters."""
    cluster: Annotated[PolicyChoice, BeforeValidator(full_choice)] | None = None
    """With `gateway`: the policy that picks nodes."""


class Output(Section):
    tasks: Annotated[Literal["all", "first", "none"], ANY_CASE] = "all"
    """Whose rows go into `tasks.csv`: every run's, those of replication 0, or none."""


class Scenario(Section):
    """A system, a workload and the policies to compare on them. It takes the keys of a scenario file."""

    version: Literal[1] = 1
    """The version of this file format."""
    name: Text = "scenario"
    """Names the report and the default output folder. In a file, it defaults to the file's stem."""
    seed: Annotated[int, Field(ge=0, lt=2**128), A_NUMBER] = 0
    """The same seed gives the same results."""
    replications: Count = 1
    """How often everything is run. Each replication has its own tasks, which every policy meets."""
    node_types: Annotated[dict[Name, NodeType], NOT_EMPTY]
    """The kinds of machine, by name."""
    clusters: Annotated[dict[Name, ClusterGroup], NOT_EMPTY]
    """The groups of nodes that the gateway sends tasks to, by name."""
    network: Network = Network()
    """The links from the gateway to the clusters."""
    gateway: GatewaySettings = GatewaySettings()
    """Where tasks arrive and are given a cluster."""
    queues: Queues = Queues()
    """How many tasks can wait where."""
    outages: list[Outage] = []
    """Failures on a schedule."""
    workload: Workload
    """The tasks: Poisson arrivals, or a trace."""
    policies: Annotated[list[Annotated[PolicyEntry, BeforeValidator(full_entry)]], NOT_EMPTY]
    """The policies to compare, each a name or a mapping. The first is the default baseline."""
    sweep: dict[str, Any] = {}
    """Runs every combination of its entries: a dotted key with a list of values, or a label with named cases."""
    output: Output = Output()
    """What is written."""
    training: Training = Training()
    """Settings for `edgesim train`."""

    _origin: Origin = PrivateAttr(default_factory=Origin)

    # The methods import what they call, because that in turn is built on this class.

    def __init__(self, /, **keys: Any) -> None:
        from edgesim.scenario.checks import conflicts
        from edgesim.scenario.mistakes import explain

        problems, keys = [], plain(keys)
        try:
            super().__init__(**keys)
        except ValidationError as error:
            problems = explain(error, keys)
        if problems := problems + conflicts(keys, None if problems else self):
            raise ScenarioError(problems, Origin())

    @classmethod
    def load(cls, source: "str | PathLike[str]") -> "Scenario":
        """From a file, or by a bundled scenario's name."""
        from edgesim.scenario.loading import load_scenario

        return load_scenario(source)

    def with_values(self, values: Mapping[str, Any]) -> "Scenario":
        """A checked copy with these dotted keys set, as by `--set`."""
        from edgesim.scenario.loading import load_scenario

        return load_scenario(self, values)

    def to_yaml(self) -> str:
        """The text of a file that gives this scenario, with the defaults filled in."""
        from edgesim.scenario.writing import scenario_yaml

        return scenario_yaml(self)

    def locate(self, key: str) -> str:
        """`file:line: key`, to begin a message about a dotted key."""
        return self._origin.locate(key)

    @property
    def file(self) -> Path | None:
        """The file that it was loaded from, if any."""
        return self._origin.file

    @property
    def folder_name(self) -> str:
        """`name` as one folder, which is inside its parent on every system."""
        return re.sub(r'[/\\<>:"|?*]|^[.\s]|[.\s]$', "_", self.name).encode()[:200].decode(errors="ignore")
