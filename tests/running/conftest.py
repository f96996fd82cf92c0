import pytest
from studies import skip_drawing


@pytest.fixture(autouse=True)
def _quick_report(monkeypatch):
    skip_drawing(monkeypatch)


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
