"""A trained model: plain arrays beside a JSON description, so that loading one never runs code."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgesim.errors import InputError

FORMAT = 1
DESCRIPTION, WEIGHTS = "model.json", "weights.npz"
MOST_BYTES = 2**30

Weights = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True, eq=False)
class Model:
    weights: Weights
    description: Mapping[str, Any]
    """What `model.json` holds: the policy, the version of its features, the settings and what it was trained on."""

    def files(self) -> dict[str, bytes]:
        """The same model gives the same bytes."""
        packed = pack_weights(self.weights)
        description = {"format": FORMAT, **self.description, "weights_sha256": hashlib.sha256(packed).hexdigest()}
        return {WEIGHTS: packed, DESCRIPTION: (json.dumps(description, indent=2) + "\n").encode()}


def pack_weights(weights: Weights) -> bytes:
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **weights)
    return packed.getvalue()


def load_model(folder: Path) -> Model:
    if folder.name in (DESCRIPTION, WEIGHTS):
        folder = folder.parent
    try:
        files = [(folder / name).stat() for name in (DESCRIPTION, WEIGHTS)]
        if sum(file.st_size for file in files) > MOST_BYTES:
            raise InputError(f"{folder}: the model is over {MOST_BYTES // 2**20:,} MB.")
        return _load(folder.absolute(), *((file.st_ino, file.st_size, file.st_mtime_ns) for file in files))
    except OSError as error:
        raise InputError(
            f"{folder}: there is no finished model here ({Path(error.filename).name}: {error.strerror}). "
            "Give the folder that `edgesim train --out` wrote."
        ) from None


@lru_cache(maxsize=16)
def _load(folder: Path, *_stamps: object) -> Model:
    """Cached until a file changes, since every run builds its own policy."""
    packed = (folder / WEIGHTS).read_bytes()
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        version, digest = description["format"], description["weights_sha256"]
        is_newer = version > FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{folder / DESCRIPTION}: this file is damaged. Restore it, or train again.") from None
    if is_newer:
        raise InputError(f"{folder}: the model is in format {version}, and this edgesim reads {FORMAT}. Upgrade it.")
    if hashlib.sha256(packed).hexdigest() != digest:
        raise InputError(
            f"{folder / WEIGHTS}: this file is damaged, or belongs to another model. Restore it, or train again."
        )
    return Model(unpack_weights(packed, folder / WEIGHTS), description)


def unpack_weights(packed: bytes, source: Path) -> Weights:
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to over {MOST_BYTES // 2**20:,} MB")
        weights = dict(np.load(io.BytesIO(packed), allow_pickle=False))
        if not are_finite(weights):
            raise ValueError("some weights are not finite")
    except (ValueError, TypeError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(f"{source}: this file is damaged ({error}). Restore it, or train again.") from None
    for array in weights.values():
        array.flags.writeable = False
    return weights


def are_finite(weights: Weights) -> bool:
    return all(np.isfinite(array).all() for array in weights.values())
