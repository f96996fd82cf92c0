"""Files that are whole or absent, and folders that one process writes at a time."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from edgesim.errors import InputError

LOCK_NAME = ".edgesim.lock"
PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the name `path` only once it is whole and on the disk."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with atomic_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other edgesim processes out of it. The system frees the lock of a killed one."""
    import filelock  # It imports asyncio, which a run without files need not wait for.

    try:
        lock = filelock.FileLock(folder / LOCK_NAME)
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{folder}: another edgesim process is writing here. Wait for it, or choose another folder with --out."
        ) from None
    except OSError as error:
        raise cannot_write(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def cannot_write(folder: Path, error: OSError) -> InputError:
    cause = "it is a file" if os.path.isfile(folder) else error.strerror  # noqa: PTH113 - Path.is_file can raise
    return InputError(f"{folder}: cannot write here ({cause}). Choose another folder with --out.")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files at any depth but the hidden ones, in a fixed order."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(file for file in found if file.is_file())
