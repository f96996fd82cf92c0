"""Which code produced a result."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGES = ("edgesim", "simpy", "numpy", "pandas", "pyarrow", "scipy", "tensorflow", "tensorflow-cpu", "pymoo")
_STAGES_THAT_DECIDE_RESULTS = ("workload", "simulation", "metrics", "running")


def package_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        for distribution in metadata.distributions(name=package):
            versions.setdefault(package, distribution.version)
    return versions


@cache
def code_sha256() -> str:
    """A hash of the simulator's source, which a checkout can change without changing its version."""
    root = Path(__file__).parent.parent
    files = [file for stage in _STAGES_THAT_DECIDE_RESULTS for file in sorted((root / stage).rglob("*.py"))]
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()
