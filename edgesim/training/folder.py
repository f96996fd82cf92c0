"""A training's folder. An earlier model stays in place until the new one is whole, and then moves to `previous/`."""

import json
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from os.path import lexists
from pathlib import Path
from typing import Any

import pandas as pd

from edgesim.errors import InputError
from edgesim.learning.model import DESCRIPTION, WEIGHTS, Model
from edgesim.reporting.report import write_training_report
from edgesim.running.csv_files import write_frame
from edgesim.running.files import write_atomically
from edgesim.running.layout import FIGURES, MANIFEST, PREVIOUS, REPORT, SCENARIO
from edgesim.running.manifest import find_manifest

HISTORY = "training.csv"
FILES = (
    *(f"{FIGURES}/{name}.{kind}" for name in ("validation", "episodes") for kind in ("png", "pdf")),
    *(REPORT, SCENARIO, HISTORY, WEIGHTS, DESCRIPTION, MANIFEST),
)
"""In the order in which they appear."""


class TrainingFolder:
    """Use it only while holding the folder's lock."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self._work = path, path / ".training"
        self.checkpoint = self._work / f"{fingerprint}.zip"
        self._staging, self._publishing = self._work / "staged", self._work / "publishing"

    def prepare(self) -> None:
        self._refuse_to_replace()
        self._work.mkdir(exist_ok=True)

    def _refuse_to_replace(self) -> None:
        is_ours = self._publishing.exists() or (find_manifest(self.path) or {}).get("kind") == "training"
        in_the_way = [name for name in FILES if lexists(self.path / name) and not is_ours]
        in_the_way += [name for name in (FIGURES, PREVIOUS) if (self.path / name).is_file()]
        if in_the_way:
            raise InputError(
                f"{self.path / in_the_way[-1]}: training needs this name, and will not replace a file that is not "
                "from an earlier training. Choose another folder with --out."
            )

    def publish(self, model: Model, history: pd.DataFrame, scenario_text: str, manifest: dict[str, Any]) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir()
        write_frame(history, self._staging / HISTORY)
        texts = {SCENARIO: scenario_text, MANIFEST: json.dumps(manifest, indent=2) + "\n"}
        for name, content in (model.files() | texts).items():
            write_atomically(self._staging / name, content)
        write_training_report(self._staging)

        self._refuse_to_replace()
        self._publishing.touch()
        previous = self.path / PREVIOUS / datetime.now(UTC).strftime("%Y-%m-%dT%H-%M-%S.%fZ")
        _move(FILES[::-1], self.path, previous)
        _move(FILES, self._staging, self.path)
        self._publishing.unlink()
        shutil.rmtree(self._staging)
        self.checkpoint.unlink()
        with suppress(OSError):  # other unfinished trainings stay
            self._work.rmdir()


def _move(names: tuple[str, ...], source: Path, destination: Path) -> None:
    for name in names:
        if lexists(source / name):
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).replace(destination / name)
