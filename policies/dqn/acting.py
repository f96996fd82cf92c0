"""A two-level DQN as a policy: from a place to a state, and from the network's action to a pick."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from edgesim import Cluster, FinishedTask, Gateway, InputError, LearningPolicy, Model, Pick, RunError, Training

from . import features
from .learner import Actor, Learner, frozen
from .ledger import Ledger
from .networks import Network, Vector
from .outlook import Outlook, Row

FINE_TUNING_EPSILON = 0.01
LATER: Any = NotImplemented


class Question(NamedTuple):
    actor: Actor
    state: bytes
    rows: list[Row]


@lru_cache(maxsize=16)
def settings_of(model: Model) -> Training:
    """What the model was trained with, as far as it matters when it acts."""
    try:
        settings = model.description["settings"]
        return Training(**{key: settings[key] for key in ("reward", "weights", "discount", "learning_rate")})
    except (KeyError, TypeError, ValueError):
        raise InputError("the settings in the model's model.json are damaged. Restore it, or train again.") from None


class TwoLevelDQN(LearningPolicy):
    features = features.VERSION
    gateway_network: ClassVar[Network]
    node_network: ClassVar[Network]

    def __init__(self, model: Any = None, fine_tune: bool = False) -> None:
        super().__init__(model)
        self._settings = settings_of(self.model)
        self._fine_tunes = self.keeps_ledger = fine_tune
        self.actor_for: Callable[[Gateway | Cluster], Actor] = self._own_actor
        self._actors: dict[Gateway | Cluster, Actor] = {}
        self._outlook: Outlook | None = None
        self.ledger: Ledger | None = None
        self._question: Question | None = None

    @classmethod
    def initial_weights(cls, rng: np.random.Generator) -> dict[str, Vector]:
        return cls.gateway_network.initial_weights(rng) | cls.node_network.initial_weights(rng)

    @classmethod
    def for_validation(cls, model: Model, params: dict[str, Any]) -> Self:
        policy = cls(model)
        policy.keeps_ledger = True
        return policy

    def mean_reward(self) -> float:
        return self.ledger.total_reward / self.ledger.placed if self.ledger and self.ledger.placed else np.nan

    def _own_actor(self, place: Gateway | Cluster) -> Actor:
        if isinstance(place, Gateway):
            return frozen(self.gateway_network, self.model)
        if not self._fine_tunes:
            return frozen(self.node_network, self.model)
        learner = Learner(self.node_network, self.node_network.vector(self.model), self._settings, self.rng)
        learner.epsilon, learner.learning_rate = FINE_TUNING_EPSILON, learner.learning_rate / 10
        return learner

    def pick_cluster(self, gateway: Gateway) -> Pick:
        return self.pick_batch([(self, gateway)])[0]

    def pick_node(self, cluster: Cluster) -> Pick:
        return self.pick_batch([(self, cluster)])[0]

    @classmethod
    def pick_batch(cls, asks: Sequence[tuple[Self, Gateway | Cluster]]) -> Sequence[Pick]:
        """Runs go on until all need a network. Then the one that most are waiting for is called."""
        picks = [LATER if policy._question else policy._prepare(place) for policy, place in asks]
        if picks.count(LATER) < len(picks):
            return picks
        waiting: dict[Actor, dict[int, bytes]] = {}
        for position, (policy, _) in enumerate(asks):
            assert policy._question
            waiting.setdefault(policy._question.actor, {})[position] = policy._question.state
        actor = max(waiting, key=lambda one: len(waiting[one]))
        for position, action in zip(waiting[actor], actor.best_actions(list(waiting[actor].values())), strict=True):
            policy, place = asks[position]
            assert policy._question
            question, policy._question = policy._question, None
            picks[position] = policy._take(place, question.rows, actor, question.state, action)
        return picks

    def _prepare(self, place: Gateway | Cluster) -> Pick:
        """The pick if it needs no network. Otherwise it leaves a question."""
        outlook = self._outlook or self._start(place)
        actor = self._actors.get(place) or self._actors.setdefault(place, self.actor_for(place))
        network = actor.network
        if isinstance(place, Gateway):
            rows = outlook.at_gateway(network.tasks)
        else:
            rows = outlook.at_cluster(place, network.tasks)
        if not rows:
            return outlook.wait(place)
        if len(rows) == 1 and len(rows[0].choices) == 1 and not rows[0].hold:
            return self._take(place, rows, actor, None, 0)
        state = network.encode(outlook, rows)
        if actor.epsilon and self.rng.random() < actor.epsilon:
            return self._take(place, rows, actor, state, self._any_action(rows, network))
        self._question = Question(actor, state, rows)
        return LATER  # type: ignore[no-any-return]

    def _start(self, place: Gateway | Cluster) -> Outlook:
        self._outlook = Outlook(place if isinstance(place, Gateway) else place.gateway, self._settings.weights)
        if self.keeps_ledger:
            self.ledger = Ledger(self._outlook, self._settings.reward)
        return self._outlook

    def _any_action(self, rows: list[Row], network: Network) -> int:
        """Any can come up, but most often those that could be the best: waiting, and the first rows and targets."""
        if rows[0].hold and self.rng.random() < 0.4:
            return network.wait
        line, target = (self.rng.geometric(chance) - 1 for chance in (0.7, 0.45))
        line %= len(rows)
        return int(line * network.targets + target % min(len(rows[line].choices), network.targets))

    def _take(self, place: Gateway | Cluster, rows: list[Row], actor: Actor, state: bytes | None, action: int) -> Pick:
        outlook, ledger, network = self._outlook, self.ledger, actor.network
        assert outlook
        waits = action == network.wait
        try:
            row = rows[0 if waits else action // network.targets]
            choice = row.hold if waits else row.choices[action % network.targets]
        except IndexError:
            choice = None
        if choice is None:
            raise RunError("the network's outputs are not finite: its training has diverged. Lower learning_rate.")
        if ledger:
            ledger.decided(place, row, actor, state, action)
        if waits:
            return outlook.hold(row.task, choice)
        if ledger:
            (ledger.sent if place is outlook.gateway else ledger.started)(row.task, choice)
        return outlook.place(row.task, choice)

    def task_finished(self, task: FinishedTask) -> None:
        if self.ledger:
            self.ledger.finished(task)
            if self._fine_tunes and task.id % 32 == 0:
                for actor in self._actors.values():
                    if isinstance(actor, Learner):
                        actor.learn()
