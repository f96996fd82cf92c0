import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
HOMES = {"edgesim": "edgesim", "policies": "edgesim/policies", "scenarios": "edgesim/scenarios"}


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-index", "--quiet"]
    subprocess.run(command, check=True)


def test_the_wheel_holds_every_file_under_one_name_and_runs_in_an_empty_folder(tmp_path):
    source, site, empty = (tmp_path / name for name in ("source", "site", "empty"))
    for folder in HOMES:
        shutil.copytree(CHECKOUT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, source)
    expected = {
        f"{home}/{path.relative_to(source / folder).as_posix()}"
        for folder, home in HOMES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    pip("wheel", source, "--no-build-isolation", "--wheel-dir", tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected

    pip("install", wheel, "--target", site, "--no-compile")
    empty.mkdir()
    command = [site / "bin" / "edgesim", "run", "reference", "--policy", "tetris", "--set", "workload.tasks=20"]
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONVERBOSE": "1"}
    finished = subprocess.run(command, cwd=empty, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr[-3000:]
    assert str(site / "edgesim" / "policies" / "tetris.py") in finished.stderr
    assert "import 'tensorflow'" not in finished.stderr
    assert "import 'simpy'" in finished.stderr
    results = empty / "outputs" / "reference"
    assert "tetris" in (results / "report.html").read_text("utf-8")
    assert (results / "figures" / "ranking.pdf").stat().st_size
