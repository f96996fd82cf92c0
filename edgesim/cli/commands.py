"""The commands. Each imports what it needs when it is called, so that `--help` stays quick."""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import edgesim
from edgesim.cli.printing import complain, console, print_listing, print_run, say

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="Start with `edgesim run makespan`, or with `edgesim init my-study` for a scenario and policy of your own. "
    "Exit codes: 0 done, 1 a run failed, 2 bad input.",
)

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A YAML file, or a name that `edgesim scenarios` lists.")
]
ResultsFolder = Annotated[Path, Argument(metavar="DIR", help="A folder that `edgesim run` wrote.")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Change a dotted key to a YAML value, replacing a sweep over it. Repeatable."
    ),
]
Policies = Annotated[
    list[str] | None,
    Option(
        "--policy",
        metavar="NAME",
        help="Only this policy: one of the scenario's, an installed one or file.py:Class. Repeatable.",
    ),
]
Metrics = Annotated[list[str] | None, Option("--metric", metavar="NAME", help="A column of runs.csv. Repeatable.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one for each core]")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the work to this Dask scheduler, such as tcp://host:8786.")
]


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"


def _overrides(settings: list[str] | None) -> dict[str, Any]:
    from edgesim.scenario.loading import parse_overrides

    return parse_overrides(settings or [])


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"edgesim {edgesim.__version__}")
        raise typer.Exit


@app.callback()
def _edgesim(
    version: Annotated[
        bool, Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Simulate task scheduling at the edge, and compare policies."""


@app.command()
def run(
    scenario: ScenarioName,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the results go.  [default: outputs/<name>]")] = None,
    policies: Policies = None,
    settings: Settings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a scenario and compare its policies.

    Every sweep point is run with every policy and replication. Earlier results in the folder move to previous/, and
    an interrupted run resumes.
    """
    from edgesim.scenario.loading import load_scenario

    loaded = load_scenario(scenario, _overrides(settings), policies)
    folder = out or Path("outputs", loaded.folder_name)
    try:
        results = edgesim.run(loaded, out=folder, jobs=jobs, scheduler=scheduler, progress=True)
    except KeyboardInterrupt:
        complain(f"Interrupted. Finished runs are kept in {folder}, and the same command resumes.")
        raise
    print_run(results)


@app.command()
def train(
    scenario: ScenarioName,
    policy: Annotated[str, Option(metavar="NAME", help="The policy to train, such as hdqn or hfl-dqn.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the model and training.csv go.")],
    settings: Settings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a policy, or resume an unfinished training."""
    try:
        trained = edgesim.train(
            scenario, policy, out, overrides=_overrides(settings), jobs=jobs, scheduler=scheduler, progress=True
        )
    except KeyboardInterrupt:
        complain(f"Interrupted. Finished rounds are kept in {out}, and the same command resumes.")
        raise
    say(f"Kept round {trained.best_round}, whose mean delay in validation was {trained.validation_delay_ms:,.2f} ms.")
    say(f"Model: {trained.model} (its learning curve is in training.csv and report.html)")
    say(f"To use it, list it in a scenario: {{use: {policy}, params: {{model: {trained.model}}}}}")


@app.command()
def validate(scenario: ScenarioName, policies: Policies = None, settings: Settings = None) -> None:
    """Check a scenario, and show its size and load."""
    from edgesim.validation import print_validation

    print_validation(edgesim.validate(scenario, _overrides(settings), policies), console())


@app.command()
def compare(
    folder: ResultsFolder,
    baseline: Annotated[
        str | None, Option(metavar="NAME", help="The policy to compare with.  [default: the first]")
    ] = None,
    metrics: Metrics = None,
    style: Annotated[Format, Option("--format", help="How to print it.")] = Format.TABLE,
) -> None:
    """Compare a finished run's policies by paired tests."""
    from edgesim.reporting.terminal import print_comparison

    results = edgesim.load_results(folder)
    if style is Format.TABLE:
        print_comparison(results, console(), baseline, metrics)
    else:
        say((results.markdown if style is Format.MARKDOWN else results.latex)(baseline, metrics).rstrip())


@app.command()
def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `edgesim run` or `edgesim train` wrote.")],
) -> None:
    """Draw report.html and the figures again."""
    say(f"Report: {edgesim.report(folder)}")


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR", help="A new or existing folder.")]) -> None:
    """Start a study: a scenario and a policy, ready to run."""
    written = edgesim.init(folder)
    for path in written:
        say(f"Wrote {path}")
    say(f"Next: edgesim run {shlex.quote(str(next(path for path in written if path.suffix == '.yaml')))}")


@app.command()
def optimum(
    scenario: ScenarioName,
    settings: Settings = None,
    policies: Policies = None,
    metrics: Annotated[
        list[str] | None, Option("--metric", metavar="NAME", help="mean_delay_ms or makespan_ms.  [default: both]")
    ] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="For the whole search.")] = 60.0,
    jobs: Jobs = None,
) -> None:
    """Solve a small workload exactly, and show each policy's gap."""
    from edgesim.optimization import print_optimum

    found = edgesim.optimum(
        scenario,
        overrides=_overrides(settings),
        policies=policies,
        metrics=metrics,
        time_limit_s=time_limit,
        jobs=jobs,
        progress=True,
    )
    print_optimum(found, console())


@app.command()
def policies() -> None:
    """List the installed policies."""
    print_listing(edgesim.list_policies())


@app.command()
def scenarios() -> None:
    """List the bundled scenarios."""
    print_listing(edgesim.list_scenarios())


@app.command()
def schema() -> None:
    """Print the JSON Schema of a scenario, for editors."""
    say(json.dumps(edgesim.json_schema(), indent=2))
