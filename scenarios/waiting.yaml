# The paper's Table 4: total waits in each queue, as the arrival rate grows.
#
# The gateway sends 1,000 tasks a second at most, so the backlog and the global queue are full at every rate, and the
# rest of the wait is at the source. Compare the total_*_wait_ms columns.
name: waiting
seed: 1
replications: 20

node_types:
  small:        {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  cpu-heavy:    {speed_ghz: 2.0, cpu: 16, memory_gb: 8,  disk_gb: 32}
  memory-heavy: {speed_ghz: 1.5, cpu: 4,  memory_gb: 32, disk_gb: 128}
  large:        {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

clusters:
  street:   {nodes: {small: 4}}
  campus:   {nodes: {small: 2, cpu-heavy: 1, memory-heavy: 1}}
  district: {nodes: {small: 1, cpu-heavy: 1, memory-heavy: 1, large: 1}}
  metro:    {nodes: {small: 2, large: 2}}

gateway: {decision_ms: 1, dispatch: serial}

workload:
  tasks: 250
  rate_per_s: 2000
  types:   # those of `reference`
    small:        {share: 36, mcycles: {uniform: [2, 15]},  cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    cpu-bound:    {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [4, 6]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [1, 4]}}
    memory-bound: {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [8, 12]}, disk_gb: {integers: [1, 4]}}
    disk-bound:   {share: 5,  mcycles: {uniform: [10, 45]}, cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  disk_gb: {integers: [24, 48]}}
    large:        {share: 9,  mcycles: {uniform: [45, 90]}, cpu: {integers: [4, 8]}, memory_gb: {integers: [8, 16]}, disk_gb: {integers: [16, 48]}}

policies: [round-robin, least-queue, earliest-finish, hdqn, hfl-dqn, pair-dqn]

sweep:
  workload.rate_per_s: [2000, 5000, 10000]   # the paper's λ of 2, 5 and 10 tasks a millisecond
