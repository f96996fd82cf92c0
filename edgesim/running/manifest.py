"""manifest.json: what a finished folder holds, and what went into it."""

import hashlib
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from edgesim.errors import InputError
from edgesim.running.files import write_atomically
from edgesim.running.layout import FORMAT, MANIFEST, UNFINISHED, stays_inside
from edgesim.running.pickling import object_sha256
from edgesim.running.plan import Plan
from edgesim.running.versions import code_sha256, package_versions
from edgesim.scenario.section import plain
from edgesim.workload.traces import LoadedTrace

Manifest = dict[str, Any]


def inputs_of(plan: Plan) -> Manifest:
    """Everything but the scenario that decides the results."""
    return {
        "versions": package_versions(),
        "edgesim_sha256": code_sha256(),
        "traces": [_trace_note(path, trace) for path, trace in plan.trace_files],
        "models": {str(file): digest for file, digest in plan.kit.data_sha256.items()},
        "policy_code": {str(file): digest for file, digest in plan.kit.code_sha256.items()},
    }


def _trace_note(path: Path, trace: LoadedTrace) -> Manifest:
    return {"path": str(path), "sha256": trace.sha256, "rows": trace.rows, "skipped": dict(trace.skipped)}


def fingerprint(plan: Plan, scenario_text: str) -> str:
    """Unfinished runs are used again only under the same one."""
    decisive = [FORMAT, scenario_text, inputs_of(plan), plain(plan.scenario)]
    # The text only names the classes and other objects that Python passed in.
    return hashlib.sha256(json.dumps(decisive, default=object_sha256, skipkeys=True).encode()).hexdigest()[:32]


def describe(plan: Plan, timings: dict[str, Counter[str]], seconds: float) -> Manifest:
    policies = {}
    for name in dict.fromkeys(slot.policy for slot in plan.slots):
        own = timings[name]
        per_pick = own["seconds_picking"] / own["picks"] if own["picks"] else None
        policies[name] = {"seconds": own["seconds"], "picks": own["picks"], "seconds_per_pick": per_pick}
    return {
        "format": FORMAT,
        "kind": "results",
        "name": plan.scenario.name,
        "finished": datetime.now(UTC).isoformat(),
        "runs": len(plan.slots),
        "sweep_keys": plan.labels.column_names,
        **inputs_of(plan),
        "timings": {"seconds": seconds, "policies": policies},
    }


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def find_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, of results or of a training, unless there is none or it is some other program's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    is_ours = isinstance(manifest, dict) and manifest.get("kind") in ("results", "training")
    return manifest if is_ours else None


def listed_files(manifest: Manifest | None) -> list[str]:
    files = manifest.get("files") if manifest and manifest["kind"] == "results" else None
    return [name for name in files if stays_inside(name)] if isinstance(files, list) else []


def read_manifest(folder: Path) -> Manifest:
    """The manifest of finished results."""
    manifest = find_manifest(folder)
    if manifest is None:
        raise InputError(f"{folder}: {_why_there_are_no_results(folder)}")
    if manifest["kind"] == "training":
        raise InputError(
            f"{folder}: this is a trained model. To compare it, give it as a policy's `model` and run that."
        )
    version = manifest.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{folder}: these results are in format {version}, and this edgesim reads up to {FORMAT}. Upgrade it."
        )
    columns, keys = manifest.get("columns"), manifest.get("sweep_keys")
    tables_are_sound = isinstance(columns, dict) and all(
        stays_inside(name) and isinstance(types, dict) for name, types in columns.items()
    )
    if version != FORMAT or not tables_are_sound or not isinstance(keys, list):
        raise InputError(f"{folder / MANIFEST}: this file is damaged. Run the scenario again.")
    return manifest


def _why_there_are_no_results(folder: Path) -> str:
    if (folder / UNFINISHED).is_dir():
        return "the run here has not finished. Repeat its command to resume it."
    if (folder / MANIFEST).exists():
        return f"its {MANIFEST} is damaged, or is not edgesim's."
    problem = (
        "there are no results here" if folder.is_dir() else "not a folder" if folder.exists() else "no such folder"
    )
    return f"{problem}. Give the folder that `edgesim run` wrote, such as outputs/<name>."
