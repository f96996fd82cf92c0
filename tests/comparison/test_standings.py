import numpy as np
from made_up_runs import runs_of

from edgesim.comparison.standings import standings

LOW, ALSO_LOW, HIGH, HIGHER = [10, 21, 30, 41], [11, 20, 31, 41], [20, 30, 41, 50], [30, 41, 50, 62]


def marked(runs, metric="mean_delay_ms"):
    table = standings(runs, [], metric)
    return {mark: names for mark in ("wins", "ties", "loses_more") if (names := list(table["policy"][table[mark]]))}


def test_pairing_finds_a_winner_whose_interval_overlaps_the_others():
    assert marked(runs_of({"slow": HIGH, "fast": LOW, "slower": HIGHER})) == {"wins": ["fast"]}


def test_a_winner_must_beat_every_other_policy():
    assert marked(runs_of({"a": LOW, "b": ALSO_LOW, "c": HIGH})) == {"ties": ["a", "b"]}


def test_identical_policies_tie():
    assert marked(runs_of({"a": LOW, "b": LOW})) == {"ties": ["a", "b"]}


def test_a_lone_policy_wins_nothing():
    assert marked(runs_of({"a": LOW})) == {}


def test_losing_tasks_wins_nothing_and_hands_nobody_a_win():
    assert marked(runs_of({"dropper": LOW, "keeper": HIGH}, dropped={"dropper": 1})) == {"loses_more": ["dropper"]}


def test_the_fastest_wins_if_it_also_loses_fewest():
    runs = runs_of({"a": LOW, "b": HIGH, "idle": [np.nan] * 4}, failed={"a": 1, "b": 5, "idle": 100})
    assert marked(runs) == {"wins": ["a"], "loses_more": ["b", "idle"]}


def test_tasks_that_every_policy_loses_are_held_against_none():
    assert marked(runs_of({"a": LOW, "b": HIGH}, rejected=30)) == {"wins": ["a"]}


def test_missed_deadlines_already_count_lost_tasks():
    rates = {"a": np.array(LOW) / 100, "b": np.array(HIGH) / 100}
    runs = runs_of({"a": LOW, "b": LOW}, dropped={"a": 5}, deadline_miss_rate=rates)
    assert marked(runs, "deadline_miss_rate") == {"wins": ["a"]}


def test_higher_wins_where_higher_is_better():
    runs = runs_of({"a": LOW, "b": LOW}, throughput_per_s={"a": LOW, "b": HIGH})
    assert marked(runs, "throughput_per_s") == {"wins": ["b"]}


def test_a_slight_loss_counts_only_if_it_is_more_than_chance():
    def with_losses(fast, slow):
        return marked(runs_of({"fast": LOW, "slow": HIGH}, tasks=1000, failed={"fast": fast, "slow": slow}))

    assert with_losses([2, 0, 1, 1], [0, 1, 1, 1]) == {"wins": ["fast"]}
    assert with_losses([2, 2, 2, 2], [1, 1, 1, 1]) == {"loses_more": ["fast"]}
    assert with_losses([400, 0, 0, 0], [0, 0, 0, 0]) == {"loses_more": ["fast"]}
