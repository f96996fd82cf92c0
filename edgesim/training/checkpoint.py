"""All that a training needs to go on from the end of a round, in one file."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edgesim.errors import InputError
from edgesim.learning.model import Weights, pack_weights, unpack_weights
from edgesim.running.files import write_atomically


@dataclass(slots=True)
class Checkpoint:
    round: int
    weights: Weights
    best_round: int
    best_weights: Weights
    history: list[dict[str, Any]] = field(default_factory=list)
    """The rows of `training.csv`."""
    seconds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(("learning", "merging", "validation"), 0.0))

    def validation(self, number: int) -> dict[str, Any]:
        return next(row for row in self.history if row["round"] == number and "validation_score" in row)

    def save(self, file: Path) -> None:
        progress = {name: getattr(self, name) for name in ("round", "best_round", "history", "seconds")}
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("progress.json", json.dumps(progress, default=float))
            archive.writestr("weights.npz", pack_weights(self.weights))
            archive.writestr("best_weights.npz", pack_weights(self.best_weights))
        write_atomically(file, packed.getvalue())

    @classmethod
    def load(cls, file: Path) -> "Checkpoint":
        try:
            with zipfile.ZipFile(file) as archive:
                last, best = (unpack_weights(archive.read(f"{name}.npz"), file) for name in ("weights", "best_weights"))
                return cls(weights=last, best_weights=best, **json.loads(archive.read("progress.json")))
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
            raise InputError(f"{file}: this checkpoint is damaged. Delete it to start the training again.") from None
