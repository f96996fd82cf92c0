import numpy as np
import pandas as pd
import pytest
from made_up_runs import runs_of
from scipy import stats

from edgesim.comparison.paired import compare
from edgesim.comparison.standings import standings
from edgesim.comparison.student import holm
from edgesim.comparison.summary import summarise
from edgesim.errors import InputError


def noisy_sweep(labels, shifts, replications=7, seed=0):
    rng = np.random.default_rng(seed)
    frames = []
    for label in labels:
        luck = rng.normal(50, 5, replications)
        delays = {name: luck + shift + rng.normal(0, 1, replications) for name, shift in shifts.items()}
        frames.append(runs_of(delays, {"size": label}))
    return pd.concat(frames, ignore_index=True)


def delay_rows(runs, keys=(), **options):
    return compare(runs, keys, metrics=["mean_delay_ms"], **options)


def test_summary_agrees_with_scipy():
    runs = noisy_sweep([3, 1], {"b": 0, "a": 2})
    summary = summarise(runs, ["size"])
    assert list(summary.columns[:5]) == ["size", "policy", "replications", "mean_delay_ms", "mean_delay_ms_ci95"]
    assert summary[["size", "policy", "replications"]].values.tolist() == [
        [3, "b", 7],
        [3, "a", 7],
        [1, "b", 7],
        [1, "a", 7],
    ]
    for row in summary.itertuples():
        sample = runs.query("size == @row.size and policy == @row.policy")["mean_delay_ms"]
        low, high = stats.ttest_1samp(sample, 0).confidence_interval()
        assert (row.mean_delay_ms, row.mean_delay_ms_ci95) == pytest.approx(((low + high) / 2, (high - low) / 2))


def test_comparison_agrees_with_scipy_and_corrects_within_a_point():
    runs = noisy_sweep([1, 2], {"base": 0, "a": -3, "b": 1, "c": 0})
    for size, rows in delay_rows(runs, ["size"]).groupby("size"):
        delays = runs[runs["size"] == size].pivot(index="replication", columns="policy", values="mean_delay_ms")
        tests = [stats.ttest_rel(delays[policy], delays["base"]) for policy in rows["policy"]]
        raw = sorted(test.pvalue for test in tests)
        corrected = np.minimum(1, np.maximum.accumulate([3 * raw[0], 2 * raw[1], raw[2]]))
        for row, test in zip(rows.itertuples(), tests, strict=True):
            low, high = test.confidence_interval()
            assert (row.difference, row.difference_ci95) == pytest.approx(((low + high) / 2, (high - low) / 2))
            assert row.p_value_uncorrected == pytest.approx(test.pvalue)
            assert row.p_value == pytest.approx(corrected[raw.index(test.pvalue)])
            assert row.improvement_pct == pytest.approx(100 * (1 - delays[row.policy].mean() / delays["base"].mean()))


def test_holm_by_hand():
    p_values = pd.Series([0.04, 0.01, np.nan, 0.03, 0.6, 0.02, 0.7])
    corrected = holm(p_values, pd.Series([0, 0, 0, 0, 1, 2, 1]))
    np.testing.assert_allclose(corrected, [0.06, 0.03, np.nan, 0.06, 1, 0.02, 1])


def test_choosing_a_metric_does_not_change_its_p_values():
    runs = noisy_sweep([1, 2], {"base": 0, "a": -1, "b": 1})
    everything = compare(runs, ["size"]).query("metric == 'mean_delay_ms'").reset_index(drop=True)
    pd.testing.assert_frame_equal(everything, delay_rows(runs, ["size"]), check_exact=True)


def test_a_policys_summary_ignores_the_other_policies():
    runs = noisy_sweep([1, 2], {"a": 0, "b": 1e6})
    together = summarise(runs, ["size"]).query("policy == 'a'").reset_index(drop=True)
    pd.testing.assert_frame_equal(together, summarise(runs.query("policy == 'a'"), ["size"]), check_exact=True)


