"""A learner without a network, whose weights show exactly what the federation did with them."""

import os
from pathlib import Path

import numpy as np

import edgesim


class Counting(edgesim.LearningPolicy):
    """Each lesson adds its first episode's mean delay to `total`. It waits `abs(rounds - best)` ms for no reason."""

    def __init__(self, model=None, best=0, breaks_if=None, diverges=False):
        super().__init__(model)
        self._dawdle_ms, self._waited = abs(float(self.model.weights["rounds"][0]) - best), set()

    def pick_cluster(self, gateway):
        task, cluster = gateway.first_option()
        if self._dawdle_ms and task.id not in self._waited:
            self._waited.add(task.id)
            return edgesim.Wait(self._dawdle_ms)
        return task, cluster

    @classmethod
    def initial_weights(cls, rng):
        return {"total": np.zeros(1, "f"), "rounds": np.zeros(1, "f")}

    @classmethod
    def practise(cls, lesson):
        weights, switch = lesson.model.weights, lesson.params.get("breaks_if")
        if switch and weights["rounds"] == 2 and Path(os.environ[switch]).exists():
            raise OSError("the power went")
        if switch:
            with Path(os.environ[switch]).with_name("lessons").open("a") as log:
                log.write(f"{lesson.episodes.start}\n")
        episodes = lesson.play([cls(lesson.model, **lesson.params) for _ in lesson.episodes])
        gain = np.inf if lesson.params.get("diverges") else episodes[0].mean_delay_ms
        return {"total": weights["total"] + gain, "rounds": weights["rounds"] + 1}
