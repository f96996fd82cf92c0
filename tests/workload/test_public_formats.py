import gzip
import hashlib
from typing import get_args

import pytest
from input_files import refusal, replayed, trace_scenario
from trace_samples import SAMPLES, job

from edgesim.scenario.schema import TraceFormat
from edgesim.workload.formats import swf
from edgesim.workload.formats.readers import READERS
from edgesim.workload.traces import read_trace

# The largest node has 1 cpu, 8 GB of memory and 8 GB of disk.
EXPECTED = {
    "swf": (
        {
            "task": [3, 2, 5],
            "arrival_ms": [0, 2000, 2000],
            "mcycles": [0, 1500, 2000],
            "cpu": [2, 4, 1],
            "memory_gb": [2, 1, 0],
        },
        {"unknown run time": 1, "unknown processors": 1, "unknown submit time": 1},
    ),
    "alibaba-2023": (
        {
            "task": ["early", "late"],
            "arrival_ms": [0, 10_000],
            "mcycles": [4000, 5000],
            "cpu": [4, 1.5],
            "memory_gb": [2, 0.5],
        },
        {"never scheduled": 1, "bad times": 2},
    ),
    "alibaba-2018": (
        {
            "task": ["j_2/M1", "j_1/M1"],
            "arrival_ms": [0, 7000],
            "mcycles": [0, 2000],
            "cpu": [2, 0.5],
            "memory_gb": [8, 2],
        },
        {"not terminated": 1, "no request": 2, "bad times": 2},
    ),
    "google-2011": (
        {
            "task": ["7_1", "7_0"],
            "arrival_ms": [0, 0],
            "mcycles": [3000, 1000],
            "cpu": [0.5, 0],
            "memory_gb": [2, 0],
            "disk_gb": [1, 0],
        },
        {"no submit": 1, "before the trace": 1, "not finished": 2, "no request": 2},
    ),
    "azure-functions-2021": ({"arrival_ms": [0, 500], "mcycles": [8000, 0], "cpu": [1, 1]}, {"bad times": 3}),
}
SAVED = {
    "plain": str.encode,
    "gzipped": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n") + "\r\n").encode(),
}


def test_every_format_has_a_reader():
    assert set(READERS) == set(get_args(TraceFormat)) == {"csv", *SAMPLES}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_hand_worked_rows(tmp_path, name, saved):
    content, (columns, skipped) = SAVED[saved](SAMPLES[name]), EXPECTED[name]
    tasks = replayed(tmp_path, content, format=name)
    assert {key: tasks[key] for key in columns} == columns
    loaded = read_trace(trace_scenario(tmp_path, content, format=name).workload.trace)
    assert (loaded.skipped, loaded.rows) == (skipped, len(tasks["task"]) + sum(skipped.values()))
    assert loaded.sha256 == hashlib.sha256(content).hexdigest()


def test_a_header_on_alibaba_2018_is_no_row(tmp_path):
    headed = "task_name,instance_num,job_name,task_type,status,start_time,end_time,plan_cpu,plan_mem\n"
    settings = trace_scenario(tmp_path, headed + SAMPLES["alibaba-2018"], format="alibaba-2018")
    assert read_trace(settings.workload.trace).rows == 7


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_of_another_format_is_refused(tmp_path, name):
    for other in SAMPLES.keys() - {name}:
        assert "trace" in refusal(replayed, tmp_path, SAMPLES[other], format=name)
    assert "give the trace's format" in refusal(replayed, tmp_path, SAMPLES[name])


def test_swf_lines_are_counted_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(swf, "BLOCK_BYTES", 70)
    assert replayed(tmp_path, SAMPLES["swf"], format="swf")["task"] == [3, 2, 5]
    assert ":10: expected 18 fields, found 2" in refusal(replayed, tmp_path, SAMPLES["swf"] + "7 13", format="swf")
    assert ":10: run time: found 'x'" in refusal(replayed, tmp_path, SAMPLES["swf"] + job(7, 1, "x", 1), format="swf")


def test_a_trace_with_nothing_usable_says_why(tmp_path):
    assert "no usable task (skipped: 1 unknown run time)" in refusal(replayed, tmp_path, job(1, 0, -1, 1), format="swf")
