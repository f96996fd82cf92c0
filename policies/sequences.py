"""The space that the metaheuristics search: the orders in which queued tasks can choose their places."""

import math
from collections.abc import Iterator
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from .drafts import Booking, Draft, Request

Steps = tuple[tuple[int, bool], ...]
"""Requests by position, in order. Each takes its cheapest place or, on a detour, leaves that to those after it."""

DETOUR_ABOVE = 0.8
MOST_PLACES, MOST_NODES = 8, 4
"""For each task in a search, so that a large system costs little more than a small one."""


class Sequences:
    """Prices orders of some requests, and remembers the cheapest.

    As genes, an order is two numbers from 0 to 1 for each task: the lowest first number goes first, and a high second
    one means a detour. So any genes make a valid schedule.
    """

    def __init__(self, requests: list[Request], draft: Draft) -> None:
        self._requests, self._blank, self._count = requests, draft, len(requests)
        self._costs_ms: dict[Steps, float] = {}
        self._least_ms = math.inf
        self.best: Steps = ()
        self.best_bookings: list[Booking] = []

    @property
    def size(self) -> int:
        return math.factorial(self._count) << self._count

    def __iter__(self) -> Iterator[Steps]:
        every = product(permutations(range(self._count)), product((False, True), repeat=self._count))
        return (tuple(zip(order, detours, strict=True)) for order, detours in every)

    def narrow(self) -> None:
        self._requests = [self._blank.shortlist(request, MOST_PLACES, MOST_NODES) for request in self._requests]

    def cost_ms(self, steps: Steps) -> float:
        if steps not in self._costs_ms:
            draft, bookings, total_ms = self._blank.blank(), [], 0.0
            for number, detour in steps:
                task, places = self._requests[number]
                booking = draft.cheapest(task, places)
                if detour and len(places) > 1:
                    booking = draft.cheapest(task, [place for place in places if place is not booking.place])
                bookings.append(draft.book(booking))
                total_ms += booking.cost_ms
            self._costs_ms[steps] = total_ms
            if total_ms < self._least_ms * (1 - 1e-12):  # a sum in another order is no improvement
                self._least_ms, self.best, self.best_bookings = total_ms, steps, bookings
        return self._costs_ms[steps]

    def is_solved(self) -> bool:
        """Whether, in the best order so far, no task is worse off than it would be alone."""
        return self._least_ms <= sum(self._blank.cheapest(*request).cost_ms for request in self._requests) * (1 + 1e-9)

    def steps_of(self, genes: NDArray[np.float64]) -> Steps:
        count, values = self._count, genes.tolist()
        return tuple([(n, values[count + n] > DETOUR_ABOVE) for n in sorted(range(count), key=values.__getitem__)])

    def genes_of(self, steps: Steps) -> list[float]:
        genes = [0.0] * (2 * self._count)
        for rank, (number, detour) in enumerate(steps):
            genes[number] = (rank + 0.5) / self._count
            genes[self._count + number] = DETOUR_ABOVE + (0.1 if detour else -0.2)
        return genes
