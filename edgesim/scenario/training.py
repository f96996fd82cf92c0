"""The `training:` section."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, Discriminator, Field, Tag

from edgesim.scenario.section import A_NUMBER, ANY_CASE, Count, NonNegative, Positive, Section

Ends = TypeVar("Ends", bound=tuple[float, float])


def _in_order(ends: Ends) -> Ends:
    if ends[0] > ends[1]:
        raise ValueError(f"found [{ends[0]:g}, {ends[1]:g}], expected the lower end first.")
    return ends


Share = Annotated[float, Field(ge=0, le=1), A_NUMBER]
Sizes = Annotated[tuple[Annotated[Count, Field(le=256)], Annotated[Count, Field(le=256)]], AfterValidator(_in_order)]
Load = Annotated[Positive, Field(le=100)]
Files = Annotated[list[Path], Field(min_length=1, max_length=1024)]


class Drawn(Section):
    """Random systems and workloads, from the ranges of the paper's Table 1 unless narrowed here."""

    clusters: Sizes = (2, 16)
    """The fewest and the most clusters."""
    nodes: Sizes = (2, 16)
    """The fewest and the most nodes in a cluster."""
    load: Annotated[tuple[Load, Load], AfterValidator(_in_order)] = (0.6, 1.1)
    """The range of the arrival rate, as a share of the most that `least-queue` can carry there."""
    extras: Share = 0.2
    """The chance, for each, of deadlines, shared links, failures and a gateway that takes time to decide."""
    fresh: bool = True
    """Whether an agent gets a new system for every episode, or keeps one."""


Environments = Annotated[
    Annotated[Files, Tag("<files>")] | Annotated[Drawn, Tag("<drawn>")],
    Discriminator(lambda given: "<drawn>" if isinstance(given, dict | Drawn) else "<files>"),
]


class RewardWeights(Section):
    running: NonNegative = 1
    """The paper's α, on execution time."""
    cluster_queue: NonNegative = 1
    """β, on time in a cluster's queue."""
    global_queue: NonNegative = 1
    """γ, on time in the global queue."""
    backlog: NonNegative = 1
    """δ, on time in the backlog and at the source."""
    transfer: NonNegative = 1
    """ζ, on decision and transfer time."""
    missed_deadline: NonNegative = 0
    """What a missed deadline costs, in typical execution times."""
    energy: NonNegative = 0
    """What a joule above idle costs, in ms of delay."""
    cost: NonNegative = 0
    """What a unit of money costs, in ms of delay."""
    scarcity: NonNegative = 3
    """Shaping: the price on nodes that large tasks need, as in `earliest-finish`."""
    hindrance: NonNegative = 1.5
    """Shaping: on the delay that a task causes to others by holding a node or a place in a queue."""


class Training(Section):
    environments: Environments | None = None
    """Scenario files, an agent for each, or the ranges to draw systems from. By default, variations of this one."""
    validation: Environments | None = None
    """Where the best round is chosen. By default, the same environments on other seeds."""
    agents: Annotated[Count, Field(le=1024)] | None = None
    """How many train side by side. By default 4, or one for each file. One agent meets every file in turn."""
    variation: Annotated[Share, Field(lt=1)] = 0.2
    """How far the speeds, latencies and task shares of this scenario differ for agents after the first."""
    episodes: Annotated[Count, Field(le=1_000_000)] = 96
    """For each agent, over all rounds."""
    tasks: Annotated[Count, Field(le=1_000_000)] = 500
    """In an episode."""
    rounds: Annotated[Count, Field(le=10_000)] = 6
    """After each, the agents' weights are merged, validated and saved."""
    aggregation: Annotated[Literal["fedavg", "fedprox"], ANY_CASE] = "fedavg"
    """`fedprox` also holds each agent's weights near the merged ones."""
    proximal: NonNegative = 0.01
    """FedProx's μ."""
    participation: Annotated[Share, Field(gt=0)] = 1
    """The share of agents, drawn anew, that train in a round."""
    start_from: Path | None = None
    """A model to fine-tune: its folder, or `shipped`."""
    reward: Annotated[Literal["delay", "paper"], ANY_CASE] = "delay"
    """`delay` charges each pick with its own task's time; `paper` is Eq. 9 as printed."""
    weights: RewardWeights = RewardWeights()
    """The reward's weights."""
    learning_rate: Positive = 0.001
    """Adam's, at the start. It falls to a tenth by the end."""
    batch_size: Annotated[Count, Field(le=4096)] = 32
    """Transitions in an update."""
    picks_per_update: Count = 16
    """How many new transitions lead to one update."""
    replay_size: Count = 50_000
    """The most transitions that a network's buffer keeps. They never leave their agent or their round."""
    discount: Annotated[Share, Field(lt=1)] = 0.1
    """On the value of the next pick."""
    guidance: NonNegative = 0.05
    """How strongly the actions not taken are drawn to their estimated costs. 0 turns that off."""
    target_sync: Count = 32
    """Updates between copies to the target network."""
    epsilon: Share = 0.99
    """The first chance of a random action. It falls to `final_epsilon` over the first quarter of the episodes."""
    final_epsilon: Share = 0.1
    """The chance of a random action from then on."""
    pretraining: Annotated[Share, Field(lt=1)] = 0.1
    """The share of episodes in which `hdqn` and `hfl-dqn` train only the node agent."""
    validation_runs: Annotated[Count, Field(le=10_000)] = 24
    """Runs after each round, spread over the validation environments."""
    validation_tasks: Annotated[Count, Field(le=1_000_000)] = 1000
    """In each of those."""
