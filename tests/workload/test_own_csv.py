"""A user's CSV gives the tasks of the clean file, or a message with the line and the cause."""

import gzip
import re

import pytest
from builders import scenario
from input_files import refusal, replayed

import edgesim
from edgesim.scenario import limits

HEADER = "task,type,arrival_ms,mcycles,cpu,deadline_ms\n"
ROWS = ["a,sensor,0,8.5,2,40\n", "b,video,0.25,1200,4,\n", "c,sensor,1500.5,4,1,12.5\n"]
CLEAN = HEADER + "".join(ROWS)
TASKS = {
    "task": ["a", "b", "c"],
    "type": ["sensor", "video", "sensor"],
    "arrival_ms": [0, 0.25, 1500.5],
    "mcycles": [8.5, 1200, 4],
    "cpu": [2, 4, 1],
    "memory_gb": [0, 0, 0],
    "disk_gb": [0, 0, 0],
    "input_kb": [0, 0, 0],
    "deadline_ms": [40, None, 12.5],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "gzipped": gzip.compress(CLEAN.encode()),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and thousands": GERMAN.replace("1200", "1.200").replace("1500,5", "1\u202f500,5"),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "all quoted, with spaces": "".join(f'"{line}"\n'.replace(",", '","') for line in CLEAN.splitlines()),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces before quotes": CLEAN.replace(",sensor", ', "sensor"'),
    "header spelling": "Task, TYPE ,Arrival (ms),MCycles,CPU,deadline-ms\n" + "".join(ROWS),
    "title": f'sep=,\nArrivals, "as measured\n\n{CLEAN}',
    "empty rows": f"{HEADER}\n{ROWS[0]},,,,,\n{ROWS[1]}  \n{ROWS[2]}\n\n",
    "unsorted": HEADER + "".join(reversed(ROWS)),
    "index column": "".join(f"{number or ''},{line}\n" for number, line in enumerate(CLEAN.splitlines())),
    "notes over two lines": CLEAN.replace("\n", ',"see\nabove"\n'),
    "Latin-1 in another column": CLEAN.replace("\n", ",é\n").encode("latin-1"),
    "trailing commas": HEADER + "".join(ROWS).replace("\n", ",,\n"),
    "no trailing comma": CLEAN.replace(",\n", "\n"),
    "exponent": CLEAN.replace("1200", "1.2E+03"),
    "empty need is the default": CLEAN.replace("4,1,12.5", "4,,12.5"),
}


@pytest.mark.parametrize("form", SAME)
def test_same_as_the_clean_file(tmp_path, form):
    assert replayed(tmp_path, SAME[form]) == TASKS


