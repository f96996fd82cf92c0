"""One run's picks, kept until their rewards are known and they can go to a replay buffer."""

from collections import defaultdict
from dataclasses import dataclass

from edgesim import Cluster, FinishedTask, Gateway, Task

from .features import scale_ms
from .hindrance import Hindrance
from .learner import Actor, Learner, Transition
from .outlook import WAIT_WEIGHT, Choice, Outlook, Row
from .rewards import paper_reward, weighted_delay_ms

WORST = -8.0
"""Shaped rewards are cut off here, so that one unlucky task cannot undo the rest."""


@dataclass(slots=True)
class Step:
    learner: Learner
    state: bytes
    action: int
    time_ms: float
    expected_ms: float
    scale_ms: float
    reward: float | None = None
    next_state: bytes | None = None

    def file_if_complete(self) -> None:
        if self.reward is not None and self.next_state is not None:
            self.learner.remember(Transition(self.state, self.action, self.reward, self.next_state))


class Ledger:
    """The last step in each place is never filed: an episode ends at a time limit, and has no true end."""

    def __init__(self, outlook: Outlook, reward: str) -> None:
        self._outlook, self._as_in_paper = outlook, reward == "paper"
        self._hindrance = Hindrance(outlook)
        self._steps: defaultdict[int, list[Step]] = defaultdict(list)
        self._last: dict[Gateway | Cluster, Step] = {}
        self._prices_ms: dict[int, tuple[float, float]] = {}
        """For a running task, what its node's scarcity and toll add to its cost, and the toll alone."""
        self.total_reward = 0.0
        """Without shaping."""
        self.placed = 0

    def decided(self, place: Gateway | Cluster, row: Row, actor: Actor, state: bytes | None, action: int) -> None:
        """`state` is None where there was only one option."""
        outlook = self._outlook
        if place is outlook.gateway:
            self._hindrance.offered(row)
        if state is None or not isinstance(actor, Learner):
            return
        if last := self._last.get(place):
            last.next_state = state
            if self._as_in_paper:
                last.reward = paper_reward(outlook)
            last.file_if_complete()
        expected_ms = row.least_ms + outlook.weights.hindrance * self._hindrance.owed_ms(row.task.id)
        if place is outlook.gateway:
            expected_ms += place.decision_ms
        elif row.hold and action == actor.network.wait:  # the node that it waits for may be another task's
            expected_ms -= (WAIT_WEIGHT - 1) * row.hold[1]
        step = self._last[place] = Step(actor, state, action, place.now_ms, expected_ms, scale_ms(row, outlook))
        if not self._as_in_paper:
            self._steps[row.task.id].append(step)

    def sent(self, task: Task, choice: Choice) -> None:
        self._hindrance.sent(task, choice[5])
        self.placed += 1
        if self._as_in_paper:
            self.total_reward += paper_reward(self._outlook)
        # A serial gateway makes every task behind wait for this transfer.
        for step in self._steps.get(task.id, ()):
            step.expected_ms -= (self._outlook.plans.transfer_weight - 1) * choice[2]

    def started(self, task: Task, choice: Choice) -> None:
        self._hindrance.started(task, choice)
        cost_ms, exec_ms, _, kind = choice[3]
        self._prices_ms[task.id] = cost_ms - exec_ms, exec_ms * task.cpu * self._outlook.demand.tolls[kind]

    def finished(self, task: FinishedTask) -> None:
        weights, unit_ms = self._outlook.weights, self._outlook.demand.unit_ms
        is_late = task.deadline_ms is not None and task.delay_ms > task.deadline_ms
        penalty_ms = is_late * weights.missed_deadline * unit_ms
        price_ms, toll_ms = self._prices_ms.pop(task.id, (0.0, 0.0))
        if not self._as_in_paper:
            self.total_reward -= (weighted_delay_ms(task, task.arrival_ms, weights) + penalty_ms + toll_ms) / unit_ms
        extra_ms = penalty_ms + price_ms + weights.hindrance * self._hindrance.finished(task.id)
        for step in self._steps.pop(task.id, ()):
            cost_ms = weighted_delay_ms(task, step.time_ms, weights) + extra_ms
            step.reward = max((step.expected_ms - cost_ms) / step.scale_ms, WORST)
            step.file_if_complete()
