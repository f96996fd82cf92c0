# How fast must the uplink be before a cloud helps a busy edge, and what does the help cost?
#
# A cloud is a cluster that is far away, has large nodes and charges for them. With `contention`, each cluster's link
# carries one task's bytes at a time, so a thin uplink has a queue of its own. Compare `mean_delay_ms` with `cost`.
name: edge-cloud
seed: 1
replications: 10

node_types:
  edge-box: {speed_ghz: 1.5, cpu: 8,  memory_gb: 16}
  cloud-vm: {speed_ghz: 3.5, cpu: 64, memory_gb: 256, price_per_cpu_hour: 0.05}

clusters:
  edge:  {count: 2, latency_ms: 2, bandwidth_mbps: 1000, nodes: {edge-box: 2}}
  cloud: {latency_ms: 25, bandwidth_mbps: 100, nodes: {cloud-vm: 2}}   # the sweep below replaces its bandwidth

network: {contention: true}
queues: {cluster: 20}     # tasks on their way take up room, and the way to the cloud is long

workload:
  tasks: 2000
  rate_per_s: 340         # 96% of what the edge could do alone
  types:
    frame:  {share: 3, mcycles: {uniform: [20, 60]},   cpu: 2, memory_gb: 1, input_kb: {uniform: [100, 300]}}  # much data
    solver: {share: 1, mcycles: {uniform: [100, 200]}, cpu: 2, memory_gb: 4, input_kb: {uniform: [20, 60]}}    # much work

policies:
  - least-queue
  - round-robin
  - earliest-finish
  # Counts the price of a cpu as delay, and so pays for the cloud only when the edge would be much slower.
  - {use: energy-aware, name: thrifty, params: {cost_weight: 0.5}}

sweep:
  clusters.cloud.bandwidth_mbps: [10, 50, 250]
