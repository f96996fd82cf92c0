"""How metrics, numbers and labels are written, wherever they appear."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

NOTHING = "-"
_TITLES = {
    "mean_delay_ms": "mean delay",
    "p95_delay_ms": "95th percentile delay",
    "deadline_miss_rate": "missed deadlines",
    "dropped": "dropped tasks",
    "failed": "failed tasks",
    "throughput_per_s": "throughput per s",
}
# A column's suffix, then its units from small to large, each with its size and the typical value at which it ends.
_UNITS = {
    "_ms": [("ms", 1, 1e5), ("s", 1e3, 3.6e7), ("h", 3.6e6, math.inf)],
    "_j": [("J", 1, 1e5), ("kJ", 1e3, 1e8), ("MJ", 1e6, math.inf)],
    "cost": [("millionths", 1e-6, 1e-4), ("thousandths", 1e-3, 0.1), ("", 1, math.inf)],
    "_rate": [("%", 0.01, math.inf)],
    "_share": [("%", 0.01, math.inf)],
}


@dataclass(frozen=True)
class Measure:
    """A metric with a unit that suits its values."""

    title: str
    unit: str
    unit_size: float

    @classmethod
    def of(cls, metric: str, values: Any) -> "Measure":
        sizes = np.abs(np.asarray(values, dtype=float))
        sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
        typical = np.median(sizes) if len(sizes) else 1.0
        for suffix, units in _UNITS.items():
            if metric.endswith(suffix):
                unit, size, _ = next(choice for choice in units if typical < choice[2])
                return cls(metric_title(metric), unit, size)
        return cls(metric_title(metric), "", 1)

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def write(self, value: float, ci95: float = math.nan, signed: bool = False, like: float = math.nan) -> str:
        """With the decimals of `like`, so that a column lines up, unless that would leave too few digits."""
        value, ci95 = value / self.unit_size, ci95 / self.unit_size
        decimals = _decimals(like / self.unit_size) if like > 0 else _decimals(value or ci95)
        text = ("+" if signed and value > 0 else "") + _fixed(value, decimals, fewest_digits=1 if signed else 2)
        return text if math.isnan(ci95) else f"{text} ± {_fixed(ci95, decimals, fewest_digits=1)}"


def metric_title(metric: str) -> str:
    return _TITLES.get(metric) or metric.removesuffix("_ms").removesuffix("_j").replace("_", " ")


def number(value: float, digits: int = 3) -> str:
    """At least so many significant digits, and every digit before the point."""
    if math.isnan(value):
        return NOTHING
    if value == 0:
        return "0"
    if not 1e-3 <= abs(value) < 1e9:
        return f"{value:.{digits - 1}e}"
    return f"{value:.{_decimals(value, digits)}f}"


def _fixed(value: float, decimals: int, fewest_digits: int) -> str:
    decimals = max(decimals, _decimals(value, fewest_digits))
    return f"{value:.{decimals}f}" if abs(value) < 1e9 and decimals <= 5 else number(value)


def _decimals(value: float, digits: int = 3) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value and math.isfinite(value) else 0


def percent(share: float) -> str:
    """Never rounds a little down to none, or nearly all up to all."""
    if 0 < share < 1e-4:
        return "<0.01%"
    if 0.995 <= share < 1:
        return ">99%"
    return NOTHING if math.isnan(share) else f"{number(100 * share, digits=2)}%"


def signed_percent(value: float) -> str:
    if value == 0:
        return "0%"
    return NOTHING if math.isnan(value) else f"{value:+.{1 if abs(value) < 100 else 0}f}%"


def p_value(value: float) -> str:
    return NOTHING if math.isnan(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def label(value: object) -> str:
    """A name or a swept value as one line, the same before and after a trip through a CSV file."""
    if pd.isna(value):
        return "null"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return "".join(character if character.isprintable() else " " for character in text)


def shortened(text: str, most: int) -> str:
    """Keeps both ends, as names often differ only in the last few characters."""
    return text if len(text) <= most else f"{text[: most - 1 - most // 3]}…{text[-(most // 3) :]}"


def short_keys(keys: Sequence[str]) -> list[str]:
    """Dotted keys without the leading parts that are not needed to tell them apart."""

    def shortest(key: str) -> str:
        parts = key.split(".")
        endings = (".".join(parts[start:]) for start in reversed(range(len(parts))))
        return next((end for end in endings if sum(f".{other}".endswith(f".{end}") for other in keys) == 1), key)

    return [label(shortest(key)) for key in keys]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 8) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
