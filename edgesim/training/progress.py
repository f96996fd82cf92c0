"""A training's progress on the standard error stream: a bar in a terminal, and a line for each round elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn, TimeRemainingColumn

from edgesim.training.checkpoint import Checkpoint


class TrainingProgress:
    def __init__(self, bar: Progress, rounds: int, agents: int, logs: bool) -> None:
        self._bar, self._rounds, self._agents, self._logs = bar, rounds, agents, logs
        self._task = bar.add_task("Validating the first weights", total=rounds * agents)

    def lesson_done(self) -> None:
        self._bar.advance(self._task)

    def round_done(self, state: Checkpoint) -> None:
        row = state.validation(state.round)
        text = (
            f"Round {state.round} of {self._rounds}: delay {row['validation_delay_ms']:,.2f} ms, "
            f"{row['validation_score']:.3f}× least-queue"
        )
        self._bar.update(self._task, completed=state.round * self._agents, description=text)
        if self._logs:
            self._bar.console.print(text, highlight=False)


@contextmanager
def training_progress(rounds: int, agents: int, shown: bool) -> Iterator[TrainingProgress]:
    console = Console(stderr=True)
    is_live = shown and (console.is_terminal or console.is_jupyter)
    columns = SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not is_live, speed_estimate_period=3600) as bar:
        yield TrainingProgress(bar, rounds, agents, logs=shown and not is_live)
