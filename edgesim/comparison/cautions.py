"""Where a mean delay could mislead."""

import pandas as pd

DRIFT_LIMIT = 1.5
"""A steady system has a `delay_drift` of 1, and one whose delay grows in step with time 7/3."""


def cautions(summary: pd.DataFrame) -> pd.DataFrame:
    """For each row of the summary, the size of each reason for care, or empty where there is none."""
    shares = summary[["rejected", "dropped", "failed"]].div(summary["tasks"], axis=0)
    at_source = summary["mean_source_wait_ms"] / summary["mean_delay_ms"]
    drift = summary["delay_drift"]
    return shares.where(shares > 0).assign(
        drift=drift.where(drift > DRIFT_LIMIT), source=at_source.where(at_source > 0.5)
    )
