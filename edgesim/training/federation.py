"""The paper's Algorithm 2: agents train apart, and their weights are averaged after each round."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np

from edgesim.errors import InputError, RunError
from edgesim.learning.model import Model, Weights, are_finite
from edgesim.randomness import stream
from edgesim.running.workers import Workers
from edgesim.training.checkpoint import Checkpoint
from edgesim.training.lessons import Course, Mark, examine, teach
from edgesim.training.sites import Sites

RUNS_AT_ONCE = 16
DIVERGED_LOSS = 1e6


def average(updates: Sequence[Weights], shares: Sequence[float]) -> Weights:
    """FedAvg."""
    return {name: np.average([one[name] for one in updates], 0, shares).astype(np.float32) for name in updates[0]}


class Federation:
    def __init__(self, course: Course, sites: Sites, description: dict[str, Any], workers: Workers) -> None:
        self._settings, self._description, self._workers = course.settings, description, workers
        self._seed = sites.validation.seed
        self._course = workers.share(course)
        self._agents = [workers.share(site) for site in sites.agents]
        self._validation = workers.share(sites.validation)
        self._yardstick: list[Mark] = []

    @property
    def agents_per_round(self) -> int:
        return max(round(self._settings.participation * len(self._agents)), 1)

    def start(self, weights: Weights) -> Checkpoint:
        """Round 0 is the model before any training, and is kept if no round beats it."""
        state = Checkpoint(0, weights, 0, weights)
        self._validate(state, exchanged=0)
        return state

    def next_round(self, state: Checkpoint, on_lesson: Callable[[], None]) -> None:
        settings, started = self._settings, perf_counter()
        episodes = range(*(settings.episodes * done // settings.rounds for done in (state.round, state.round + 1)))
        state.round += 1
        rng = stream(self._seed, "participation", state.round)
        agents = sorted(rng.choice(len(self._agents), self.agents_per_round, replace=False).tolist())
        model, lessons = Model(state.weights, self._description), {}
        jobs = [(self._course, self._agents[agent], model, episodes) for agent in agents]
        for position, lesson in self._workers.map_unordered(teach, jobs):
            lessons[agents[position]] = lesson
            on_lesson()
        state.seconds["learning"] += perf_counter() - started

        started = perf_counter()
        for agent in agents:
            weights, played = lessons[agent]
            _check(weights, state, agent, [episode.loss for episode in played])
            for episode in map(asdict, played):
                state.history.append(
                    {"round": state.round, "agent": agent, "episode": episode.pop("number"), **episode}
                )
        state.weights = average(
            [lessons[agent][0] for agent in agents], [len(lessons[agent][1]) or 1 for agent in agents]
        )
        state.seconds["merging"] += perf_counter() - started
        down_and_up = 2 * len(agents) if len(self._agents) > 1 else 0
        self._validate(state, down_and_up * sum(array.nbytes for array in state.weights.values()))

    def _validate(self, state: Checkpoint, exchanged: int) -> None:
        started = perf_counter()
        self._yardstick = self._yardstick or self._marks(None)
        marks = self._marks(Model(state.weights, self._description))
        pairs = [(mark, par) for mark, par in zip(marks, self._yardstick, strict=True) if par.objective_ms > 0]
        if not pairs:
            raise InputError("training: no validation task finishes with any delay. Check it with `edgesim validate`.")
        row = {
            "round": state.round,
            "validation_delay_ms": fmean(mark.delay_ms for mark, _ in pairs),
            "validation_score": fmean(mark.objective_ms / par.objective_ms for mark, par in pairs),
            "validation_reward": fmean(mark.reward for mark, _ in pairs),
            "bytes_exchanged": exchanged,
        }
        state.history.append(row)
        best = state.validation(state.best_round)["validation_score"]
        if row["validation_score"] < best or math.isnan(best):
            state.best_round, state.best_weights = state.round, state.weights
        state.seconds["validation"] += perf_counter() - started

    def _marks(self, model: Model | None) -> list[Mark]:
        runs = range(self._settings.validation_runs)
        jobs = [(self._course, self._validation, model, runs[first:][:RUNS_AT_ONCE]) for first in runs[::RUNS_AT_ONCE]]
        return [mark for _, marks in sorted(self._workers.map_unordered(examine, jobs)) for mark in marks]


def _check(weights: Weights, state: Checkpoint, agent: int, losses: list[float]) -> None:
    if {name: one.shape for name, one in weights.items()} != {name: one.shape for name, one in state.weights.items()}:
        raise RunError(f"Agent {agent} returned weights with other names or shapes than it was given.")
    if not are_finite(weights) or any(loss > DIVERGED_LOSS for loss in losses):
        raise RunError(
            f"Training diverged in round {state.round}, at agent {agent}, and no model was written. "
            "Lower training.learning_rate."
        )
