import math

import pytest

from edgesim.reporting.wording import Measure, label, percent, short_keys, shortened


@pytest.mark.parametrize(
    ("metric", "value", "ci95", "heading", "text"),
    [
        ("mean_delay_ms", 14.236, 0.318, "mean delay (ms)", "14.2 ± 0.3"),
        ("mean_delay_ms", 14.236, 0.004, "mean delay (ms)", "14.2 ± 0.004"),
        ("makespan_ms", 60009.4, math.nan, "makespan (ms)", "60009"),
        ("makespan_ms", 7.2e9, 3.6e7, "makespan (h)", "2000 ± 10"),
        ("deadline_miss_rate", 0.0312, 0.002, "missed deadlines (%)", "3.12 ± 0.20"),
        ("cost", 0.00004321, math.nan, "cost (millionths)", "43.2"),
        ("mean_slowdown", 0.00004321, math.nan, "mean slowdown", "4.32e-05"),
    ],
)
def test_numbers_get_a_unit_and_a_precision_that_suit_them(metric, value, ci95, heading, text):
    measure = Measure.of(metric, [value])
    assert (measure.heading, measure.write(value, ci95)) == (heading, text)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share) for share in (0, 1e-7, 0.25, 0.9999, 1)] == ["0%", "<0.01%", "25%", ">99%", "100%"]


def test_a_label_is_the_same_after_a_trip_through_csv():
    assert [label(value) for value in (5, 5.0, None, math.nan, True)] == ["5", "5", "null", "null", "true"]


def test_shortened_names_stay_distinct():
    assert short_keys(["a.cpu", "b.cpu", "workload.tasks"]) == ["a.cpu", "b.cpu", "tasks"]
    assert shortened("a-very-long-policy-name-v2", 12) == "a-very-…e-v2"
