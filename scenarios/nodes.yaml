# The paper's Table 5: mean delay and execution time, with 2 to 16 nodes in each cluster.
name: nodes
seed: 1
replications: 10

node_types:
  small: {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  large: {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

clusters:
  edge: {count: 4, nodes: {small: 1, large: 1}}

network: {latency_ms: 2}

workload:
  tasks: 1000
  rate_per_s: 1700   # congests the smallest system
  types:   # those of `reference`
    small:        {share: 36, mcycles: {uniform: [2, 15]},  cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    cpu-bound:    {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [4, 6]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    memory-bound: {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [8, 12]}, disk_gb: {integers: [1, 4]}}
    disk-bound:   {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [24, 48]}}
    large:        {share: 9,  mcycles: {uniform: [45, 90]}, cpu: {integers: [4, 8]}, memory_gb: {integers: [8, 16]}, disk_gb: {integers: [16, 48]}}

policies: [least-queue, earliest-finish, hdqn, hfl-dqn, pair-dqn]

sweep:
  nodes:   # in each cluster
    2:  {clusters.edge.node_multiplier: 1}
    4:  {clusters.edge.node_multiplier: 2}
    8:  {clusters.edge.node_multiplier: 4}
    16: {clusters.edge.node_multiplier: 8}
