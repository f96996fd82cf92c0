"""Taking simulations to their end with policies."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import simpy

from edgesim.errors import InputError, RunError
from edgesim.randomness import stream
from edgesim.simulation.engine import Decisions, Simulation
from edgesim.simulation.outcome import Outcome
from edgesim.simulation.picks import PolicyFaultError
from edgesim.simulation.policy import Pick, Policy
from edgesim.simulation.views import Cluster, Gateway

TIMED_EVERY = 31
"""Timing every pick would cost as much as a simple policy. A prime does not fall in step with the two levels."""
OUR_FOLDERS = {Path(__file__).parent, Path(__file__).parent.with_name("environments"), Path(simpy.__file__).parent}


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    simulation: Simulation
    name: str
    """The policy's name in the scenario, which also names its random stream."""
    gateway_policy: Policy
    cluster_policy: Policy
    label: str = ""
    """Which run this is, for error messages."""


def picks_in_batches(policy: type[Policy]) -> bool:
    return policy.pick_batch.__func__ is not Policy.pick_batch.__func__  # type: ignore[attr-defined]


def picks_nodes(policy: Policy) -> bool:
    """Whether its pick in a cluster could be anything but the first option."""
    return getattr(policy.pick_node, "__func__", None) is not Policy.pick_node or picks_in_batches(type(policy))


def picker(policy: Policy, at_gateway: bool) -> Callable[[Any], Pick]:
    """The policy's pick at one level, for a run on its own."""
    if picks_in_batches(type(policy)):
        return lambda place: policy.pick_batch([(policy, place)])[0]
    return policy.pick_cluster if at_gateway else policy.pick_node


def attach(policy: Policy, simulation: Simulation, *stream_name: str) -> None:
    """Give a policy its generator and, if it wants them, the finished tasks."""
    policy.rng = stream(simulation.outcome.scenario.seed, simulation.replication, "policy", *stream_name)
    if type(policy).task_finished is not Policy.task_finished:
        simulation.on_finish(policy.task_finished)


def drive(runs: Sequence[Run]) -> list[Outcome]:
    """Simulate every run. Those whose policies pick in batches advance together."""
    rng_states = []
    for run in runs:
        attach(run.gateway_policy, run.simulation, run.name)
        if run.cluster_policy is not run.gateway_policy:
            attach(run.cluster_policy, run.simulation, run.name, "cluster")
        rng_states.append(_rng_states(run))
    if any(picks_in_batches(type(policy)) for run in runs for policy in (run.gateway_policy, run.cluster_policy)):
        _drive_together(runs)
    else:
        for run in runs:
            _drive_alone(run)
    for run, before in zip(runs, rng_states, strict=True):
        run.simulation.outcome.used_randomness |= _rng_states(run) != before
    return [run.simulation.outcome for run in runs]


def _rng_states(run: Run) -> list[Any]:
    generators = [policy.rng.bit_generator for policy in (run.gateway_policy, run.cluster_policy)]
    return [(generator.state, getattr(generator.seed_seq, "n_children_spawned", 0)) for generator in generators]


def _decisions(run: Run) -> Decisions:
    return run.simulation.decisions(ask_clusters=picks_nodes(run.cluster_policy))


def _drive_alone(run: Run) -> None:
    send = _decisions(run).send
    gateway, outcome = run.simulation.gateway, run.simulation.outcome
    pick_cluster, pick_node = run.gateway_policy.pick_cluster, run.cluster_policy.pick_node
    pick, timings = None, []
    try:
        for picks in count():
            try:
                place: Any = send(pick)
            except StopIteration:
                break
            if picks % TIMED_EVERY:
                pick = pick_cluster(place) if place is gateway else pick_node(place)
            else:
                started = perf_counter()
                pick = pick_cluster(place) if place is gateway else pick_node(place)
                timings.append(perf_counter() - started)
    except (Exception, SystemExit) as error:
        raise failure(error, run.name, run.label) from error
    outcome.picks, outcome.seconds_per_pick = picks, fmean(timings) if timings else None


def _drive_together(runs: Sequence[Run]) -> None:
    sends = {run: _decisions(run).send for run in runs}
    asks: dict[type[Policy], dict[Run, tuple[Policy, Gateway | Cluster]]] = {}

    def advance(run: Run, pick: Pick) -> None:
        try:
            place = sends[run](pick)
        except StopIteration:
            return
        except (Exception, SystemExit) as error:
            raise failure(error, run.name, run.label) from error
        run.simulation.outcome.picks += 1
        policy = run.gateway_policy if type(place) is Gateway else run.cluster_policy
        asks.setdefault(type(policy), {})[run] = policy, place

    for run in runs:
        advance(run, None)
    seconds = 0.0
    while asks:
        policy_class = next(iter(asks))
        batch = asks.pop(policy_class)
        started = perf_counter()
        answers = _answers(policy_class, batch)
        seconds += perf_counter() - started
        for run, _ in answers:
            del batch[run]
        if batch:
            asks[policy_class] = batch
        for run, pick in answers:
            advance(run, pick)
    total = sum(run.simulation.outcome.picks for run in runs)
    for run in runs:
        run.simulation.outcome.seconds_per_pick = seconds / total if total else None


def _answers(policy_class: type[Policy], batch: dict[Run, tuple[Policy, Gateway | Cluster]]) -> list[tuple[Run, Pick]]:
    try:
        picks = zip(batch, policy_class.pick_batch(list(batch.values())), strict=True)
        if answers := [answer for answer in picks if answer[1] is not NotImplemented]:
            return answers
        raise PolicyFaultError("put off every ask of a batch.")
    except (Exception, SystemExit) as error:
        first, *others = batch
        label = f"{first.label} or one of the {len(others)} runs batched with it" if others else first.label
        raise failure(error, first.name, label) from error


def failure(error: BaseException, policy: str, label: str) -> RunError | InputError:
    """The error for a run that a policy broke, showing the policy's own lines and not the engine's."""
    who = f"policy {policy} ({label})" if label else f"policy {policy}"
    if isinstance(error, PolicyFaultError):
        return RunError(f"{who} {error}")
    if isinstance(error, InputError):
        return InputError(f"{who}: {error}")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if OUR_FOLDERS.isdisjoint(Path(frame.filename).parents)] or frames
    lines = "".join(traceback.format_list(theirs[:12]))
    return RunError(f"{who} raised {type(error).__name__}: {error}\n{lines.rstrip()}")
