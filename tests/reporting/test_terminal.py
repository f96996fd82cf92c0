import re

import numpy as np
import pytest
from made_up_runs import printed, results_of, runs_of

from edgesim.errors import InputError
from edgesim.reporting.terminal import print_comparison, print_results

LOW, ALSO_LOW, HIGH = [10, 21, 30, 41], [11, 20, 31, 41], [20, 30, 41, 50]
EIGHT = ["random", "round-robin", "least-queue", "sjf", "tetris", "earliest-finish", "hdqn", "hfl-dqn"]


def row(text, start):
    return next(line for line in text.splitlines() if line.startswith(start)).split()


def sentences(text):
    return " ".join(text.split())


def test_the_winner_comes_first_with_its_mark_and_is_named_last():
    text = printed(print_results, results_of(runs_of({"slow": HIGH, "fast": LOW})))
    assert text.index("fast") < text.index("slow")
    assert row(text, "fast")[1:4] == ["25.5", "±", "21.0*"]
    assert row(text, "slow")[1:4] == ["35.2", "±", "20.8"]
    assert text.splitlines()[-2:] == ["Mean delay: fast wins.", "Makespan: no clear winner."]


def test_a_lead_within_chance_is_a_tie():
    text = printed(print_results, results_of(runs_of({"a": LOW, "b": ALSO_LOW, "c": HIGH})))
    assert "*" not in text
    assert "Mean delay: no clear winner among a and b; a has the best mean." in text


@pytest.mark.parametrize(
    ("runs", "reason"),
    [
        (runs_of({"a": [1], "b": [9]}), "One replication gives no intervals"),
        (runs_of({"a": [1, 1], "b": [9, 9]}, independent=False), "Replications that repeat the same tasks"),
    ],
)
def test_without_evidence_nothing_is_marked_and_the_reason_is_given(runs, reason):
    text = printed(print_results, results_of(runs))
    assert not set("*=±") & set(text)
    assert reason in sentences(text)
    assert row(printed(print_comparison, results_of(runs)), "b ")[-1] == "untested"


def test_a_policy_that_loses_tasks_is_ranked_last_and_never_called_better():
    results = results_of(runs_of({"keeper": HIGH, "dropper": LOW}, dropped={"dropper": 25}))
    text = printed(print_results, results)
    assert text.index("keeper") < text.index("dropper")
    assert row(text, "dropper")[3:] == ["21.0!", "1000", "±", "0!", "25%", "L"]
    assert "25% of tasks were dropped at a full backlog (dropper)" in sentences(text)
    assert "no winner, as dropper lost more tasks than keeper" in text
    assert row(printed(print_comparison, results), "dropper")[-1] == "lower"


@pytest.mark.parametrize(
    ("columns", "letter", "caution"),
    [
        ({"delay_drift": {"b": 2.3}}, "D", "took 2.3× as long as the second (b)"),
        ({"mean_source_wait_ms": {"b": 30}}, "S", "85%, is spent at the source (b)"),
        ({"rejected": {"b": 4}, "rejected_work_share": {"b": 0.6}}, "L", "4.0% of tasks, with 60% of the work"),
    ],
)
def test_cautions_stand_beside_the_rows_that_they_concern(columns, letter, caution):
    text = printed(print_results, results_of(runs_of({"a": LOW, "b": HIGH}, **columns)))
    assert row(text, "b ")[-1] == letter != row(text, "a ")[-1]
    assert caution in sentences(text)


def test_a_run_with_no_task_done_has_nothing_to_measure():
    runs = runs_of({"a": [np.nan] * 2, "b": [np.nan] * 2}, rejected=100, makespan_ms=np.nan)
    text = printed(print_results, results_of(runs))
    assert "Mean delay: nothing to measure." in text
    assert row(text, "a ")[1:4] == ["-", "-", "100%"]