REFUSED = {
    ":3: mcycles: found 'n/a'": CLEAN.replace("1200", "n/a"),
    ":3: mcycles: found 'nan'": CLEAN.replace("1200", "nan"),
    ":3: mcycles: found '1e999'": CLEAN.replace("1200", "1e999"),
    ":3: mcycles: found '-1', expected 0 or more": CLEAN.replace("1200", "-1"),
    ":3: mcycles: is empty": CLEAN.replace("1200", ""),
    ":6: mcycles: found 'x'": f"Title\n\n{HEADER}{ROWS[0]}\nb,v,1,x,1,1\n",
    ":6: cpu: found 'x'": CLEAN.replace("\n", ',"two\nlines"\n').replace("1200,4", "1200,x").replace("a,", "\na,"),
    ":3: arrival_ms: is empty": "note,arrival_ms,mcycles\na,1,1\nforgotten,,\n",
    ":2: expected 6 fields, found 7": CLEAN.replace("8.5", "8,5"),
    ":4: expected 6 fields, found 4": CLEAN[:-8],
    ":2: cannot split this row": 'arrival_ms,mcycles,note\n1,1,"open\n2,2,x\n3,3,y\n',
    ":5: this row holds the totals": f"{CLEAN}Total,,1500.75,1212.5,7,\n",
    ":8: this row holds the totals": "arrival_ms,mcycles\n" + "".join(f"{n},2\n" for n in range(6)) + "15,12\n",
    ":5: arrival_ms: found 'arrival_ms'": CLEAN + CLEAN,
    ":1: the header has no column mcycles. Is it cycles?": CLEAN.replace("mcycles", "cycles"),
    ":1: columns 5 and 6 are both named": CLEAN.replace("deadline_ms", "cpu"),
    ":2: there is no row": HEADER,
    ":1: the file is empty": "",
    ":3: type: pandas would read the name 'NA'": CLEAN.replace("video", "NA"),
    ":3: task: a spreadsheet would take '=1+1'": CLEAN.replace("b,", "=1+1,"),
    ":3: type: '\\x1b[2J' has a control character": CLEAN.replace("video", "\x1b[2J"),
    ":3: type: 'cam\ufffdra' is not UTF-8": CLEAN.replace("video", "caméra").encode("latin-1"),
    ":2: mcycles: '1,200' could be thousands or decimals": "arrival_ms;mcycles\n0;1,200\n",
    ":2: mcycles: '1.200' could be thousands or decimals": "arrival_ms;mcycles\n0;1.200\n",
    ":2: arrival_ms: '45352.3333333333' looks like": "arrival_ms,mcycles\n45352.3333333333,1\n45365,1\n",
    "arrival_ms reaches 1.7e+15": "arrival_ms,mcycles\n1700000000000000,1\n",
    "is not UTF-8 text": CLEAN.encode("utf-16"),
    "cut short or damaged": gzip.compress(CLEAN.encode())[:-9],
}


@pytest.mark.parametrize("expected", REFUSED)
def test_refused(tmp_path, expected):
    assert expected in refusal(replayed, tmp_path, REFUSED[expected])


@pytest.mark.parametrize(("decimal", "mcycles"), [(",", 1.2), (".", 1200)])
def test_the_decimal_option_settles_a_doubt(tmp_path, decimal, mcycles):
    assert replayed(tmp_path, "arrival_ms;mcycles\n0;1,200\n", decimal=decimal)["mcycles"] == [mcycles]


def test_rows_that_merely_add_up_are_tasks(tmp_path):
    assert replayed(tmp_path, "arrival_ms,mcycles\n0,1\n1,2\n2,3\n3,6\n")["mcycles"] == [1, 2, 3, 6]


def arrivals(folder, texts, **options):
    content = "arrival_ms;mcycles\n" + "".join(f"{text};1\n" for text in texts)
    return replayed(folder, content, **options)["arrival_ms"]


DAY = 86_400_000


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1700000000000", "1700000000001.5"], [1_700_000_000_000, 1_700_000_000_001.5]),
        (["2024-02-28T23:59:59.5", "2024-03-01 00:00:00"], [0, DAY + 500]),
        (["2024-03-31T01:00:00+01:00", "2024-03-31T03:00:00.000001+02:00"], [0, 3_600_000.001]),
        (["2024-03-01 10:00:00,25", "2024-03-01 10:00:01"], [0, 750]),
        (["2024-03-01 10:00:00 UTC", "2024-03-02 10:00:00 UTC"], [0, DAY]),
        (["2024/03/01 10:00", "2024/03/02 10:00"], [0, DAY]),
        (["01.03.2024 10:00:00", "02.03.2024 10:00:00"], [0, DAY]),
        (["12/03/2024 10:00", "13/03/2024 10:00"], [0, DAY]),
        (["3/12/24 11:00:00 AM", "3/13/24 1:00:00 PM"], [0, DAY + 7_200_000]),
        (["01/02/2024 10:00:00", "01/02/2024 10:00:02.5"], [0, 2500]),
        (["1 Mar 2024 10:00:00", "2 Mar 2024 10:00:00"], [0, DAY]),
        (["9:59:59.75", "25:00:00"], [0, 54_000_250]),
    ],
)
def test_dates_count_from_the_earliest(tmp_path, texts, expected):
    assert arrivals(tmp_path, texts) == expected


