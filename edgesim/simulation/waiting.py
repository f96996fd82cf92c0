"""A policy's waits: their timers, and telling when they would never end."""

from edgesim.simulation.clock import Alarm, TaskEvent
from edgesim.simulation.cluster import LiveCluster
from edgesim.simulation.gateway import LiveGateway
from edgesim.simulation.picks import PolicyFaultError
from edgesim.simulation.policy import Wait

MOST_WAITS = 10_000
SHORTEST_TIMER_MS = 1e-9


class Waiting:
    def __init__(self, gateway: LiveGateway, last_arrival_ms: float) -> None:
        self._gateway, self._clock = gateway, gateway.clock
        self._last_arrival_ms = last_arrival_ms
        self._pending: TaskEvent | None = None
        self.in_vain = 0
        """Waits and node changes in a row that could lead nowhere. Each pick sets it back."""

    def wait(self, place: LiveGateway | LiveCluster, wait: Wait | None) -> None:
        now_ms = self._clock._now
        stands_still = False
        if wait is not None:
            stands_still = wait.ms < SHORTEST_TIMER_MS or now_ms + wait.ms == now_ms
            if place.timer and place.timer.callbacks:
                place.timer.callbacks.clear()
            place.timer = Alarm(self._clock).at(now_ms + float(wait.ms))
            place.timer.callbacks.append(lambda _: place.make_due())
        if not (stands_still or self._is_idle()):
            self.in_vain = 0
            return
        self.in_vain += 1
        if self.in_vain >= MOST_WAITS:
            why = "without letting time pass" if stands_still else "with no task running, on its way or still to arrive"
            raise PolicyFaultError(f"waited {MOST_WAITS:,} times in a row {why}. {self._what_is_left()}")

    def _is_idle(self) -> bool:
        """Whether no task is running, on its way or still to arrive."""
        if self._clock._now < self._last_arrival_ms or (self._pending and self._pending.callbacks):
            return False
        self._pending = self._clock.pending_task_event()
        return self._pending is None

    def failures_matter(self) -> bool:
        """Random failures never run out, so they must stop when the work is done or a policy has given up."""
        if not self._is_idle():
            return True
        places = self._places()
        if not any(place.queue for place in places):
            return self._gateway.source.process.is_alive
        has_timer = any(place.timer and place.timer.callbacks for place in places)
        if not has_timer and self._has_option():
            self.in_vain += 1
        return self.in_vain < MOST_WAITS

    def check_nothing_is_left(self) -> None:
        if any(place.queue for place in self._places()):
            raise PolicyFaultError(f"waited when nothing was left to wait for. {self._what_is_left()}")

    def _has_option(self) -> bool:
        gateway = self._gateway
        return bool(gateway.oldest_with_option()) or any(c.first_fit(c.heads, c.as_declared) for c in gateway.clusters)

    def _places(self) -> list[LiveGateway | LiveCluster]:
        return [self._gateway, *self._gateway.clusters]

    def _what_is_left(self) -> str:
        gateway = self._gateway
        at_gateway = len(gateway.queue) + len(gateway.source.backlog) + gateway.source.size
        counts = {"the gateway": at_gateway} | {f"cluster {c.spec.name}": len(c.queue) for c in gateway.clusters}
        left = [f"{count:,} at {where}" for where, count in counts.items() if count]
        return (
            f"Tasks left at {self._clock.now:g} ms: {', '.join(left[:4])}{', ...' if left[4:] else ''}. "
            "Pick an option whenever is_active is false, or wait with edgesim.Wait(ms) and pick when it ends."
        )
