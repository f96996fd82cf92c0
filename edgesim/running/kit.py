"""A study's policies, packed so that any worker builds the very ones that were checked and hashed here."""

import os
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from edgesim.catalog import construct, policy_choices, policy_file, resolve_policy
from edgesim.errors import InputError, RunError
from edgesim.running.files import file_sha256
from edgesim.running.policy_files import code_files, model_files, named_files, replace_paths
from edgesim.scenario.schema import PolicyChoice, PolicyEntry
from edgesim.simulation.policy import Policy
from edgesim.usercode import is_installed

_unpacking = threading.Lock()


class Order(NamedTuple):
    """One policy object to build. Unlike a `PolicyChoice` it holds no class, and so is cheap to send."""

    use: int
    params: dict[str, Any]


class PolicyKit:
    def __init__(self, choices: Iterable[PolicyChoice]) -> None:
        self._numbers: dict[Any, int] = {}
        self._classes: dict[int, type[Policy]] = {}
        self._copies: dict[Path, bytes] | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._files: dict[tuple[Any, str], list[Path]] = {}
        sources: dict[int, list[Path]] = {}
        data: list[Path] = []
        for choice in choices:
            number = self._numbers.setdefault(choice.use, len(self._numbers))
            if number not in self._classes:
                self._classes[number] = resolve_policy(choice.use)
                sources[number] = code_files(self._classes[number])
            read = model_files(self._classes[number], choice.params) + named_files(choice.params)
            self._files[choice.use, repr(choice.params)] = sources[number] + read
            data += read
        code = [file for files in sources.values() for file in files]
        try:
            self.code_sha256 = {file: file_sha256(file) for file in dict.fromkeys(code)}
            self.data_sha256 = {file: file_sha256(file) for file in dict.fromkeys(data)}
        except OSError as error:
            raise InputError(
                f"{error.filename}: a policy needs this file, which cannot be read ({error.strerror})."
            ) from None
        # A file is loaded again where it is needed, since not all that a module holds can be pickled.
        self._uses = [use if policy_file(use) else self._classes[number] for use, number in self._numbers.items()]

    def orders(self, entry: PolicyEntry) -> list[Order]:
        return [Order(self._numbers[choice.use], choice.params) for choice in policy_choices(entry).values()]

    def hashes_of(self, choice: PolicyChoice) -> list[str]:
        """Of its code and of what it reads."""
        files = self._files[choice.use, repr(choice.params)]
        return [self.code_sha256.get(file) or self.data_sha256[file] for file in files]

    def copy_files(self) -> None:
        """Take the files along, for workers that share no disk with this machine."""
        files = [file for file in self.code_sha256 if not is_installed(file)] + list(self.data_sha256)
        self._copies = {file: file.read_bytes() for file in files}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_numbers": {}, "_classes": {}, "_files": {}, "_folder": None}

    def build(self, order: Order) -> Policy:
        return construct(self._class(order.use), self._params(order))

    def check_model(self, order: Order) -> None:
        self._require_same(model_files(self._class(order.use), self._params(order)), self.data_sha256)

    def _class(self, number: int) -> type[Policy]:
        if number not in self._classes:
            use = self._uses[number]
            if isinstance(use, str):
                file, _, name = use.rpartition(":")
                policy = resolve_policy(f"{self._here(Path(file.strip())) or file}:{name}")
                self._require_same(code_files(policy), self.code_sha256)
            else:
                policy = use
                if self._copies is not None:
                    self._require_same(filter(is_installed, code_files(policy)), self.code_sha256)
            self._classes[number] = policy
        return self._classes[number]

    def _params(self, order: Order) -> dict[str, Any]:
        params: dict[str, Any] = replace_paths(order.params, self._here) if self._copies else order.params
        return params

    def _here(self, path: Path) -> Path | None:
        """Where the copy of a file, or of a model's folder, lies. Copies keep their places relative to one another."""
        if not self._copies or not any(file.is_relative_to(path) for file in self._copies):
            return None
        with _unpacking:
            if self._folder is None:
                self._folder = tempfile.TemporaryDirectory(prefix="edgesim-")
                for file, content in self._copies.items():
                    copy = _inside(self._folder.name, file)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
        return _inside(self._folder.name, path)

    def _require_same(self, files: Iterable[Path], known: dict[Path, str]) -> None:
        for file in files:
            if not file.is_file() or file_sha256(file) not in known.values():
                cause = "changed while the runs were using it" if self._copies is None else "differs on a Dask worker"
                raise RunError(f"{file} {cause}, so they would not all be of one policy.")


def _inside(folder: str, path: Path) -> Path:
    return Path(folder, *Path(os.path.normpath(path)).parts[1:])
