"""report.html, and its figures as files, for a run or a training."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from edgesim.errors import InputError
from edgesim.reporting.differences import difference_tables
from edgesim.reporting.figures.learning import episode_curves, validation_curves
from edgesim.reporting.figures.selection import Selection
from edgesim.reporting.figures.sheet import house_style
from edgesim.reporting.figures.sweeps import metrics_against
from edgesim.reporting.page import Page
from edgesim.reporting.plotting import FIGURES
from edgesim.reporting.rankings import grid_table, overall_table, point_table
from edgesim.reporting.study import DELAY, Finished, Study
from edgesim.reporting.table import Table
from edgesim.reporting.verdicts import caution_notes, evidence_notes, mark_notes, verdict
from edgesim.reporting.wording import counted, label, number
from edgesim.scenario.loading import scenario_yaml

FIGURE_FILE = re.compile(rf"({'|'.join(FIGURES)}|sweep-\d+|validation|episodes)\.(png|pdf)")
_MOST_TABLE_ROWS = 600
_MOST_SWEPT_KEYS = 8
_HEADINGS = {
    "trade-offs": "Trade-offs",
    "stages": "Where the delay goes",
    "delays": "Delay distributions",
    "queues": "Queue lengths",
    "utilization": "Utilisation by node",
    "timeline": "Timeline",
    "system": "The system",
}


def write_report(results: Finished, folder: Path) -> list[Path]:
    """Reads the runs and their small details, never the tasks, so a longer run takes no longer."""
    study = Study(results)
    selection = Selection(study)
    page = Page(study.name, study.size)
    page.findings = [verdict(study, metric) for metric in study.metrics if len(study.policies) > 1]
    page.cautions = [*caution_notes(study), *evidence_notes(study)]
    if len(selection.policies) < len(study.policies):
        page.cautions.append(f"Figures show the baseline and the {len(selection.policies) - 1} fastest other policies.")

    with house_style():
        ranking = point_table(study, [0]) if len(study.points) == 1 else overall_table(study)
        ranking.notes += mark_notes([ranking])
        page.add_table("Ranking", ranking)
        page.add_chart("Ranking", "ranking", FIGURES["ranking"](selection))
        _add_sweeps(page, selection)
        for name, heading in _HEADINGS.items():
            page.add_chart(heading, name, FIGURES[name](selection))
    for table in _full_tables(study):
        page.add_table("Tables", table, folded=True)
    page.add_text("Scenario", scenario_yaml(results.scenario))
    return page.write(Path(folder))


def write_training_report(folder: Path) -> list[Path]:
    folder = Path(folder)
    try:
        manifest = json.loads((folder / "manifest.json").read_bytes())
        history = pd.read_csv(folder / "training.csv")
        name, policy, best_round = (manifest[key] for key in ("name", "policy", "best_round"))
        rounds, episodes = history["round"].max(), history["episode"].count()
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder}: not a whole training folder ({error}). Run `edgesim train` again.") from None

    size = f"{counted(int(rounds), 'round')}, {counted(episodes, 'episode')}"
    page = Page(f"{label(policy)} trained on {label(name)}", size)
    for row in history[history["episode"].isna() & (history["round"] == best_round)].itertuples():
        page.findings.append(
            f"The weights of round {best_round} were kept. Their mean delay on the validation workloads is "
            f"{number(row.validation_delay_ms)} ms, and their score {number(row.validation_score)}× least-queue's."
        )
    if best_round == 0:
        page.cautions.append("No round scored better than the weights that training began with.")
    with house_style():
        page.add_chart("Validation", "validation", validation_curves(history, best_round))
        page.add_chart("Training episodes", "episodes", episode_curves(history))
    return page.write(folder)


def _add_sweeps(page: Page, selection: Selection) -> None:
    study = selection.study
    losses = [name for name in ("dropped", "failed") if study.summary[name].any()]
    metrics = [DELAY, "p95_delay_ms", *study.metrics[1:], *losses]
    for key in selection.varying[:_MOST_SWEPT_KEYS]:
        chart = metrics_against(selection, key, metrics)
        page.add_chart(f"Against {label(key)}", f"sweep-{study.keys.index(key) + 1}", chart)


def _full_tables(study: Study) -> Iterator[Table]:
    """A larger sweep's are left to summary.csv and comparison.csv."""
    if len(study.summary) > _MOST_TABLE_ROWS:
        return
    if len(study.points) > 1:
        for metric in study.measured(study.metrics):
            table = grid_table(study, metric, list(study.points.index), intervals=True)
            table.notes += mark_notes([table])
            yield table
    if len(study.policies) > 1:
        yield from difference_tables(study, None, None)
