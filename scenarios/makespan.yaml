# The paper's Table 6: makespan by number of tasks and latency, behind a slow and a fast gateway.
#
# To write your own, copy this file, change it, and check it with `edgesim validate FILE`.
# Units are in the keys' names. Only node_types, clusters, workload and policies are required.
name: makespan    # results go to outputs/makespan/
seed: 1           # the same seed gives the same results
replications: 5   # each draws new tasks, which every policy then meets

# Kinds of machine. A task of N Mcycles runs for N / speed_ghz ms, and holds its cpu, memory and disk meanwhile.
node_types:
  small:        {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  cpu-heavy:    {speed_ghz: 2.0, cpu: 16, memory_gb: 8,  disk_gb: 32}
  memory-heavy: {speed_ghz: 1.5, cpu: 4,  memory_gb: 32, disk_gb: 128}
  large:        {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

# The gateway sends each task to a cluster, which then picks one of its nodes.
# No cluster sets a latency_ms of its own, so all have the network's.
clusters:
  street:   {nodes: {small: 4}}
  campus:   {nodes: {small: 2, cpu-heavy: 1, memory-heavy: 1}}
  district: {nodes: {small: 1, cpu-heavy: 1, memory-heavy: 1, large: 1}}
  metro:    {nodes: {small: 2, large: 2}}

network:
  latency_ms: 0   # the sweep below replaces this

workload:
  tasks: 1000        # in each run; the sweep below replaces this
  rate_per_s: 2000   # Poisson arrivals: the paper's 2 per time step of 1 ms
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

# Every combination is run: 2 regimes x 4 sizes x 3 latencies. Each entry becomes a column of the results.
sweep:
  # Named cases change several keys at once.
  regime:
    # Fitted to the paper. The gateway sends one task at a time, so makespan is close to
    # tasks x (2 ms + latency) whatever the policy.
    paper: {gateway.dispatch: serial, gateway.decision_ms: 2}
    # The gateway is no bottleneck, so scheduling decides the makespan.
    fast-gateway: {gateway.dispatch: pipelined, gateway.decision_ms: 0}
  # A dotted key takes each of its values in turn.
  workload.tasks: [250, 500, 1000, 5000]
  network.latency_ms: [0, 5, 10]

output:
  tasks: first   # tasks.csv holds replication 0 only; the other files cover every replication