def test_24_points_by_8_policies_take_a_line_each_in_80_columns():
    runs = [
        runs_of(
            {name: np.add(LOW, 9000 * (1 + place)) for place, name in enumerate(EIGHT[::-1])},
            {"regime": regime, "workload.tasks": tasks, "network.latency_ms": latency},
            makespan_ms=60_000,
            mean_source_wait_ms=50_000,
            delay_drift=2,
        )
        for regime in ("paper", "fast-gateway")
        for tasks in (250, 500, 1000, 5000)
        for latency in (0, 5, 10)
    ]
    text = printed(print_results, results_of(runs, ["regime", "workload.tasks", "network.latency_ms"]))
    assert max(map(len, text.splitlines())) <= 80
    assert len(re.findall(r"^\d+ +\d+ +9026\*( +\d{5}){7} +DS$", text, re.MULTILINE)) == 24
    assert "Mean delay: hfl-dqn wins at 24 of 24 points." in text


@pytest.mark.parametrize(("gaps", "doubted"), [([5, 9, 10, 15], True), ([10, 10, 10, 11], False)])
def test_one_narrow_win_in_a_long_sweep_is_put_down_to_chance(gaps, doubted):
    runs = [runs_of({"a": LOW, "b": ALSO_LOW if n else np.add(LOW, gaps)}, {"n": n}) for n in range(20)]
    text = sentences(printed(print_results, results_of(runs, ["n"])))
    assert "a wins at 1 of 20 points" in text
    assert ("which chance alone could give" in text) == doubted


def test_a_narrow_terminal_cuts_no_number():
    runs = [runs_of({name: [12345 + place] for place, name in enumerate(EIGHT)}, {"n": n}) for n in range(9)]
    text = printed(print_results, results_of(runs, ["n"]), width=40)
    assert max(map(len, text.splitlines())) <= 40
    assert [text.count(str(12345 + place)) for place in range(8)] == [9] * 8


def test_the_overall_ranking_averages_ratios_geometrically():
    runs = [runs_of({"a": [1], "b": [8]}, {"n": 1}), runs_of({"a": [200], "b": [100]}, {"n": 2})]
    overall = printed(print_results, results_of(runs, ["n"])).split("Over all")[1]
    assert (row(overall, "a ")[1], row(overall, "b ")[1]) == ("+41.4%", "+183%")


def test_a_figure_whose_best_is_zero_is_ranked_by_differences():
    runs = [runs_of({"a": [1], "b": [2]}, {"n": n}, cost={"a": n, "b": 5}) for n in (0, 2)]
    overall = printed(print_results, results_of(runs, ["n"])).split("Over all")[1]
    assert row(overall, "b ")[-2] == "+4.00"


def test_compare_reads_against_the_chosen_baseline():
    results = results_of(runs_of({"a": HIGH, "b": LOW, "c": ALSO_LOW}))
    text = printed(print_comparison, results, baseline="b", metrics=["mean_delay_ms"])
    assert row(text, "a ") == ["a", "35.2", "+9.8", "±", "1.5", "-38.2%", "<0.001", "worse"]
    assert row(text, "c ")[-1] == "unclear"


def test_any_rise_from_a_baseline_of_zero_is_worse():
    results = results_of(runs_of({"a": LOW, "b": LOW}, cost={"a": 0, "b": [5, 6, 5, 6]}))
    assert row(printed(print_comparison, results, metrics=["cost"]), "b ")[-3:] == ["-", "<0.001", "worse"]


def test_compare_needs_two_policies():
    with pytest.raises(InputError, match="Add another policy"):
        printed(print_comparison, results_of(runs_of({"a": LOW})))


@pytest.mark.parametrize("printer", [print_results, print_comparison])
def test_names_are_not_markup_emoji_or_escape_codes(printer):
    runs = runs_of({"[red]a[/]": LOW, ":smile:": HIGH, "\x1b[2Jc": HIGH}, {"[/key]": "[link=x]"})
    text = printed(printer, results_of(runs, ["[/key]"], name="[/bold]"))
    assert all(name in text for name in ("[red]a[/]", ":smile:", "[/key] = [link=x]", "[/bold]"))
    assert "\x1b" not in text
