"""Making room in an output folder and filling it, so that a kill at any moment loses nothing.

Batches lie in `.unfinished/<fingerprint>/`. The result files are put together in `.unfinished/staged/` and then
moved out, the manifest last. Earlier results leave by way of `previous/.moving/`, the manifest first. Either way a
manifest on the far side lists the files under way, so the next run can tell them from the user's own.
"""

import re
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from os.path import lexists
from pathlib import Path

from edgesim.errors import InputError
from edgesim.running.files import PARTIAL_SUFFIX
from edgesim.running.layout import DETAILS_PREFIX, FIGURES, MANIFEST, PREVIOUS, UNFINISHED
from edgesim.running.manifest import find_manifest, listed_files

_FINGERPRINT = re.compile("[0-9a-f]{32}")
_SUBFOLDERS = (FIGURES, DETAILS_PREFIX.rstrip("/"))


class OutputFolder:
    """Use it only while holding the folder's lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.staging = path / UNFINISHED / "staged"
        self._moving = path / PREVIOUS / ".moving"

    def make_room(self, fingerprints: Collection[str], names: Iterable[str], inputs: Iterable[Path]) -> Path | None:
        """Move away what a run that writes `names` cannot use, and return where it went."""
        self._finish_moving()
        self.tidy()
        manifest = find_manifest(self.path)
        if manifest and manifest["kind"] == "training":
            raise InputError(f"{self.path}: this folder holds a trained model. Choose another with --out.")
        earlier = [*listed_files(manifest), MANIFEST] if manifest else []
        self._refuse_to_move({(self.path / name).resolve() for name in earlier}, inputs)
        self.refuse_to_replace(name for name in names if name not in earlier)
        stale = [f"{UNFINISHED}/{folder.name}" for folder in self._batch_folders() if folder.name not in fingerprints]
        _move([MANIFEST, *stale], self.path, self._moving)
        moved_to = self._finish_moving()
        for fingerprint in fingerprints:
            self.batches(fingerprint).mkdir(parents=True, exist_ok=True)
        return moved_to

    def batches(self, fingerprint: str) -> Path:
        return self.path / UNFINISHED / fingerprint

    def refuse_to_replace(self, names: Iterable[str]) -> None:
        folders = [self.path / name for name in (*_SUBFOLDERS, PREVIOUS, UNFINISHED)]
        in_the_way = [path for path in folders if lexists(path) and not path.is_dir()]
        in_the_way += [self.path / name for name in names if lexists(self.path / name)]
        if in_the_way:
            others = f" (and {len(in_the_way) - 1} more)" if len(in_the_way) > 1 else ""
            raise InputError(
                f"{in_the_way[0]}{others}: edgesim needs this name for its results, and will not replace a file "
                "that is not one of them. Move it, or choose another folder with --out."
            )

    def publish(self, names: list[str]) -> None:
        """Move the staged files out, and then the staged manifest."""
        _move([*names, MANIFEST], self.staging, self.path)

    def discard_batches(self) -> None:
        for folder in self._batch_folders():
            shutil.rmtree(folder)

    def tidy(self) -> None:
        """Take back results that were published in part, and delete what is only half made."""
        if not lexists(self.path / MANIFEST):
            published = [name for name in listed_files(find_manifest(self.staging)) if not lexists(self.staging / name)]
            _move(published, self.path, self.staging)
        with suppress(OSError):
            (self.staging / MANIFEST).unlink()
        shutil.rmtree(self.staging, ignore_errors=True)
        for folder in self._batch_folders():
            for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
                partial.unlink(missing_ok=True)
        _remove_if_empty([*self._batch_folders(), self.path / UNFINISHED])

    def _batch_folders(self) -> list[Path]:
        return [path for path in (self.path / UNFINISHED).glob("*") if _FINGERPRINT.fullmatch(path.name)]

    def _refuse_to_move(self, leaving: set[Path], inputs: Iterable[Path]) -> None:
        for file in inputs:
            if file.resolve() in leaving:
                raise InputError(
                    f"{file}: this run reads this file, and would move it to {PREVIOUS}/ with the other results in "
                    f"{self.path}. Choose another folder with --out."
                )

    def _finish_moving(self) -> Path | None:
        if not self._moving.is_dir():
            return None
        names = listed_files(find_manifest(self._moving))
        _move([name for name in names if not lexists(self._moving / name)], self.path, self._moving)
        _remove_if_empty(self.path / name for name in _SUBFOLDERS)
        time = datetime.now(UTC).strftime("%Y-%m-%dT%H-%M-%SZ")
        choices = (self._moving.with_name(f"{time}-{number}" if number > 1 else time) for number in count(1))
        return self._moving.rename(next(path for path in choices if not lexists(path)))


def _move(names: Iterable[str], source: Path, destination: Path) -> None:
    for name in names:
        if lexists(source / name):
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).replace(destination / name)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
