# The paper's larger training: 8 agents on 16 clusters of 2 nodes, with the settings of its Table 3.
#
#   edgesim train paper-large --policy hfl-dqn --out models/paper-large
#   edgesim run paper-large --set policies.hfl-dqn.params.model=models/paper-large
name: paper-large
seed: 1
replications: 20

node_types:
  small:        {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  cpu-heavy:    {speed_ghz: 2.0, cpu: 16, memory_gb: 8,  disk_gb: 32}
  memory-heavy: {speed_ghz: 1.5, cpu: 4,  memory_gb: 32, disk_gb: 128}
  large:        {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

clusters:
  street:   {latency_ms: 1, count: 4, nodes: {small: 2}}
  campus:   {latency_ms: 2, count: 4, nodes: {cpu-heavy: 1, memory-heavy: 1}}
  district: {latency_ms: 4, count: 4, nodes: {small: 1, large: 1}}
  metro:    {latency_ms: 8, count: 4, nodes: {cpu-heavy: 1, large: 1}}

workload:
  tasks: 250
  rate_per_s: 4000
  types:   # those of `reference`
    small:        {share: 36, mcycles: {uniform: [2, 15]},  cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    cpu-bound:    {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [4, 6]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    memory-bound: {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [8, 12]}, disk_gb: {integers: [1, 4]}}
    disk-bound:   {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [24, 48]}}
    large:        {share: 9,  mcycles: {uniform: [45, 90]}, cpu: {integers: [4, 8]}, memory_gb: {integers: [8, 16]}, disk_gb: {integers: [16, 48]}}

policies: [least-queue, earliest-finish, hdqn, hfl-dqn]

training:
  agents: 8       # the first trains on this system, and the others on variations of it
  episodes: 500   # for each agent
  tasks: 250      # in an episode
  rounds: 10
  aggregation: fedavg
  learning_rate: 0.01
  batch_size: 32
  epsilon: 0.99
  target_sync: 32
  validation_runs: 16
  validation_tasks: 250
