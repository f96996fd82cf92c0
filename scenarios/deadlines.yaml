# How many more tasks meet their deadlines if the scheduler looks at them?
#
# Four services share the reference system's nodes. Size says little about urgency: a heavy video frame must be back
# soon, while a light sensor reading can wait. Compare `deadline_miss_rate`, and see what it costs in `mean_delay_ms`.
name: deadlines
seed: 1
replications: 10

node_types:
  small:        {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  cpu-heavy:    {speed_ghz: 2.0, cpu: 16, memory_gb: 8,  disk_gb: 32}
  memory-heavy: {speed_ghz: 1.5, cpu: 4,  memory_gb: 32, disk_gb: 128}
  large:        {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

clusters:
  street:   {latency_ms: 1, nodes: {small: 4}}
  campus:   {latency_ms: 2, nodes: {small: 2, cpu-heavy: 1, memory-heavy: 1}}
  district: {latency_ms: 4, nodes: {small: 1, cpu-heavy: 1, memory-heavy: 1, large: 1}}
  metro:    {latency_ms: 8, nodes: {small: 2, large: 2}}

workload:
  tasks: 2000
  rate_per_s: 2000        # the sweep below replaces this
  types:                  # deadline_ms counts from arrival; a late task still runs
    control:   {share: 5, mcycles: {uniform: [2, 8]},   cpu: 1,                  memory_gb: 1,                   deadline_ms: {uniform: [6, 10]}}
    video:     {share: 4, mcycles: {uniform: [20, 50]}, cpu: {integers: [3, 6]}, memory_gb: {integers: [2, 4]},  deadline_ms: {uniform: [21, 27]}}
    sensor:    {share: 8, mcycles: {uniform: [4, 20]},  cpu: {integers: [1, 2]}, memory_gb: {integers: [1, 2]},  deadline_ms: {uniform: [60, 120]}}
    analytics: {share: 3, mcycles: {uniform: [30, 80]}, cpu: {integers: [2, 6]}, memory_gb: {integers: [6, 14]}, deadline_ms: {uniform: [80, 200]}}

# sjf and earliest-finish never read a deadline: they show how much comes from being fast for everyone.
policies: [least-queue, sjf, earliest-finish, edf]

# On its best node, with no wait, every task would be in time.
sweep:
  workload.rate_per_s: [1500, 2000, 2500]

# For `edgesim train deadlines --policy pair-dqn --out DIR`: a miss costs as much as 10 typical execution times of delay.
training:
  weights: {missed_deadline: 10, scarcity: 7, hindrance: 3}
  episodes: 144
  batch_size: 128
