"""Users' own Python: loading a file, finding the files that it imports, and pointing at the line that raised."""

import ast
import hashlib
import importlib.util
import site
import sys
import sysconfig
import threading
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType

_loading = threading.RLock()
_policy_folders: list[str] = []


def is_installed(file: Path) -> bool:
    """Whether a file is Python's, a package's or edgesim's own, wherever edgesim's checkout lies."""
    return not _installed_folders().isdisjoint(file.parents)


@cache
def _installed_folders() -> set[Path]:
    places = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.USER_SITE, str(Path(__file__).parent)]
    bundled = importlib.util.find_spec("edgesim.policies")
    places += (bundled and bundled.submodule_search_locations) or []
    return {Path(place) for place in places if place}


def is_users(module: ModuleType) -> bool:
    """Whether a module is a loose file of the user's, which another machine would not have."""
    file = getattr(module, "__file__", None)
    return isinstance(file, str) and not is_installed(Path(file))


def with_local_imports(file: Path) -> list[Path]:
    """`file`, then the modules and packages beside it that it imports, directly or through one another."""
    found = [file]
    for source in found:
        for name in sorted(_imported_names(source) - sys.stdlib_module_names - {"edgesim"}):
            beside = [file.parent / f"{name}.py", *sorted((file.parent / name).rglob("*.py"))]
            found += [path for path in beside if path.is_file() and path not in found]
    return found


def _imported_names(source: Path) -> set[str]:
    try:
        tree = ast.parse(source.read_bytes())
    except (SyntaxError, ValueError):
        return set()  # Importing the file reports this, with its line.
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def load_file(file: Path) -> ModuleType:
    """The module in `file`, run again only if it or a file that it imports has changed."""
    sources = with_local_imports(file)
    version = hashlib.sha256(repr([(source, source.read_bytes()) for source in sources]).encode())
    # Its own stem could be the name of another module, as that of random.py is.
    name = f"policy_file_{version.hexdigest()[:16]}"
    with _loading:
        if name not in sys.modules:
            _import_afresh_from(file.parent, sources[1:])
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(file)
            # Python trusts bytecode by a time in whole seconds, and so can miss a quick edit.
            wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
            try:
                exec(compile(file.read_bytes(), file, "exec"), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
            finally:
                sys.dont_write_bytecode = wrote_none
        return sys.modules[name]


def _import_afresh_from(folder: Path, sources: list[Path]) -> None:
    """Make `import` find these sources as they are now: after what is installed, before other policies' files."""
    names = {source.relative_to(folder).parts[0].removesuffix(".py") for source in sources}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in names and is_users(module):
            del sys.modules[name]
    if sources:
        sys.path[:] = [entry for entry in sys.path if entry not in _policy_folders]
        if str(folder) not in sys.path:
            _policy_folders[:] = dict.fromkeys([str(folder), *_policy_folders])
        sys.path += _policy_folders
        importlib.invalidate_caches()


def describe_exception(error: BaseException) -> str:
    """The exception, then the deepest line that led to it and is neither edgesim's nor a library's."""
    summary = "".join(traceback.format_exception_only(error)).strip()
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not is_installed(Path(frame.filename)) and not frame.filename.startswith("<frozen")
    ]
    if not frames:
        return summary
    return f"{summary}\n  {frames[-1].filename}:{frames[-1].lineno}: {frames[-1].line}"
