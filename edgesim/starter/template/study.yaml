# yaml-language-server: $schema=scenario.schema.json
#
# Check it:  edgesim validate study.yaml
# Run it:    edgesim run study.yaml        (the results and report.html go to outputs/study/)
#
# Units are in the keys' names. Only node_types, clusters, workload and policies are required.
seed: 0            # the same seed gives the same results
replications: 10   # each draws new tasks, which every policy then meets

# Kinds of machine. A task of N Mcycles runs for N / speed_ghz ms, and holds its cpu, memory and disk meanwhile.
node_types:
  small: {speed_ghz: 1.0, cpu: 4,  memory_gb: 8,  disk_gb: 32}
  large: {speed_ghz: 3.0, cpu: 16, memory_gb: 32, disk_gb: 128}

# The gateway sends each task to a cluster, which takes latency_ms. The cluster then picks one of its nodes.
clusters:
  street: {latency_ms: 1, nodes: {small: 3}, count: 2}   # two copies: street-0 and street-1
  metro:  {latency_ms: 5, nodes: {small: 1, large: 2}}

# These are the defaults; null means no limit.
# network: {latency_ms: 0, bandwidth_mbps: null}
# gateway: {decision_ms: 0, dispatch: pipelined}
# queues:  {backlog: 20, global: 10, cluster: 5, overflow: wait}

workload:
  tasks: 1000       # in each run
  rate_per_s: 900   # Poisson arrivals; the sweep below replaces this
  # `share` is a weight. Every other key is a number or a distribution: {uniform: [low, high]},
  # {integers: [low, high]}, {exponential: mean}, {lognormal: {mean: m, sd: s}} or {choice: [a, b, c]}.
  types:
    sensor: {share: 3, mcycles: {uniform: [2, 15]},  cpu: {integers: [1, 2]}, memory_gb: 1}
    video:  {share: 1, mcycles: {uniform: [30, 90]}, cpu: {integers: [2, 4]}, memory_gb: 4}
  # To replay a file with the columns arrival_ms and mcycles, replace the three keys above with:
  # trace: {path: tasks.csv}

# `edgesim policies` lists what is installed. The first is the baseline that the others are compared with.
policies:
  - least-queue
  - round-robin
  - earliest-finish
  - {use: my_policy.py:Greedy, name: mine, params: {queue_penalty_ms: 2}}

# Everything is run once for each combination of these values. Any key can be swept, written with dots.
sweep:
  workload.rate_per_s: [900, 1400]
  # policies.mine.params.queue_penalty_ms: [0, 2, 8]
