import pandas as pd
import pytest
from scipy import stats

import edgesim

SYSTEM = {
    "node_types": {"slow": {"speed_ghz": 1, "cpu": 1}, "fast": {"speed_ghz": 2, "cpu": 1}},
    "clusters": {"a": {"nodes": {"slow": 2}}, "b": {"nodes": {"slow": 1, "fast": 1}}},
    "workload": {"tasks": 30, "rate_per_s": 500, "types": {"job": {"mcycles": {"exponential": 5}}}},
}


def test_every_comparison_of_a_real_study_agrees_with_scipy():
    results = edgesim.run(SYSTEM | {"replications": 6, "policies": ["random", "sjf", "round-robin"]}, jobs=1)
    by_policy = results.runs.set_index(["policy", "replication"]).sort_index()
    varying = results.comparison.query("difference_ci95 > 0")
    assert {"mean_delay_ms", "makespan_ms", "throughput_per_s"} <= set(varying["metric"])
    for row in varying.itertuples():
        test = stats.ttest_rel(by_policy.loc[row.policy, row.metric], by_policy.loc["random", row.metric])
        interval = (row.difference - row.difference_ci95, row.difference + row.difference_ci95)
        assert (*interval, row.p_value_uncorrected) == pytest.approx((*test.confidence_interval(), test.pvalue))


def test_two_copies_of_random_differ_only_as_often_as_the_level_allows():
    twins, studies = [{"use": "random", "name": name} for name in ("one", "two")], 100
    results = edgesim.run(SYSTEM | {"replications": 3, "policies": twins, "sweep": {"seed": [*range(studies)]}}, jobs=1)
    p_values = results.compare(metrics="mean_delay_ms")["p_value"]
    assert (p_values < 0.05).sum() <= stats.binom.ppf(0.995, studies, 0.05)
    assert stats.kstest(p_values, "uniform").pvalue > 0.005


def test_replaying_one_trace_is_evidence_only_about_a_policy_that_varies(tmp_path):
    pd.DataFrame({"arrival_ms": range(20), "mcycles": range(20, 0, -1)}).to_csv(tmp_path / "trace.csv", index=False)
    study = {"workload": {"trace": {"path": str(tmp_path / "trace.csv")}}, "replications": 3}
    results = edgesim.run(SYSTEM | study | {"policies": ["round-robin", "sjf", "random"]}, jobs=1)
    assert results.summary["mean_delay_ms_ci95"].notna().tolist() == [False, False, True]
    assert results.compare(metrics="mean_delay_ms")["p_value"].notna().tolist() == [False, True]