def test_equal_policies_are_called_different_at_the_tests_level():
    points, rng = 3000, np.random.default_rng(1)
    runs = runs_of({name: np.zeros(5) for name in "abcd"}).merge(pd.DataFrame({"size": range(points)}), how="cross")
    runs["mean_delay_ms"] = rng.normal(50, 5, len(runs))
    limits = stats.binom.interval(0.999, points, 0.05)
    alone = delay_rows(runs[runs["policy"] < "c"], ["size"])
    assert limits[0] <= (alone["p_value"] < 0.05).sum() <= limits[1]
    assert (delay_rows(runs, ["size"]).groupby("size")["p_value"].min() < 0.05).sum() <= limits[1]
    assert standings(runs, ["size"], "mean_delay_ms")["wins"].sum() <= limits[1]


def test_null_and_mixed_labels_are_points_like_any_other():
    runs = noisy_sweep([None, 5, "wide"], {"a": 0, "b": 9})
    assert summarise(runs, ["size"])["replications"].tolist() == [7] * 6
    assert delay_rows(runs, ["size"])["difference"].tolist() == pytest.approx([9] * 3, abs=2)


@pytest.mark.parametrize(
    "runs", [runs_of({"a": [4], "b": [3]}), runs_of({"a": [4, 4, 4], "b": [3, 3, 3]}, independent=False)]
)
def test_no_evidence_gives_means_but_no_intervals_tests_or_winner(runs):
    summary, row = summarise(runs, []), delay_rows(runs).iloc[0]
    assert summary["mean_delay_ms"].tolist() == [4, 3]
    assert summary.filter(like="_ci95").isna().all(axis=None)
    assert (row["difference"], row["improvement_pct"]) == (-1, 25)
    assert row[["difference_ci95", "p_value"]].isna().all()
    assert not standings(runs, [], "mean_delay_ms")[["wins", "ties"]].any(axis=None)


@pytest.mark.parametrize("baseline", ["fixed", "random"])
def test_one_varying_policy_is_enough_for_a_test(baseline):
    runs = runs_of({"fixed": [4, 4, 4], "random": [5, 6, 8]}, independent={"fixed": False})
    assert summarise(runs, [])["mean_delay_ms_ci95"].isna().tolist() == [True, False]
    assert delay_rows(runs, baseline=baseline)["p_value"][0] == pytest.approx(stats.ttest_1samp([5, 6, 8], 4).pvalue)


def test_zero_variance_and_rounding_noise():
    base = np.array([0.1, 0.1, 0.1])
    runs = runs_of({"base": base, "same": base, "nearly": np.nextafter(base, 1), "shifted": base + 1})
    assert summarise(runs, []).loc[0, ["mean_delay_ms", "mean_delay_ms_ci95"]].tolist() == [0.1, 0]
    assert delay_rows(runs)[["difference_ci95", "p_value"]].values.tolist() == [[0, 1], [0, 1], [0, 0]]


def test_only_replications_that_both_measured_are_paired():
    runs = runs_of({"a": [10, np.nan, 30, 40], "b": [9, 1, 27, np.nan], "none": [np.nan] * 4})
    rows = delay_rows(runs.sample(frac=1, random_state=0), baseline="a").set_index("policy")
    assert rows.loc["b", ["pairs", "difference", "improvement_pct"]].tolist() == [2, -2, 10]
    assert rows.loc["b", "p_value"] == pytest.approx(stats.ttest_rel([9, 27], [10, 30]).pvalue)
    assert rows.loc["none", ["difference", "improvement_pct", "p_value"]].isna().all()
    assert summarise(runs, [])["energy_j"].isna().all()


def test_improvement_is_positive_when_better_and_empty_from_zero():
    runs = runs_of({"a": [1, 1], "b": [1, 1]}, dropped={"b": 10})
    rows = compare(runs, []).set_index("metric")
    assert rows.loc["done", "improvement_pct"] == -10
    assert np.isnan(rows.loc["dropped", "improvement_pct"])
    assert "energy_j" not in rows.index


def test_one_policy_gives_an_empty_comparison_with_its_columns():
    comparison = compare(runs_of({"a": [1, 2]}), [])
    assert comparison.empty
    assert list(comparison.columns[:7]) == [
        *("policy", "baseline", "metric", "difference", "difference_ci95", "improvement_pct", "p_value")
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baseline": "tetrs"}, "Did you mean tetris"),
        ({"metrics": ["mean_delay"]}, "Did you mean mean_delay_ms"),
        ({"metrics": ["energy_j"]}, "empty in every run"),
    ],
)
def test_unknown_names_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        compare(runs_of({"tetris": [1], "sjf": [2]}), [], **options)
