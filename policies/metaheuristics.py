"""A genetic algorithm and a particle swarm, on pymoo, that search for the best schedule of the tasks now queued."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.algorithm import Algorithm
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.survival import Survival
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.pm import PM
from pymoo.operators.selection.tournament import TournamentSelection

from edgesim import Cluster, Gateway, Task

from .drafting import Drafting
from .drafts import Booking, Draft, Request
from .sequences import Sequences, Steps

SMALLEST_POPULATION = 4
_NO_VIOLATION = np.zeros(1)


class Metaheuristic(Drafting):
    """Searches again whenever a task joins the oldest `window` of a queue, pricing at most `evaluations` schedules.

    The first `population` holds the last search's order and smallest-first, so the result is no worse than either.
    """

    def __init__(
        self,
        evaluations: int = 60,
        population: int = 12,
        window: int = 10,
        price: float = 6.0,
        patience: float = 0.25,
        wait_weight: float = 12.0,
    ) -> None:
        super().__init__(price, patience, wait_weight)
        if not all(isinstance(count, int) for count in (evaluations, population, window)):
            raise ValueError("evaluations, population and window must be whole numbers.")
        if not SMALLEST_POPULATION <= population <= evaluations:
            raise ValueError(f"population must be from {SMALLEST_POPULATION} to evaluations ({evaluations}).")
        if window < 1:
            raise ValueError("window must be 1 or more.")
        self._evaluations, self._population, self._window = evaluations, population, window
        self._last: dict[Gateway | Cluster, list[tuple[Task, bool]]] = {}

    def algorithm(self, first_generation: NDArray[np.float64]) -> Algorithm:
        """Any of pymoo's algorithms for one objective and numbers from 0 to 1 that asks for whole generations."""
        raise NotImplementedError

    def window(self, queue: Sequence[Task], now_ms: float) -> Sequence[Task]:
        return queue[: self._window]

    def schedule(self, requests: list[Request], draft: Draft, where: Gateway | Cluster) -> Iterable[Booking]:
        if len(requests) == 1:
            return [draft.cheapest(*requests[0])]
        newcomers = {request.task: number for number, request in enumerate(requests)}
        kept = [(newcomers.pop(task), detour) for task, detour in self._last.get(where, []) if task in newcomers]
        smallest_first = sorted(range(len(requests)), key=lambda number: requests[number].task.mcycles)
        seeds = [tuple((n, False) for n in smallest_first), (*kept, *((n, False) for n in newcomers.values()))]
        sequences = Sequences(requests, draft)
        for steps in seeds:
            sequences.cost_ms(steps)
        if newcomers and not sequences.is_solved():
            self._search(sequences, seeds)
        self._last[where] = [(requests[number].task, detour) for number, detour in sequences.best]
        return sequences.best_bookings

    def _search(self, sequences: Sequences, seeds: list[Steps]) -> None:
        if sequences.size <= self._evaluations:
            for steps in sequences:
                sequences.cost_ms(steps)
            return
        sequences.narrow()
        genes = self.rng.random((self._population, 2 * len(seeds[0])))
        genes[: len(seeds)] = [sequences.genes_of(steps) for steps in seeds]
        algorithm = self.algorithm(genes)
        problem = Problem(n_var=genes.shape[1], xl=0.0, xu=1.0)
        algorithm.setup(problem, termination=NoTermination(), seed=int(self.rng.integers(2**63)))
        for generations_left in reversed(range(self._evaluations // self._population)):
            generation = algorithm.ask()
            for individual in generation:  # pymoo's own evaluator takes longer than the schedules do
                individual.F = np.array([sequences.cost_ms(sequences.steps_of(individual.X))])
                individual.CV = _NO_VIOLATION
            if generations_left:
                algorithm.tell(generation)


class Genetic(Metaheuristic):
    """A genetic algorithm searches for the best order and places of the tasks now queued."""

    def algorithm(self, first_generation: NDArray[np.float64]) -> Algorithm:
        return GA(
            pop_size=len(first_generation),
            sampling=first_generation,
            selection=TournamentSelection(lambda _, rivals, **__: rivals.min(axis=1)),  # the fittest come first
            crossover=UniformCrossover(),
            mutation=PM(prob=1.0, prob_var=0.2, eta=1.0),  # small steps would seldom change the order
            survival=_Fittest(filter_infeasible=False),
            advance_after_initial_infill=True,
            eliminate_duplicates=False,
            output=None,
        )


class ParticleSwarm(Metaheuristic):
    """A particle swarm searches for the best order and places of the tasks now queued."""

    def algorithm(self, first_generation: NDArray[np.float64]) -> Algorithm:
        return PSO(
            pop_size=len(first_generation),
            sampling=first_generation,
            w=0.7,
            c1=1.5,
            c2=1.5,
            max_velocity_rate=0.5,
            adaptive=False,  # neither this nor the next pays within a few generations
            pertube_best=False,
            output=None,
        )


class _Fittest(Survival):
    """As pymoo's `FitnessSurvival`, without the time that it spends on constraints."""

    def _do(self, problem: Problem, pop: Population, n_survive: int, **_: Any) -> Population:
        return pop[np.argsort([individual.F[0] for individual in pop], kind="stable")[:n_survive]]
