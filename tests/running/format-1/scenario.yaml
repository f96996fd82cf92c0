version: 1
name: frozen
seed: 0
replications: 2
node_types:
  basic: {speed_ghz: 1.0, cpu: 1.0, memory_gb: 0.0, disk_gb: 0.0}
clusters:
  edge:
    nodes: {basic: 1}
    node_multiplier: 1
network: {latency_ms: 0.0, contention: false}
gateway: {decision_ms: 0.0, dispatch: pipelined}
queues: {backlog: 20, global: 10, cluster: 5, overflow: wait}
outages: []
workload:
  trace:
    path: /study/trace.csv
    format: csv
    limit: 2
    reference_ghz: 1.0
    columns: {}
    scale: {}
  warmup_tasks: 0
  max_attempts: 3
policies:
- name: round-robin
  use: round-robin
  params: {}
- name: mine
  use: /study/mine.py:Mine
  params: {}
sweep:
  network.latency_ms: [0, 1]
output: {tasks: all}
