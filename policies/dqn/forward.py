"""From weights and states to Q-values. It is written once: TensorFlow trains it, and NumPy acts with it.

A call into TensorFlow costs more than all the rest of a pick, and importing it takes longer than most studies.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .features import BACKLOG, CONTEXT, HEIGHT, LEFT, PAIR, SHORTLIST, TARGETS, TASKS, TOP, WIDTH
from .networks import Network

Tensor = Any
Layers = dict[str, Tensor]
MASKED = -1e9
LARGEST_INPUT = 3.0
PLACES = SHORTLIST + 1
_CELLS = np.append((TOP + np.arange(TASKS)[:, None]) * WIDTH + LEFT + np.arange(TARGETS), TOP * WIDTH + LEFT - 1)
"""Where each of the CNN's actions has its own cell."""
_IS_WAIT = np.eye(PLACES, dtype="f")[-1]


class Library(NamedTuple):
    """The operations that the two spell differently."""

    dot: Callable[..., Tensor]
    take: Callable[..., Tensor]
    reshape: Callable[..., Tensor]
    clip: Callable[..., Tensor]
    relu: Callable[..., Tensor]
    where: Callable[..., Tensor]
    max_along: Callable[..., Tensor]
    convolve_and_pool: Callable[..., Tensor]
    dropout: Callable[[Tensor, int], Tensor] = lambda layer, number: layer


@cache
def _windows(height: int, width: int) -> NDArray[np.intp]:
    """The 3 × 3 windows of a picture, grouped by their corner in the 2 × 2 pooling that follows."""
    windows = np.lib.stride_tricks.sliding_window_view(np.arange(height * width).reshape(height, width), (3, 3))
    rows, columns = (height - 2) // 2, (width - 2) // 2
    return windows[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2, 9).transpose(1, 3, 0, 2, 4).ravel()


def _convolve_and_pool(pictures: Tensor, kernel: Tensor) -> Tensor:
    count, height, width, channels = pictures.shape
    windows = pictures.reshape(count, -1, channels).take(_windows(height, width), 1).reshape(count, -1, 9 * channels)
    corners = windows @ kernel.reshape(9 * channels, -1)
    return corners.reshape(count, 4, (height - 2) // 2, (width - 2) // 2, -1).max(1)


# States stay on an axis of their own, so each gets its own products, and its company cannot change its values.
NUMPY = Library(
    np.matmul,
    lambda array, positions: array.take(positions, 1),
    np.ndarray.reshape,
    lambda array, low, high: np.minimum(np.maximum(array, low), high),
    lambda array: np.maximum(array, 0, out=array),
    np.where,
    np.maximum.reduce,
    _convolve_and_pool,
)


def q_values(network: Network, weights: Layers, states: Tensor, library: Library = NUMPY) -> Tensor:
    """Invalid actions get `MASKED`."""
    states = library.clip(states, -LARGEST_INPUT, LARGEST_INPUT)
    if network.kind == "cnn":
        values, valid = _cnn(weights, states, library)
    else:
        values, valid = _pairs(weights, states, library, fades=network.level == "gateway")
    return library.where(valid > 0, values, MASKED)


def estimates(network: Network, states: Tensor, library: Library) -> Tensor:
    """What each action would be worth if the estimated costs in the state were the whole truth."""
    if network.kind != "cnn":
        return _pair_estimates(library.clip(states, 0, LARGEST_INPUT))
    later_rows = np.append(np.arange(network.wait) // TARGETS, -0.2).astype("f")
    cells = library.clip(library.take(states, _CELLS), 1 / (1 + 3 * LARGEST_INPUT), 1)
    return (1 - 1 / cells) / 3 - 0.05 * later_rows


def _dense(weights: Layers, name: str, inputs: Tensor, library: Library) -> Tensor:
    return library.dot(inputs, weights[f"{name}.kernel"]) + weights[f"{name}.bias"]


def _cnn(weights: Layers, states: Tensor, library: Library) -> tuple[Tensor, Tensor]:
    count = states.shape[0]
    layer = library.reshape(states, (count, HEIGHT, WIDTH, 1))
    for number, name in enumerate(("conv1", "conv2")):
        # Pooling before the bias and the ReLU gives the same values, with a quarter of the work.
        pooled = library.convolve_and_pool(layer, weights[f"{name}.kernel"])
        layer = library.dropout(library.relu(pooled + weights[f"{name}.bias"]), number)
    layer = library.relu(_dense(weights, "dense", library.reshape(layer, (count, 1, -1)), library))
    return _dense(weights, "out", layer, library)[:, 0], library.take(states, _CELLS)


def _pair_estimates(states: Tensor) -> Tensor:
    """At equal cost, a task is better held than queued."""
    return 0.001 * _IS_WAIT - states[:, CONTEXT + 1 :: PAIR]


def _pairs(weights: Layers, states: Tensor, library: Library, fades: bool) -> tuple[Tensor, Tensor]:
    """The estimate, plus a value for the state and a correction for each pair, which both start from zero."""
    dot, relu = library.dot, library.relu
    pairs, valid = library.reshape(states[:, CONTEXT:], (-1, PLACES, PAIR)), states[:, CONTEXT::PAIR]
    context = _dense(weights, "context", states[:, None, :CONTEXT], library)
    layer = relu(dot(pairs, weights["pair.kernel"]) + _IS_WAIT[:, None] * weights["pair.bias"] + context)
    summary = relu(dot(library.max_along(pairs, 1)[:, None], weights["summary.kernel"]) + context)
    layer = relu(_dense(weights, "joint", layer, library) + summary)
    value, correction = _dense(weights, "out_value", summary, library), dot(layer, weights["out_correction.kernel"])
    if fades:
        # By 1 / (1 + the backlog). In a jam only throughput counts, which one task's reward does not show.
        backlog = states[:, BACKLOG, None, None]
        correction *= (1 - backlog) / (1 + 9 * backlog)
    return _pair_estimates(states) + (value + correction)[:, :, 0], valid
