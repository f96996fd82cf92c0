import errno
import json
import os
import shutil

import pytest
from studies import everything_in, one_run, result_bytes, study

import edgesim
from edgesim import InputError, RunError
from edgesim.running.files import lock_folder


def test_earlier_results_move_whole_and_the_users_files_stay(tmp_path):
    first = edgesim.run(one_run(), out=tmp_path)
    earlier = everything_in(tmp_path)
    mine = [tmp_path / name for name in ("notes.txt", "figures/mine.png", "details/mine.csv", "previous/mine.txt")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    second = edgesim.run(one_run(replications=2), out=tmp_path)
    edgesim.run(one_run(replications=3), out=tmp_path)

    oldest, newer = sorted(path for path in (tmp_path / "previous").iterdir() if path.is_dir())
    assert everything_in(oldest) == earlier
    assert len(edgesim.load_results(newer).runs) == 2
    assert [path.read_text() for path in mine] == ["mine"] * 4
    assert (len(first.tasks), len(second.tasks)) == (40, 80), "results that are open follow their files"


@pytest.mark.parametrize(
    "name", ["tasks.csv", "scenario.yaml", "manifest.json", "report.html", "figures/ranking.png", "figures", "previous"]
)
def test_a_users_file_with_a_results_name_is_refused_before_anything_runs(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"files": ["mine"]}')
    with pytest.raises(InputError, match=f"{name}: edgesim needs this name"):
        edgesim.run(one_run(), out=tmp_path)
    assert everything_in(tmp_path) == {name: b'{"files": ["mine"]}'}


def test_a_run_does_not_move_its_own_input_and_bad_input_moves_nothing(tmp_path):
    edgesim.run(one_run(), out=tmp_path)
    before = everything_in(tmp_path)
    for scenario, message in [
        (tmp_path / "scenario.yaml", "would move it"),
        (edgesim.Scenario.load(tmp_path / "scenario.yaml"), "would move it"),
        (one_run(workload={"trace": {"path": str(tmp_path / "tasks.csv")}}), "would move it"),
        (one_run(workload={"trace": {"path": str(tmp_path / "absent.csv")}}), "absent.csv"),
        (one_run(policies=["round-robbin"]), "Did you mean round-robin"),
    ]:
        with pytest.raises(InputError, match=message):
            edgesim.run(scenario, out=tmp_path)
        assert everything_in(tmp_path) == before


def test_a_manifest_cannot_send_a_run_after_files_outside_its_folder(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "thesis.tex"
    outside.write_text("mine")
    manifest = edgesim.run(one_run(), out=out).manifest
    manifest["files"] += ["../thesis.tex", str(outside), "figures/../../thesis.tex"]
    (out / "manifest.json").write_text(json.dumps(manifest))
    edgesim.run(one_run(), out=out)
    assert outside.read_text() == "mine"


def test_folders_that_cannot_take_results_are_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"kind": "training"}')
    with pytest.raises(InputError, match="holds a trained model"):
        edgesim.run(one_run(), out=tmp_path)
    with pytest.raises(InputError, match="it is a file"):
        edgesim.run(one_run(), out=tmp_path / "manifest.json")
    with pytest.raises(InputError, match="cannot write here"):
        edgesim.run(one_run(), out=tmp_path / ("long" * 100))
    with lock_folder(tmp_path / "busy"), pytest.raises(InputError, match="another edgesim process"):
        edgesim.run(one_run(), out=tmp_path / "busy")


class Killed(BaseException):
    pass


def stop_changing_the_disk(monkeypatch, after):
    """From the chosen change on, none happens, so that no clean-up can do what a killed process could not."""
    left = after

    def guarded(change):
        def call(*arguments, **options):
            nonlocal left
            left -= 1
            if left < 0:
                raise Killed
            return change(*arguments, **options)

        return call

    for name in ("replace", "rename", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


def test_a_kill_at_any_step_loses_nothing_and_shows_nothing_unfinished(tmp_path, monkeypatch):
    edgesim.run(one_run(seed=1), out=tmp_path / "earlier")
    edgesim.run(one_run(seed=2), out=tmp_path / "unbroken")
    earlier, unbroken = everything_in(tmp_path / "earlier"), result_bytes(tmp_path / "unbroken")
    for step in range(0, 1000, 4):
        out = tmp_path / str(step)
        shutil.copytree(tmp_path / "earlier", out)
        try:
            with monkeypatch.context() as patch:
                stop_changing_the_disk(patch, step)
                edgesim.run(one_run(seed=2), out=out)
            break
        except Killed:
            pass
        if (out / "manifest.json").exists():
            assert result_bytes(out) in (unbroken, result_bytes(tmp_path / "earlier"))
        edgesim.run(one_run(seed=2), out=out)
        assert result_bytes(out) == unbroken
        assert everything_in(min((out / "previous").iterdir())) == earlier
        assert not (out / ".unfinished").exists()
    assert 40 < step < 900


@pytest.mark.parametrize(("files_that_fit", "kept"), [(5, 5), (14, 12)], ids=["while simulating", "while merging"])
def test_a_full_disk_keeps_the_finished_runs(tmp_path, monkeypatch, files_that_fit, kept):
    room = iter(range(files_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(RunError, match=f"No space left on device.\n{kept} of 12 runs are kept"):
            edgesim.run(study(), out=tmp_path, jobs=1)
    assert [name.endswith(".zip") for name in everything_in(tmp_path)] == [True] * kept
    assert edgesim.run(study(), out=tmp_path).manifest["resumed_runs"] == kept


def test_the_numbers_are_published_even_if_the_report_fails(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("edgesim.running.report_files.write_report", lambda results, folder: 1 / 0)
        with pytest.raises(RunError, match="report could not be drawn"):
            edgesim.run(one_run(), out=tmp_path)
    assert len(edgesim.load_results(tmp_path).runs) == 1

    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match=r"report\.html: edgesim needs this name"):
        edgesim.report(tmp_path)
    (tmp_path / "report.html").unlink()
    assert edgesim.report(tmp_path).read_text() == "1 runs"
    edgesim.run(one_run(), out=tmp_path)
    assert len(list(tmp_path.glob("previous/*/report.html"))) == 1
