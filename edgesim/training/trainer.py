"""`edgesim.train`: from a scenario and a policy to a model's folder."""

import json
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from edgesim.catalog import resolve_policy
from edgesim.errors import InputError, RunError
from edgesim.learning.hooks import LearningPolicy
from edgesim.learning.model import FORMAT, Model, Weights, pack_weights
from edgesim.randomness import stream
from edgesim.running.files import file_sha256, lock_folder
from edgesim.running.pickling import object_sha256
from edgesim.running.policy_files import code_files
from edgesim.running.versions import code_sha256, package_versions
from edgesim.running.workers import job_count, open_workers
from edgesim.scenario.loading import ScenarioSource, load_scenario, scenario_yaml
from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import plain
from edgesim.simulation.driver import failure
from edgesim.training.checkpoint import Checkpoint
from edgesim.training.federation import Federation
from edgesim.training.folder import TrainingFolder
from edgesim.training.lessons import Course
from edgesim.training.progress import training_progress
from edgesim.training.sites import Sites, sites_of

COLUMNS = {
    **dict.fromkeys(("round", "agent", "episode"), "Int64"),
    **dict.fromkeys(("reward", "mean_delay_ms", "loss", "mean_q", "epsilon"), "float64"),
    **dict.fromkeys(("validation_delay_ms", "validation_score", "validation_reward"), "float64"),
    "bytes_exchanged": "Int64",
}


@dataclass(frozen=True, slots=True)
class TrainingResult:
    model: Path
    """The folder to give as the policy's `model`."""
    policy: str
    best_round: int
    validation_delay_ms: float
    history: pd.DataFrame = field(repr=False)
    """`training.csv`."""


def train(
    scenario: ScenarioSource,
    policy: str | type[LearningPolicy],
    out: str | os.PathLike[str],
    *,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> TrainingResult:
    """Train `policy` as the scenario's `training:` says, or resume that, and write the model to the folder `out`."""
    loaded = load_scenario(scenario, overrides, [policy])
    course = _course(loaded)
    sites, first = sites_of(loaded, course.policy.federated), _first_weights(loaded, course)
    description = _description(loaded, course, sites, overrides or {})
    settings, path = course.settings, Path(out).expanduser().absolute()
    folder = TrainingFolder(path, _fingerprint(loaded, course, sites, first))
    try:
        with open_workers(min(job_count(jobs), len(sites.agents) + 1), scheduler) as workers, lock_folder(path):
            folder.prepare()
            federation = Federation(course, sites, description, workers)
            with training_progress(settings.rounds, federation.agents_per_round, progress) as bar:
                state = Checkpoint.load(folder.checkpoint) if folder.checkpoint.exists() else federation.start(first)
                bar.round_done(state)
                while state.round < settings.rounds:
                    federation.next_round(state, bar.lesson_done)
                    state.save(folder.checkpoint)
                    bar.round_done(state)
            best = state.validation(state.best_round)
            model = Model(state.best_weights, description | {"best_round": state.best_round})
            history = pd.DataFrame(state.history, columns=list(COLUMNS)).astype(COLUMNS)
            folder.publish(model, history, scenario_yaml(loaded), _manifest(loaded, course, sites, state))
    except OSError as error:
        raise RunError(f"Could not write in {path}: {error.strerror or error}. The same command resumes.") from error
    return TrainingResult(path, course.name, state.best_round, best["validation_delay_ms"], history)


def _course(scenario: Scenario) -> Course:
    (entry,), settings = scenario.policies, scenario.training
    policy = resolve_policy(entry.use) if entry.use else None
    if policy is None or not issubclass(policy, LearningPolicy):
        raise InputError(f"--policy: {entry.name} does not learn. Choose hdqn, hfl-dqn, pair-dqn or a LearningPolicy.")
    if settings.episodes < settings.rounds:
        raise InputError(
            f"{scenario.locate('training.rounds')}: {settings.rounds} rounds need at least as many episodes, "
            f"and training.episodes is {settings.episodes}."
        )
    return Course(entry.name, policy, {key: one for key, one in entry.params.items() if key != "model"}, settings)


def _first_weights(scenario: Scenario, course: Course) -> Weights:
    start = course.settings.start_from
    try:
        if start is None:
            return course.policy.initial_weights(stream(scenario.seed, "initial weights"))
        return course.policy.load(None if start == Path("shipped") else start).weights
    except InputError as error:
        raise InputError(f"{scenario.locate('training.start_from')}: {error}") from None
    except Exception as error:
        raise failure(error, course.name, "initial weights") from error


def _description(scenario: Scenario, course: Course, sites: Sites, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """For `model.json`. Models are passed around, so it names files without their folders."""

    def dumps(value: object) -> str:
        return json.dumps(value, default=lambda one: one.name if isinstance(one, Path) else str(one))

    source = scenario.file.name if scenario.file else scenario.name
    sets = [word for key, value in overrides.items() for word in ("--set", f"{key}={dumps(value)}")]
    return {
        "policy": course.name,
        "features": course.policy.features,
        "command": shlex.join(["edgesim", "train", source, "--policy", course.name, *sets, "--out", "DIR"]),
        "trained_on": {"scenario": scenario.name, "agents": len(sites.agents), "traces_sha256": sites.trace_sha256},
        "seed": scenario.seed,
        "settings": json.loads(dumps(course.settings.model_dump())),
    }


def _fingerprint(scenario: Scenario, course: Course, sites: Sites, first: Weights) -> str:
    """A checkpoint is used again only under the same one."""
    code = [file_sha256(file) for file in code_files(course.policy)]
    decisive = [plain([scenario, *sites.sources]), sites.trace_sha256, code, code_sha256(), package_versions()]
    return sha256(json.dumps(decisive, default=object_sha256).encode() + pack_weights(first)).hexdigest()[:32]


def _manifest(scenario: Scenario, course: Course, sites: Sites, state: Checkpoint) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "kind": "training",
        "name": scenario.name,
        "policy": course.name,
        "finished": datetime.now(UTC).isoformat(),
        "agents": len(sites.agents),
        "best_round": state.best_round,
        "versions": package_versions(),
        "timings": {"seconds": sum(state.seconds.values()), **state.seconds},
    }
