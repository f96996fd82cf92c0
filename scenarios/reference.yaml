# Eight policies at three loads on four unlike clusters, of which the nearest is the slowest.
#
# To write your own, copy this file, change it, and check it with `edgesim validate FILE`.
# Units are in the keys' names. Only node_types, clusters, workload and policies are required.
name: reference    # results go to outputs/reference/
seed: 1            # the same seed gives the same results
replications: 10   # each draws new tasks, which every policy then meets

# Kinds of machine. A task of N Mcycles runs for N / speed_ghz ms, and holds its cpu, memory and disk meanwhile.
node_types:
  small:        {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  cpu-heavy:    {speed_ghz: 2.0, cpu: 16, memory_gb: 8,  disk_gb: 32}
  memory-heavy: {speed_ghz: 1.5, cpu: 4,  memory_gb: 32, disk_gb: 128}
  large:        {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

# The gateway sends each task to a cluster, which takes latency_ms. The cluster then picks one of its nodes.
clusters:
  street:   {latency_ms: 1, nodes: {small: 4}}
  campus:   {latency_ms: 2, nodes: {small: 2, cpu-heavy: 1, memory-heavy: 1}}
  district: {latency_ms: 4, nodes: {small: 1, cpu-heavy: 1, memory-heavy: 1, large: 1}}
  metro:    {latency_ms: 8, nodes: {small: 2, large: 2}}

# Left at their defaults:
# gateway: {decision_ms: 0, dispatch: pipelined}
# queues: {backlog: 20, global: 10, cluster: 5, overflow: wait}

workload:
  tasks: 2000        # in each run
  rate_per_s: 1500   # Poisson arrivals; the sweep below replaces this
  # `share` is a weight: 36 of every 60 tasks are small. Every other key is a number or a distribution:
  # {uniform: [low, high]}, {integers: [low, high]}, {exponential: mean}, {lognormal: {mean: m, sd: s}}
  # or {choice: [a, b, c]}.
  types:
    small:
      share: 36
      mcycles: {uniform: [2, 15]}
      cpu: {integers: [1, 2]}
      memory_gb: {integers: [1, 2]}
      disk_gb: {integers: [1, 4]}
    cpu-bound:
      share: 5
      mcycles: {uniform: [10, 45]}
      cpu: {integers: [4, 6]}
      memory_gb: {integers: [1, 2]}
      disk_gb: {integers: [1, 4]}
    memory-bound:
      share: 5
      mcycles: {uniform: [10, 45]}
      cpu: {integers: [1, 2]}
      memory_gb: {integers: [8, 12]}
      disk_gb: {integers: [1, 4]}
    disk-bound:
      share: 5
      mcycles: {uniform: [10, 45]}
      cpu: {integers: [1, 2]}
      memory_gb: {integers: [1, 2]}
      disk_gb: {integers: [24, 48]}
    large:
      share: 9
      mcycles: {uniform: [45, 90]}
      cpu: {integers: [4, 8]}
      memory_gb: {integers: [8, 16]}
      disk_gb: {integers: [16, 48]}

# `edgesim policies` lists what is installed. The first is the baseline that the others are compared with.
policies: [random, round-robin, least-queue, sjf, tetris, earliest-finish, hdqn, hfl-dqn]

# Everything is run once for each value. Any key can be swept, written with dots.
sweep:
  workload.rate_per_s: [1150, 1500, 1800]
