"""The two networks: their weights' names and shapes, and what their outputs stand for."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgesim import Model

from . import features
from .features import CONTEXT, HEIGHT, PAIR, SHORTLIST, TARGETS, TASKS, WIDTH
from .outlook import Outlook, Row

Vector = NDArray[np.float32]
HIDDEN = 48
UNTRIED = -1.0
"""Where the CNN's outputs start, so that one that was never trained is not the highest."""


@dataclass(frozen=True, eq=False)
class Network:
    """Output `row * targets + k` is a task's k-th cheapest option, and the last one is to wait."""

    kind: str
    level: str
    encode: Callable[[Outlook, list[Row]], bytes]
    inputs: int
    tasks: int
    targets: int
    shapes: dict[str, tuple[int, ...]]

    @property
    def wait(self) -> int:
        return self.tasks * self.targets

    def initial_weights(self, rng: np.random.Generator) -> dict[str, Vector]:
        weights = {}
        for name, shape in self.shapes.items():
            spread = 0 if name.endswith("bias") or name.startswith("out") else math.sqrt(2 / math.prod(shape[:-1]))
            weights[name] = rng.normal(0, spread, shape).astype(np.float32)
        if self.kind == "cnn":
            weights["out.bias"] += UNTRIED
        return {f"{self.level}.{name}": array for name, array in weights.items()}

    def vector(self, model: Model) -> Vector:
        """Its weights end to end, which is how they are used and trained."""
        return np.concatenate([model.weights[f"{self.level}.{name}"].ravel() for name in self.shapes], dtype="f")

    def layers(self, vector: Vector) -> dict[str, Vector]:
        parts = np.split(vector, np.cumsum([math.prod(shape) for shape in self.shapes.values()])[:-1])
        return {name: part.reshape(shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}

    def named(self, vector: Vector) -> dict[str, Vector]:
        """As a model stores them."""
        return {f"{self.level}.{name}": array for name, array in self.layers(vector).items()}


def _layers(**kernels: tuple[int, ...]) -> dict[str, tuple[int, ...]]:
    return {
        f"{name}.{part}": shape
        for name, kernel in kernels.items()
        for part, shape in (("kernel", kernel), ("bias", kernel[-1:]))
    }


def cnn(level: str) -> Network:
    """The paper's Table 2."""
    height, width = (((side - 2) // 2 - 2) // 2 for side in (HEIGHT, WIDTH))
    shapes = _layers(
        conv1=(3, 3, 1, 16),
        conv2=(3, 3, 16, 32),
        dense=(height * width * 32, 256),
        out=(256, TASKS * TARGETS + 1),
    )
    return Network("cnn", level, features.matrix, HEIGHT * WIDTH, TASKS, TARGETS, shapes)


def pair_network(level: str) -> Network:
    """Scores each of one task's places from that pair's features and a summary of the rest."""
    shapes = _layers(context=(CONTEXT, HIDDEN), pair=(PAIR, HIDDEN), joint=(HIDDEN, HIDDEN), out_value=(HIDDEN, 1)) | {
        "summary.kernel": (PAIR, HIDDEN),
        "out_correction.kernel": (HIDDEN, 1),
    }
    return Network("pairs", level, features.pairs, CONTEXT + (SHORTLIST + 1) * PAIR, 1, SHORTLIST, shapes)
