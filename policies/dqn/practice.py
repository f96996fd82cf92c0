"""One agent's round of training: the paper's Algorithm 1."""

from itertools import chain

import numpy as np

from edgesim import Cluster, Gateway, Lesson

from .acting import FINE_TUNING_EPSILON, TwoLevelDQN
from .learner import Actor, Learner
from .networks import Network, Vector

SIDE_BY_SIDE = 8
"""Episodes played at once, so that they share calls to the networks."""


class Practice:
    def __init__(self, policy: type[TwoLevelDQN], lesson: Lesson, in_stages: bool) -> None:
        """`in_stages`: the node agent is trained first, and then each cluster fine-tunes a copy."""
        self._policy, self._lesson, self._in_stages = policy, lesson, in_stages
        self._gateway = self._learner(policy.gateway_network, policy.gateway_network.vector(lesson.model))
        self._node = self._learner(policy.node_network, policy.node_network.vector(lesson.model))
        self._copies: dict[str, Learner] = {}
        self._pretrains = False

    def _learner(self, network: Network, vector: Vector) -> Learner:
        return Learner(network, vector, self._lesson.settings, self._lesson.rng)

    def run(self) -> dict[str, Vector]:
        episodes = self._lesson.episodes
        for first in episodes[::SIDE_BY_SIDE]:
            self._play(first, min(SIDE_BY_SIDE, episodes.stop - first))
        nodes = [learner for learner in self._copies.values() if learner.transitions] or [self._node]
        node = np.average([one.result() for one in nodes], 0, [one.transitions + 1 for one in nodes]).astype("f")
        return self._gateway.network.named(self._gateway.result()) | self._node.network.named(node)

    def _play(self, first: int, count: int) -> None:
        settings = self._lesson.settings
        done = first / settings.episodes
        staged = settings.pretraining if self._in_stages and not settings.start_from else 0.0
        self._pretrains = done < staged
        epsilon = self._epsilon(done / staged if self._pretrains else 4 * (done - staged))
        self._gateway.epsilon = 1.0 if self._pretrains else epsilon
        self._node.epsilon = FINE_TUNING_EPSILON if self._in_stages and not self._pretrains else epsilon
        players = [self._policy(self._lesson.model) for _ in range(count)]
        for player in players:
            player.keeps_ledger, player.actor_for = True, self._actor_for
        episodes = self._lesson.play(players)
        learners = [self._node] if self._pretrains else [self._gateway, self._node, *self._copies.values()]
        for learner in learners:
            learner.learning_rate = settings.learning_rate * (1 - 0.9 * done)
            learner.figures.clear()
            learner.learn()
        figures = list(chain.from_iterable(learner.figures for learner in learners))
        loss, mean_q = np.mean(figures, 0).tolist() if figures else (np.nan, np.nan)
        for episode, player in zip(episodes, players, strict=True):
            episode.reward = player.ledger.total_reward if player.ledger else np.nan
            episode.loss, episode.mean_q, episode.epsilon = loss, mean_q, epsilon

    def _epsilon(self, share: float) -> float:
        settings = self._lesson.settings
        if settings.start_from:
            return settings.final_epsilon
        return settings.final_epsilon + (settings.epsilon - settings.final_epsilon) * max(1 - share, 0.0) ** 2

    def _actor_for(self, place: Gateway | Cluster) -> Actor:
        if isinstance(place, Gateway):
            return self._gateway
        if self._pretrains or not (self._in_stages and self._lesson.same_system):
            return self._node
        if place.name not in self._copies:
            self._copies[place.name] = self._learner(self._node.network, self._node.result())
            self._copies[place.name].epsilon = FINE_TUNING_EPSILON
        return self._copies[place.name]
