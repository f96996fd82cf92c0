"""Keys that can change nothing in a given scenario. To sweep or set one is a mistake that would look like a finding."""

from edgesim.scenario.amounts import mean
from edgesim.scenario.places import is_within
from edgesim.scenario.schema import Scenario


def why_no_effect(key: str, value: object, scenario: Scenario) -> str | None:
    """The cause and the fix, if setting `key` to `value` made no difference to `scenario`."""
    cause = _cause(key, value, scenario)
    return cause and f"can have no effect, because {cause}"


def _cause(key: str, value: object, scenario: Scenario) -> str | None:
    if key == "network" and isinstance(value, dict):
        causes = (_cause(f"network.{name}", item, scenario) for name, item in value.items() if item)
        return next(filter(None, causes), None)
    groups = scenario.clusters.values()
    if key == "network.latency_ms" and all(group.latency_ms is not None for group in groups):
        return "every cluster sets its own latency_ms. Change clusters.NAME.latency_ms, or remove those."
    if key == "network.bandwidth_mbps" and all(group.has_own_bandwidth for group in groups):
        return "every cluster sets its own bandwidth_mbps. Change clusters.NAME.bandwidth_mbps, or remove those."
    if value is None or value is False:
        return None  # To turn off what is idle anyway misleads nobody.
    return _idle_link(key, scenario) or _unused_type(key, scenario) or _never_applies(key, scenario)


def _idle_link(key: str, scenario: Scenario) -> str | None:
    is_bandwidth = key.startswith(("network.", "clusters.")) and key.endswith(".bandwidth_mbps")
    if not is_bandwidth and key != "network.contention":
        return None
    trace, types = scenario.workload.trace, scenario.workload.types or {}
    if not (trace.format == "csv" if trace else any(one.share and mean(one.input_kb) for one in types.values())):
        return "no task has an input_kb to send. Give the tasks one."
    links = [group if group.has_own_bandwidth else scenario.network for group in scenario.clusters.values()]
    if not any(link.bandwidth_mbps for link in links):
        return "no link has a bandwidth_mbps, so sending takes no time. Set network.bandwidth_mbps."
    return None


def _unused_type(key: str, scenario: Scenario) -> str | None:
    if name := max((name for name in scenario.node_types if is_within(key, f"node_types.{name}")), default=None):
        used = any(group.nodes.get(name) for group in scenario.clusters.values())
        if used and is_within(key, f"node_types.{name}.repair_ms") and scenario.node_types[name].mtbf_ms is None:
            return f"nodes of type {name} never fail. Give them mtbf_ms."
        return None if used else f"no cluster has a node of type {name}. Add one under a cluster's nodes."
    types = scenario.workload.types or {}
    if name := max((name for name in types if key.startswith(f"workload.types.{name}.")), default=None):
        if key == f"workload.types.{name}.share":
            return "a share is a weight, and this is the only type. Add another." if len(types) == 1 else None
        return None if types[name].share else f"the share of type {name} is 0. Raise it."
    return None


def _never_applies(key: str, scenario: Scenario) -> str | None:
    if key == "queues.overflow" and None in (scenario.queues.backlog, scenario.queues.global_):
        return "a queue without a limit never overflows. Give queues.backlog and queues.global a size."
    fails = scenario.outages or any(node.mtbf_ms is not None for node in scenario.node_types.values())
    if key == "workload.max_attempts" and not fails:
        return "no node ever fails. Add outages, or give a node type mtbf_ms and repair_ms."
    return None
