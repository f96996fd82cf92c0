"""A hash of all that decides a policy's runs. Unfinished runs are used again only under the same one."""

import hashlib
import json
from collections import defaultdict

from edgesim.catalog import distinct_choices
from edgesim.running.layout import FORMAT
from edgesim.running.pickling import object_sha256
from edgesim.running.plan import Plan
from edgesim.running.versions import code_sha256, package_versions
from edgesim.scenario.section import plain


def fingerprints(plan: Plan, scenario_text: str) -> dict[str, str]:
    """By policy, so that mending the file of one that raised does not cost the runs of the others."""
    traces = [trace.sha256 for trace in plan.traces.values()]
    study = [FORMAT, package_versions(), code_sha256(), scenario_text, traces]
    files = defaultdict(list)
    for name, _, choice in distinct_choices(plan.points):
        files[name].append(plan.kit.hashes_of(choice))
    objects: dict[int, str] = {}

    def by_content(value: object) -> str:
        """The scenario's text only names the classes and other objects that came from Python."""
        if id(value) not in objects:
            objects[id(value)] = object_sha256(value)
        return objects[id(value)]

    found = {}
    for position, entry in enumerate(plan.scenario.policies):
        entries = [plain(point.scenario.policies[position]) for point in plan.points]
        text = json.dumps([study, entry.name, files[entry.name], entries], default=by_content, skipkeys=True)
        found[entry.name] = hashlib.sha256(text.encode()).hexdigest()[:32]
    return found
