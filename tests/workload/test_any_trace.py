"""Whatever is in a trace, reading gives tasks that can be simulated, or an `InputError`."""

import csv
import io
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from input_files import SEEDED, replayed
from trace_samples import SAMPLES

from edgesim.errors import InputError
from edgesim.scenario.names import name_problem

FILES = [
    *SAMPLES.items(),
    ("csv", "task,type,arrival_ms,mcycles,cpu,deadline_ms\na,x,3,8.5,2,40\nb,y,0.25,1200,4,\nc,x,7,1,1,1\n"),
    ("csv", "arrival_ms;mcycles\n2024-03-01 10:00:00.5;1,5\n13/03/2024 10:00;2\n"),
    ("csv", "arrival_ms\tmcycles\n1/3/2024 10:00:00\t1\n13/3/2024 10:00:00\t2\n"),
]
ODD = ["", "-1", "-0", "0", "1e308", "1e999", "nan", "1,234", "1.234", "1 000", "NA", "=x", "9999", "٣", "9" * 30]
tokens = st.sampled_from([*ODD, *',;\t\n\r" :/+']) | st.text(max_size=3)


@pytest.mark.parametrize(("name", "sample"), FILES, ids=[name for name, _ in FILES])
@settings(max_examples=80, **SEEDED)
@given(edits=st.lists(st.tuples(st.integers(0, 10_000), tokens), min_size=1, max_size=3), cut=st.integers(0, 400))
def test_any_damage(tmp_path_factory, name, sample, edits, cut):
    pieces = re.split(r"([,;\s:/])", sample)
    for position, token in edits:
        pieces[position % len(pieces)] = token
    try:
        tasks = replayed(tmp_path_factory.getbasetemp(), "".join(pieces[: -cut if cut % 8 == 1 else None]), format=name)
    except InputError as error:
        assert re.match(r"(.*trace:\d+|workload\.trace\.\w+): ", str(error))  # noqa: PT017 - either outcome is right
        return
    assert tasks["arrival_ms"] == sorted(tasks["arrival_ms"])
    for key in ("arrival_ms", "mcycles", "cpu", "memory_gb", "disk_gb"):
        assert all(0 <= value < math.inf for value in tasks[key])
    assert not any(name_problem(text) for text in tasks["task"] + tasks["type"] if isinstance(text, str))


@settings(max_examples=150, **SEEDED)
@given(
    rows=st.lists(st.tuples(st.floats(0, 1e4), st.floats(0, 1e9), st.text(max_size=4)), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back_exactly(tmp_path_factory, rows, separator, mark, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerow(["arrival_ms", "note", "mcycles"])
    for arrival_ms, mcycles, note in [(0.5, 0.5, ""), *rows]:
        writer.writerow([repr(arrival_ms).replace(".", mark), note.replace("\0", ""), repr(mcycles).replace(".", mark)])
    tasks = replayed(tmp_path_factory.getbasetemp(), text.getvalue())
    expected = sorted([(0.5, 0.5), *(row[:2] for row in rows)], key=lambda row: row[0])
    assert list(zip(tasks["arrival_ms"], tasks["mcycles"], strict=True)) == expected
