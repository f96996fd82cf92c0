"""Systems and seeds that no training or tuning has used, and how to report on them."""

import argparse

from scipy import stats

import edgesim
from benchmarks.measuring import print_table
from edgesim.randomness import stream
from edgesim.scenario.section import plain
from edgesim.scenario.training import Drawn
from edgesim.training.drawn import draw_scenario

TEST_SEED = 20_270_105
TIME_SCALES = (1, 1, 100, 1000, 60_000)
"""Tasks of 2 to 90 ms, up to tasks of 2 to 90 minutes."""
SECTIONS = ("node_types", "clusters", "network", "gateway", "workload")


def unseen_systems(count, tasks, replications):
    """One scenario, with a case for each system. Loads rise evenly from 0.65 to 1.1 of `least-queue`'s limit."""
    cases = {}
    for number in range(count):
        load = 0.65 + 0.45 * number / (count - 1)
        ranges, rng = Drawn(load=(load, load), extras=0.1), stream(TEST_SEED, "unseen", number)
        drawn = draw_scenario(ranges, rng, TIME_SCALES[number % len(TIME_SCALES)])
        drawn.workload.tasks = tasks
        cases[f"system-{number}"] = {key: plain(getattr(drawn, key)) for key in SECTIONS}
    return cases["system-0"] | {
        "seed": TEST_SEED,
        "replications": replications,
        "policies": ["least-queue"],
        "sweep": {"system": cases},
        "output": {"tasks": "none"},
    }


def means(scenario, by, metric="mean_delay_ms", policies=None, **overrides):
    """A row for each value of the sweep key `by`, and a column for each policy."""
    sets = {"seed": TEST_SEED, "output.tasks": "none"} | overrides
    summary = edgesim.run(scenario, policies=policies, overrides=sets, progress=True).summary
    return summary.pivot_table(metric, by, "policy", sort=False)


def with_interval(values, form=".3f"):
    return f"{values.mean():{form}} ± {stats.sem(values) * stats.t.ppf(0.975, len(values) - 1):{form}}"


def show(frame, form=",.2f"):
    cells = frame.map(lambda value: value if isinstance(value, str) else f"{value:{form}}")
    print_table(
        [frame.index.name or "", *map(str, frame.columns)], [[str(name), *row] for name, row in cells.iterrows()]
    )


def run_sections(*sections):
    by_name = {section.__name__.replace("_", "-"): section for section in sections}
    parser = argparse.ArgumentParser()
    parser.add_argument("section", nargs="*", default=list(by_name), help=f"any of {', '.join(by_name)}")
    for name in parser.parse_args().section:
        print(f"### {name}\n\n{by_name[name].__doc__}\n", flush=True)
        by_name[name]()
