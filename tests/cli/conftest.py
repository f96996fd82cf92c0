import shlex
from typing import NamedTuple

import pytest
from studies import skip_drawing

from edgesim.cli import main


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Runs a line such as `edgesim run study.yaml` in an empty folder, in this process."""
    monkeypatch.chdir(tmp_path)
    skip_drawing(monkeypatch)

    def run(line):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "edgesim"
        capsys.readouterr()
        with pytest.raises(SystemExit) as end:
            main(arguments)
        return Finished(end.value.code, *capsys.readouterr())

    return run
