"""What a policy provides so that `edgesim train` can train it, alone or federated."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from edgesim.errors import InputError
from edgesim.learning.model import Model, Weights, load_model
from edgesim.scenario.training import Training
from edgesim.simulation.policy import Policy

ModelSource = str | os.PathLike[str] | Model | None


@dataclass(slots=True)
class Episode:
    """A row of `training.csv`. Fill in what the learner knows."""

    number: int
    mean_delay_ms: float
    reward: float = math.nan
    loss: float = math.nan
    mean_q: float = math.nan
    epsilon: float = math.nan


@dataclass(frozen=True, slots=True)
class Lesson:
    """One agent's part of one round."""

    model: Model
    """The merged weights to start from."""
    params: dict[str, Any]
    """The policy's `params` in the scenario."""
    settings: Training
    episodes: range
    """The numbers of this round's episodes, out of `settings.episodes`."""
    rng: np.random.Generator
    same_system: bool
    """False where every episode is on a new system."""
    play: Callable[[Sequence[Policy]], list[Episode]] = field(repr=False)
    """Runs the next episodes side by side, one for each policy object."""


class LearningPolicy(Policy):
    """Define `initial_weights` and `practise`. `self.model.weights` are the weights to act with."""

    federated: ClassVar[bool] = True
    """If false, it trains as one agent whatever `training.agents` says."""
    features: ClassVar[str] = "1"
    """Change it when the meaning of the inputs changes, and older models are refused."""
    shipped_model: ClassVar[Path | None] = None
    """Used where `model` is not given."""

    def __init__(self, model: ModelSource = None) -> None:
        self.model = self.load(model)

    @classmethod
    def initial_weights(cls, rng: np.random.Generator) -> Weights:
        """Named arrays, untrained."""
        raise NotImplementedError(f"{cls.__name__} must define initial_weights")

    @classmethod
    def practise(cls, lesson: Lesson) -> Weights:
        """Play the lesson's episodes, and return the weights learned from them."""
        raise NotImplementedError(f"{cls.__name__} must define practise")

    @classmethod
    def for_validation(cls, model: Model, params: dict[str, Any]) -> Self:
        return cls(model=model, **params)

    def mean_reward(self) -> float:
        """After a validation run, the mean reward of its picks."""
        return math.nan

    @classmethod
    def input_files(cls, params: dict[str, Any]) -> Sequence[Path]:
        return [cls.shipped_model] if cls.shipped_model and params.get("model") is None else []

    @classmethod
    def load(cls, source: ModelSource) -> Model:
        """The model, once it is known to suit this policy."""
        if isinstance(source, Model):
            return source
        source = cls.shipped_model if source is None else source
        if source is None:
            raise InputError(f"{cls.__name__} needs the parameter model: a folder that `edgesim train` wrote.")
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"model: found {source!r}, expected a folder that `edgesim train` wrote.")
        model = load_model(Path(source))
        made_for, features = model.description.get("policy"), model.description.get("features")
        if _shapes(model.weights) != cls._shapes() or features != cls.features:
            raise InputError(
                f"{source}: this is a model of {made_for} (features {features}), which does not suit {cls.__name__} "
                f"(features {cls.features}). Use it with the policy that it was trained for, or train again."
            )
        return model

    @classmethod
    def _shapes(cls) -> dict[str, tuple[int, ...]]:
        if cls not in _SHAPES:
            _SHAPES[cls] = _shapes(cls.initial_weights(np.random.default_rng(0)))
        return _SHAPES[cls]


_SHAPES: dict[type[LearningPolicy], dict[str, tuple[int, ...]]] = {}


def _shapes(weights: Weights) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in weights.items()}
