import pytest


@pytest.fixture(autouse=True)
def _quick_report(monkeypatch):
    """Drawing takes seconds, and has its own tests. The runner only needs files with the report's names."""

    def write_report(results, folder):
        (folder / "figures").mkdir()
        paths = [folder / "figures" / "ranking.png", folder / "report.html"]
        for path in paths:
            path.write_text(f"{len(results.runs)} runs")
        return paths

    monkeypatch.setattr("edgesim.running.report_files.write_report", write_report)


@pytest.fixture
def runs_started(tmp_path, monkeypatch):
    """Gives the process id of each run that `Watched` has started since the last call with `forget`."""
    log = tmp_path / "runs.log"
    log.touch()
    monkeypatch.setenv("RUN_LOG", str(log))

    def read(forget=False):
        started = [int(pid) for pid in log.read_text().split()]
        if forget:
            log.write_text("")
        return started

    return read
