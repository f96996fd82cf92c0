"""manifest.json: what a finished folder holds, and what went into it."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from edgesim.errors import InputError
from edgesim.running.files import write_atomically
from edgesim.running.layout import COLUMN_TYPES, FORMAT, MANIFEST, TABLES, UNFINISHED, stays_inside
from edgesim.running.plan import Plan
from edgesim.running.records import Timings
from edgesim.running.versions import code_sha256, package_versions
from edgesim.scenario.names import listed, printable
from edgesim.usercode import is_installed
from edgesim.workload.traces import LoadedTrace, describe_skipped

Manifest = dict[str, Any]


def describe(plan: Plan, timings: Timings, seconds: float) -> Manifest:
    policies = {}
    for name in dict.fromkeys(slot.policy for slot in plan.slots):
        own = timings[name]
        per_pick = own["picking"] / own["picks"] if own["picks"] else None
        policies[name] = {"seconds": own["seconds"], "picks": own["picks"], "seconds_per_pick": per_pick}
    return {
        "format": FORMAT,
        "kind": "results",
        "name": plan.scenario.name,
        "finished": datetime.now(UTC).isoformat(),
        "runs": len(plan.slots),
        "sweep_keys": plan.labels.column_names,
        "versions": package_versions(),
        "edgesim_sha256": code_sha256(),
        "traces": [_trace_entry(path, trace) for path, trace in plan.trace_files],
        "models": {str(file): digest for file, digest in plan.kit.data_sha256.items()},
        "policy_files": {str(file): digest for file, digest in plan.kit.code_sha256.items() if not is_installed(file)},
        "timings": {"seconds": seconds, "policies": policies},
    }


def _trace_entry(path: Path, trace: LoadedTrace) -> Manifest:
    return {
        "path": str(path),
        "sha256": trace.sha256,
        "rows": trace.rows,
        "skipped": trace.skipped,
        "ignored_columns": list(trace.ignored_columns),
    }


def trace_notes(manifest: Manifest) -> list[str]:
    """A sentence for each trace of which something was left out."""
    notes = []
    for trace in manifest.get("traces", []):
        name = printable(Path(trace["path"]).name)
        if skipped := sum(trace["skipped"].values()):
            reasons = describe_skipped(trace["skipped"])
            notes.append(f"Skipped {skipped:,} of the {trace['rows']:,} rows of {name}: {reasons}.")
        if trace["ignored_columns"]:
            notes.append(f"Columns of {name} that were not used: {listed(trace['ignored_columns'])}.")
    return notes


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
    if version != FORMAT or not _describes_tables(manifest.get("columns"), manifest.get("sweep_keys")):
        raise InputError(f"{folder / MANIFEST}: this file is damaged. Run the scenario again.")
    return manifest


def _describes_tables(columns: Any, sweep_keys: Any) -> bool:
    if not isinstance(columns, dict) or not isinstance(sweep_keys, list) or not columns.keys() >= set(TABLES):
        return False
    return all(
        stays_inside(name)
        and isinstance(types, dict)
        and all(kind in COLUMN_TYPES for kind in types.values())
        and list(types)[: len(sweep_keys) + 1] == [*sweep_keys, "policy"]
        for name, types in columns.items()
    )


def _why_there_are_no_results(folder: Path) -> str:
    if (folder / UNFINISHED).is_dir():
        return "the run here has not finished. Repeat its command to resume it."
    if (folder / MANIFEST).exists():
        return f"its {MANIFEST} is damaged, or is not edgesim's."
    problem = (
        "there are no results here" if folder.is_dir() else "not a folder" if folder.exists() else "no such folder"
    )
    return f"{problem}. Give the folder that `edgesim run` wrote, such as outputs/<name>."
