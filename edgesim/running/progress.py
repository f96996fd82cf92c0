"""A progress bar on the standard error stream, in a terminal or a notebook."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from edgesim.running.plan import Batch, Plan


@contextmanager
def progress_bar(plan: Plan, waiting: Sequence[Batch], shown: bool) -> Iterator[Callable[[Batch], None]]:
    """Gives the function to call with each finished batch. The bar counts tasks, since runs differ in length."""
    if not shown:
        yield lambda batch: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    runs_left = sum(len(batch.slots) for batch in waiting)
    visible = console.is_terminal or console.is_jupyter

    def description() -> str:
        return f"{len(plan.slots) - runs_left:,} of {len(plan.slots):,} runs" if runs_left else "Writing the results"

    def advance(batch: Batch) -> None:
        nonlocal runs_left
        runs_left -= len(batch.slots)
        progress.update(bar, advance=batch.tasks, description=description())

    with Progress(*columns, console=console, transient=True, disable=not visible, refresh_per_second=4) as progress:
        total = sum(batch.tasks for batch in plan.batches)
        bar = progress.add_task(description(), total=total + 1, completed=total - sum(one.tasks for one in waiting))
        yield advance
