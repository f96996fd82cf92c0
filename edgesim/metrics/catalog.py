"""The columns of the result files, declared once."""

from typing import Literal, NamedTuple


class Metric(NamedTuple):
    name: str
    meaning: str
    better: Literal["lower", "higher"] | None = None
    """None where policies are not ranked by it."""


WAITS = {
    "source_wait_ms": "outside a full backlog, lost attempts included",
    "backlog_wait_ms": "in the backlog",
    "global_wait_ms": "in the global queue",
    "cluster_wait_ms": "in a cluster's queue",
}
COUNTS = ("tasks", "done", "dropped", "rejected", "failed", "retries")

METRICS = {
    metric.name: metric
    for metric in (
        Metric("tasks", "Tasks that arrived"),
        Metric("done", "Tasks that finished", "higher"),
        Metric("dropped", "Tasks turned away by a full backlog", "lower"),
        Metric("rejected", "Tasks that no node could hold"),
        Metric("failed", "Tasks that lost their last attempt", "lower"),
        Metric("retries", "Starts after a task's first", "lower"),
        Metric("offered_load", "The cpu work of tasks not rejected, over what the nodes can do while they arrive"),
        Metric("rejected_work_share", "The rejected tasks' share of all cpu × mcycles"),
        Metric("makespan_ms", "The last finish less the first arrival", "lower"),
        Metric("makespan_bound_ms", "No policy can finish the done tasks sooner"),
        Metric("throughput_per_s", "Done tasks per second of makespan", "higher"),
        Metric("mean_delay_ms", "Mean time from arrival to finish", "lower"),
        Metric("mean_slowdown", "Mean of delay / max(execution, a hundredth of the mean execution)", "lower"),
        Metric("delay_drift", "Mean delay of the last quarter of arrivals over that of the second"),
        Metric("p50_delay_ms", "Median delay", "lower"),
        Metric("p95_delay_ms", "95th percentile of delay", "lower"),
        Metric("p99_delay_ms", "99th percentile of delay", "lower"),
        Metric("mean_paper_delay_ms", "The paper's Eq. 7: the mean gap in place of source wait and transfer", "lower"),
        Metric("mean_exec_ms", "Mean execution time", "lower"),
        Metric("mean_decision_ms", "Mean decision time at the gateway"),
        Metric("mean_transfer_ms", "Mean time on the link, waiting for a shared one included", "lower"),
        *(Metric(f"mean_{name}", f"Mean time {where}", "lower") for name, where in WAITS.items()),
        *(Metric(f"total_{name}", f"Total time {where}", "lower") for name, where in WAITS.items()),
        Metric("cpu_utilization", "Time-average share of all cpu in use over the makespan"),
        Metric("memory_utilization", "The same for memory"),
        Metric("disk_utilization", "The same for disk"),
        Metric("deadline_miss_rate", "Among tasks with a deadline, the share late or not done", "lower"),
        Metric("energy_j", "Energy drawn over the makespan by the nodes that have a power", "lower"),
        Metric("cost", "Price of the cpu time used, lost attempts included", "lower"),
        Metric("availability", "Mean share of the makespan for which a node was up"),
    )
}

TASK_COLUMNS = {
    "task": "Its name in the trace, or its number",
    "type": "Its type",
    "status": "`done`, `dropped`, `rejected` or `failed`",
    "mcycles": "Its work",
    "cpu": "The cpu that it holds while it runs",
    "memory_gb": "The memory that it holds",
    "disk_gb": "The disk that it holds",
    "input_kb": "What is sent over the link",
    "cluster": "Where it ran last",
    "node": "The node there",
    "arrival_ms": "When it arrived",
    "admitted_ms": "When it left the source",
    "queued_ms": "When it entered the global queue",
    "dispatched_ms": "When the gateway picked it",
    "delivered_ms": "When it landed in the cluster's queue",
    "start_ms": "When it started",
    "finish_ms": "When it finished",
    "delay_ms": "`finish_ms` less `arrival_ms`",
    "deadline_ms": "Its deadline, counted from arrival",
    "attempts": "How often it started",
}

NODE_COLUMNS = {
    "cluster": "Its cluster",
    "node": "Its name",
    "node_type": "Its type",
    "tasks": "Tasks that finished on it",
    "cpu_utilization": "Time-average share of its cpu in use over the makespan",
    "memory_utilization": "The same for memory",
    "disk_utilization": "The same for disk",
    "energy_j": "Energy drawn over the makespan",
    "cost": "Price of the cpu time used on it",
    "availability": "Share of the makespan for which it was up",
}
