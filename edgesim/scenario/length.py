"""How long a run lasts, and the settings that would make it endless or imprecise."""

from collections.abc import Iterator

from edgesim.scenario import limits
from edgesim.scenario.amounts import mean
from edgesim.scenario.places import Problem
from edgesim.scenario.schema import Phase, Scenario


def mean_rate_per_s(rate: float | list[Phase]) -> float:
    if not isinstance(rate, list):
        return rate
    return sum(phase.rate_per_s * phase.for_ms for phase in rate) / sum(phase.for_ms for phase in rate)


def failures_per_ms(scenario: Scenario) -> dict[str, float]:
    """By node type, for all of its nodes together."""
    rates = {}
    for name, node in scenario.node_types.items():
        if node.mtbf_ms is not None and node.repair_ms is not None:
            groups = scenario.clusters.values()
            count = sum((group.count or 1) * group.node_multiplier * group.nodes.get(name, 0) for group in groups)
            rates[name] = count / (mean(node.mtbf_ms) + mean(node.repair_ms))
    return rates


def length_problems(scenario: Scenario, span_ms: float) -> Iterator[Problem]:
    rates = failures_per_ms(scenario)
    if span_ms > limits.LATEST_ARRIVAL_MS:
        text = f"arrivals would go on for {span_ms:.2g} ms, over the limit of {limits.LATEST_ARRIVAL_MS:g}."
        yield Problem("workload.rate_per_s", f"{text} Raise it.")
    elif (failures := sum(rates.values()) * span_ms) > limits.FAILURES:
        text = (
            f"nodes would fail {failures:.2g} times in the {span_ms:.2g} ms over which tasks arrive, "
            f"which is over the limit of {limits.FAILURES:,}. Raise it, or shorten the workload."
        )
        yield Problem(f"node_types.{max(rates, key=rates.__getitem__)}.mtbf_ms", text)
