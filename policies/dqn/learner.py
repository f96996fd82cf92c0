"""One network at work, and in training: its replay buffer, its target network and its optimiser."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from edgesim import Model, Training

from .forward import q_values
from .networks import Network, Vector

UPDATES_AT_ONCE = 8
"""A call into TensorFlow costs about as much as an update."""


class Transition(NamedTuple):
    state: bytes
    action: int
    reward: float
    next_state: bytes


class Actor:
    def __init__(self, network: Network, vector: Vector) -> None:
        self.network, self.epsilon = network, 0.0
        self._layers = network.layers(vector)

    def best_actions(self, states: list[bytes]) -> list[int]:
        batch = np.frombuffer(b"".join(states), "f").reshape(len(states), -1)
        return q_values(self.network, self._layers, batch).argmax(1).tolist()  # type: ignore[no-any-return]


@lru_cache(maxsize=16)
def frozen(network: Network, model: Model) -> Actor:
    """Runs that share an actor share its batches."""
    return Actor(network, network.vector(model))


class Learner(Actor):
    def __init__(self, network: Network, vector: Vector, settings: Training, rng: np.random.Generator) -> None:
        super().__init__(network, vector)
        self.learning_rate = settings.learning_rate
        self.transitions = 0
        self.figures: list[Vector] = []
        """The loss and mean Q-value of recent updates."""
        self._settings, self._rng = settings, rng
        self._replay: list[Transition] = []
        self.vector = self._target = self._anchor = vector
        self._adam = [vector * 0, vector * 0, np.zeros((), "f")]
        self._updates = 0
        self._average = vector.copy()

    def remember(self, transition: Transition) -> None:
        if len(self._replay) < self._settings.replay_size:
            self._replay.append(transition)
        else:
            self._replay[self.transitions % len(self._replay)] = transition
        self.transitions += 1

    def learn(self) -> None:
        """Make the updates that the transitions so far have earned."""
        from .updates import trainer

        settings = self._settings
        count = min(UPDATES_AT_ONCE, settings.target_sync)
        proximal = settings.proximal if settings.aggregation == "fedprox" else 0.0
        numbers = [
            np.array(number, "f") for number in (self.learning_rate, settings.discount, proximal, settings.guidance)
        ]
        while (self._updates + count) * settings.picks_per_update <= self.transitions:
            train = trainer(self.network, settings.discount > 0)
            state, fixed = (self.vector, *self._adam), (self._target, self._anchor, *numbers)
            (vector, *self._adam), figures = train(state, self._sample(count), fixed)
            self.vector = vector.numpy()
            self.figures.append(figures.numpy())
            self._updates += count
            if self._updates % settings.target_sync < count:
                self._target = self.vector
            # Weighted towards the later ones, which know more.
            self._average += (self.vector - self._average) * np.float32(3 / (self._updates / count + 2))
        self._layers = self.network.layers(self.vector)

    def _sample(self, count: int) -> tuple[Any, ...]:
        shape = count, self._settings.batch_size
        drawn = map(self._replay.__getitem__, self._rng.integers(len(self._replay), size=count * shape[1]).tolist())
        states, actions, rewards, next_states = zip(*drawn, strict=True)
        return (
            np.frombuffer(b"".join(states), "f").reshape(*shape, -1),
            np.array(actions, np.int32).reshape(shape),
            np.array(rewards, "f").reshape(shape),
            np.frombuffer(b"".join(next_states), "f").reshape(*shape, -1),
            self._rng.integers(2**30, size=(count, 2), dtype=np.int32),
        )

    def result(self) -> Vector:
        """The average of the weights along the way, which is steadier than the last."""
        return self._average
