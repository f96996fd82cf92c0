"""The tables of `edgesim compare`: each policy against a baseline."""

from collections.abc import Sequence

from edgesim.comparison.groups import number_groups
from edgesim.comparison.losses import extra_loss
from edgesim.comparison.paired import compare
from edgesim.comparison.student import LEVEL
from edgesim.errors import InputError
from edgesim.metrics.catalog import METRICS
from edgesim.reporting.study import Study
from edgesim.reporting.table import Cell, Table
from edgesim.reporting.verdicts import LOSES_MORE, caution_notes, evidence_notes
from edgesim.reporting.wording import capitalised, label, p_value, signed_percent

METHOD = (
    "Differences are paired by replication, with 95% intervals. p is from a paired t-test, Holm-corrected over the "
    "policies at one point."
)
GAIN = "A positive gain is an improvement."


def difference_tables(study: Study, baseline: str | None, metrics: Sequence[str] | None) -> list[Table]:
    """A table per metric, by default the headline ones. Each carries its own notes, so that it can stand alone."""
    if len(study.policies) < 2:
        raise InputError(f"policies: {study.name} ran only {label(study.policies[0])}. Add another policy to compare.")
    metrics = metrics or study.measured(study.metrics)
    comparison = compare(study.runs, study.keys, baseline, metrics)
    baseline = study.policies[0] if baseline is None else baseline
    comparison["point"] = number_groups(comparison, study.keys)
    points, cells = number_groups(study.runs, study.keys), number_groups(study.runs, [*study.keys, "policy"])
    places = [study.describe(point) for point in study.points.index]
    cautions = [note.partition(" ")[2] for note in caution_notes(study)] + evidence_notes(study)

    tables = []
    for metric, results in comparison.groupby("metric", sort=False):
        measure = study.measure(metric)
        losses = extra_loss(study.runs, points, cells, study.runs["policy"] == baseline, metric)
        standings = study.standings(metric).assign(extra_lost=losses).set_index(["point", "policy"]).to_dict("index")
        sections: dict[str, list[list[Cell]]] = {}
        for result in results.itertuples():
            own, base = standings[result.point, result.policy], standings[result.point, baseline]
            extra_lost = own["extra_lost"]
            finding = _finding(result.p_value, result.difference, METRICS[metric].better, extra_lost)
            first_row = [Cell(label(baseline)), Cell(measure.write(base["mean"])), *[Cell("")] * 3, Cell("baseline")]
            sections.setdefault(places[result.point], [first_row]).append(
                [
                    Cell(label(result.policy)),
                    Cell(measure.write(own["mean"], like=base["mean"]), LOSES_MORE if extra_lost > 0 else ""),
                    Cell(measure.write(result.difference, result.difference_ci95, signed=True, like=base["mean"])),
                    Cell(signed_percent(result.improvement_pct)),
                    Cell(p_value(result.p_value)),
                    Cell(finding, strong=finding == "better"),
                ]
            )
        headers = ["policy", "mean", "difference", "gain", "p", "finding"]
        table = Table(f"{capitalised(measure.heading)} against {label(baseline)}", headers, 1, sections)
        lost_more = any(row[1].mark for row in table.rows)
        table.notes = [f"{METHOD} {GAIN}" if results["p_value"].notna().any() else GAIN]
        table.notes += [f"{LOSES_MORE} lost more tasks than the baseline."] * lost_more + cautions
        tables.append(table)
    return tables


def _finding(p: float, difference: float, better: str | None, extra_lost: float) -> str:
    """Says `better` or `worse` only if the side that is ahead did not get there by losing more tasks."""
    if not p < LEVEL:
        return "unclear" if p >= LEVEL else "untested"
    direction = "higher" if difference > 0 else "lower"
    if direction == better:
        return "better" if extra_lost <= 0 else direction
    return "worse" if better and extra_lost >= 0 else direction
