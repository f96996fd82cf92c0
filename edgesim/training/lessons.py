"""What workers do in a round: one agent's lesson, or some of the validation runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from edgesim.catalog import resolve_policy
from edgesim.errors import RunError
from edgesim.learning.hooks import Episode, LearningPolicy, Lesson
from edgesim.learning.model import Model, Weights
from edgesim.metrics.run import deadline_miss_rate
from edgesim.metrics.tables import run_tables
from edgesim.randomness import stream
from edgesim.scenario.training import RewardWeights, Training
from edgesim.simulation.driver import Run, drive, failure
from edgesim.simulation.outcome import DONE, Outcome
from edgesim.simulation.policy import Policy
from edgesim.training.drawn import YARDSTICK
from edgesim.training.sites import Site


@dataclass(frozen=True, slots=True)
class Course:
    name: str
    policy: type[LearningPolicy]
    params: dict[str, Any]
    settings: Training


class Mark(NamedTuple):
    """Of one validation run."""

    delay_ms: float
    objective_ms: float
    """The mean delay, plus what the reward's weights make of missed deadlines, energy and cost."""
    reward: float


def teach(job: tuple[Course, Site, Model, range]) -> tuple[Weights, list[Episode]]:
    course, site, model, numbers = job
    episodes: list[Episode] = []
    label = f"training, {site.name}"

    def play(policies: Sequence[Policy]) -> list[Episode]:
        first = numbers.start + len(episodes)
        runs = [
            Run(
                site.simulation(number, course.settings.tasks),
                course.name,
                policy,
                policy,
                f"{label}, episode {number}",
            )
            for number, policy in enumerate(policies, first)
        ]
        played = [Episode(number, _mean_delay_ms(outcome)) for number, outcome in enumerate(drive(runs), first)]
        episodes.extend(played)
        return played

    rng = stream(site.seed, "learning", site.name, numbers.start)
    try:
        weights = course.policy.practise(
            Lesson(model, course.params, course.settings, numbers, rng, not site.ranges, play)
        )
        return {name: np.asarray(array, np.float32) for name, array in weights.items()}, episodes
    except RunError:
        raise
    except Exception as error:
        raise failure(error, course.name, label) from error


def examine(job: tuple[Course, Site, Model | None, range]) -> list[Mark]:
    """Without a model, the yardstick's marks."""
    course, site, model, numbers = job
    name = course.name if model else YARDSTICK
    try:
        policies = [
            course.policy.for_validation(model, course.params) if model else resolve_policy(name)() for _ in numbers
        ]
    except Exception as error:
        raise failure(error, name, "validation") from error
    runs = [
        Run(site.simulation(number, course.settings.validation_tasks), name, policy, policy, f"validation run {number}")
        for number, policy in zip(numbers, policies, strict=True)
    ]
    return [
        Mark(
            _mean_delay_ms(outcome),
            _objective_ms(outcome, course.settings.weights),
            policy.mean_reward() if isinstance(policy, LearningPolicy) else math.nan,
        )
        for outcome, policy in zip(drive(runs), policies, strict=True)
    ]


def _mean_delay_ms(outcome: Outcome) -> float:
    delay_ms = (outcome.finish_ms - outcome.tasks.arrival_ms)[outcome.status == DONE]
    return float(delay_ms.mean()) if len(delay_ms) else math.nan


def _objective_ms(outcome: Outcome, weights: RewardWeights) -> float:
    objective_ms, tasks = _mean_delay_ms(outcome), outcome.tasks
    if weights.missed_deadline:
        typical_ms = tasks.mcycles.mean() / max(node.speed_ghz for node in outcome.system.node_types.values())
        objective_ms += weights.missed_deadline * typical_ms * np.nan_to_num(deadline_miss_rate(outcome))
    if weights.energy or weights.cost:
        (run,) = run_tables(outcome, keep_tasks=False)["runs"].to_pylist()
        objective_ms += (weights.energy * (run["energy_j"] or 0) + weights.cost * (run["cost"] or 0)) / len(tasks)
    return float(objective_ms)
