"""Arrivals that are written as dates or times of day."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from edgesim.errors import InputError
from edgesim.workload.formats.sheet import Sheet, is_empty, matches
from edgesim.workload.table import Column

_FRACTION = r"(?P<seconds>:\d\d)[.,](?P<digits>\d+)"
_ZONE = r":\d\d([.,]\d+)?\s*(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)$"
_HINT = 'Say how they are written under workload.trace, as in date_format: "%d/%m/%Y %H:%M:%S".'


def ms_since_earliest(sheet: Sheet, key: str, date_format: str | None) -> Column:
    cells = sheet.cells[key]
    sheet.refuse_any(key, is_empty(cells), "is empty, expected a date. Fill it in, or remove the row.")
    if date_format is None and (instants := _iso_instants(cells)) is not None:
        return _since_earliest(instants)
    zoned = matches(cells, _ZONE)
    sheet.refuse_any(
        key, zoned != zoned[0], "found {found}, but only some rows have a time zone. Give all one, or none."
    )

    # Whole seconds repeat, so few need parsing; and a format need not say which rows have a fraction.
    digits = pc.struct_field(pc.extract_regex(cells, _FRACTION), "digits")
    nanoseconds = np.asarray(
        pc.utf8_slice_codeunits(pc.utf8_rpad(pc.fill_null(digits, ""), 9, "0"), 0, 9).cast("int64")
    )
    seconds = pc.dictionary_encode(pc.replace_substring_regex(cells, _FRACTION, r"\1").combine_chunks())
    texts, rows = pd.Series(seconds.dictionary.to_pylist()), np.asarray(seconds.indices)
    formats = [re.sub(r":%S[.,]%f", ":%S", date_format)] if date_format else _likely_formats(texts[0])
    readings = [_parse(texts, one)[rows] for one in formats] or [np.full(len(rows), np.datetime64("NaT", "s"))]
    complete = [
        _since_earliest((reading - reading.min()).astype("timedelta64[ns]").astype(np.int64) + nanoseconds)
        for reading in readings
        if not np.isnat(reading).any() and reading.max() - reading.min() < np.timedelta64(250 * 365, "D")
    ]
    if not complete:
        unread = min((np.isnat(reading) for reading in readings), key=np.sum)
        like = "a number or a date" if unread[0] else "a date like the first row's"
        sheet.refuse(key, unread | ~unread.any(), f"found {{found}}, expected {like}. {_HINT}")
    for other in complete[1:]:
        if (differs := other != complete[0]).any():
            sheet.refuse(key, differs, f"in {{found}}, either the day or the month could come first. {_HINT}")
    return complete[0]


def _iso_instants(cells: Any) -> Any:
    for zone in (None, "UTC"):
        try:
            return np.asarray(cells.cast(pa.timestamp("ns", zone)).cast(pa.int64()))
        except pa.ArrowInvalid:
            continue
    return None


def _since_earliest(nanoseconds: Any) -> Column:
    elapsed: Column = (nanoseconds - nanoseconds.min()).view(np.uint64) / 1e6
    return elapsed


def _likely_formats(text: str) -> list[str]:
    if re.fullmatch(r"\d+:\d\d:\d\d", text):
        return ["elapsed"]
    if re.fullmatch(r"\d+:\d\d:\d\d\s*[AP]M", text, re.IGNORECASE):
        return ["%I:%M:%S %p"]
    if re.match(r"\d{4}-\d\d-\d\d", text) and not re.search(r"[A-SU-Y]", text.upper()):
        return ["ISO8601"]
    if numeric := re.fullmatch(
        r"\d\d?([./-])\d\d?\1(\d\d|\d{4})((,? )\d\d?:\d\d(:\d\d)?( ?[AP]M)?)?", text, re.IGNORECASE
    ):
        between, year, time, gap, seconds, noon = numeric.groups(default="")
        clock = time and f"{gap}{'%I' if noon else '%H'}:%M{seconds and ':%S'}{noon and noon[:-2] + '%p'}"
        orders = ["%d %m"] if between == "." else ["%d %m", "%m %d"]
        return [f"{order} {'%Y' if len(year) == 4 else '%y'}".replace(" ", between) + clock for order in orders]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        guesses = [guess_datetime_format(text, dayfirst=day_first) for day_first in (False, True)]
    return [guess for guess in dict.fromkeys(guesses) if guess and "%d" in guess and not re.match("%Y.?%d", guess)]


def _parse(texts: Any, date_format: str) -> Any:
    """NumPy datetimes, with NaT for what does not fit."""
    if date_format == "elapsed":
        elapsed = pd.to_timedelta(texts.where(texts.str.fullmatch(r"\d{1,6}:[0-5]\d:[0-5]\d")), errors="coerce")
        return np.datetime64(0, "s") + elapsed.to_numpy("timedelta64[s]")
    try:
        parsed = pd.to_datetime(texts.where(texts.str.contains(r"\d")), format=date_format, utc=True, errors="coerce")
    except (ValueError, re.error) as error:
        raise InputError(f"workload.trace.date_format: {error}. {_HINT}") from None
    return parsed.dt.tz_localize(None).to_numpy("datetime64[us]")