def test_doubtful_dates_need_a_format(tmp_path):
    texts = ["01/02/2024", "02/02/2024"]
    assert ":3: arrival_ms: in '02/02/2024', either the day or the month" in refusal(arrivals, tmp_path, texts)
    assert arrivals(tmp_path, texts, date_format="%d/%m/%Y") == [0, DAY]
    assert arrivals(tmp_path, texts, date_format="%m/%d/%Y") == [0, 31 * DAY]
    assert arrivals(tmp_path, ["00:01.5", "01:00.0"], date_format="%M:%S.%f") == [0, 58_500]
    assert ":3: arrival_ms: found 'soon'" in refusal(arrivals, tmp_path, ["2024-03-01", "soon"])
    assert "only some rows" in refusal(arrivals, tmp_path, ["2024-03-01T10:00:00Z", "2024-03-01T10:00:00"])
    assert "Remove scale" in refusal(arrivals, tmp_path, ["2024-03-01"], scale={"arrival_ms": 1000})
    assert "date_format" in refusal(arrivals, tmp_path, ["2024-03-01"], date_format="%Q")


@pytest.mark.parametrize(
    ("names", "expected"), [(["7", "8"], [7, 8]), (["7.0", "8.0"], [7, 8]), (["7", "007"], ["7", "007"])]
)
def test_task_names_are_numbers_only_if_nothing_is_lost(tmp_path, names, expected):
    content = "task,arrival_ms,mcycles\n" + "".join(f"{name},0,1\n" for name in names)
    assert replayed(tmp_path, content)["task"] == expected


def test_columns_and_scale(tmp_path):
    content = "Start (s),cpu,Size,Cores\n2,30,1,4\n1,20,2,8\n"
    columns = {"arrival_ms": "start s", "mcycles": "cpu", "input_kb": "Size"}
    tasks = replayed(tmp_path, content, columns=columns, scale={"arrival_ms": 1000, "input_kb": 125})
    assert (tasks["task"], tasks["arrival_ms"], tasks["mcycles"]) == ([0, 1], [1000, 2000], [20, 30])
    assert (tasks["input_kb"], tasks["cpu"]) == ([250, 125], [1, 1])
    assert "no column Kores. Is it Cores?" in refusal(replayed, tmp_path, content, columns=columns | {"cpu": "Kores"})
    assert "has no disk_gb" in refusal(replayed, tmp_path, content, columns=columns, scale={"disk_gb": 2})


def test_one_run_of_tasks_csv_replays_exactly_and_two_are_refused(tmp_path):
    types = {"a": {"mcycles": {"exponential": 9}, "deadline_ms": 20}, "b": {"mcycles": 1, "cpu": {"choice": [0.5, 2]}}}
    settings = scenario(workload={"tasks": 50, "rate_per_s": 100, "types": types}, replications=2)
    tasks = edgesim.run(settings, jobs=1).tasks
    tasks[tasks.replication == 0].to_csv(tmp_path / "tasks.csv", index=False)
    again = edgesim.run(scenario(workload={"trace": tmp_path / "tasks.csv"}), jobs=1).tasks
    assert again.to_csv(index=False) == (tmp_path / "tasks.csv").read_text()
    assert ":52: replication: '1' starts a second run" in refusal(replayed, tmp_path, tasks.to_csv(index=False))


@pytest.mark.parametrize(("limit", "expected"), [("TASKS", "of 3 rows"), ("TRACE_BYTES", "of 3 bytes")])
def test_a_trace_past_a_limit_is_refused(tmp_path, monkeypatch, limit, expected):
    monkeypatch.setattr(limits, limit, 3)
    assert expected in refusal(replayed, tmp_path, gzip.compress(CLEAN.encode()))
