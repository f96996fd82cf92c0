# When nodes fail and a whole site goes dark, how many tasks are lost, and how many retries does it take to save them?
#
# A node that goes down loses the tasks that it was running. They return to the source and start again, until they
# have started max_attempts times. Compare `failed`, `retries` and `p99_delay_ms`. Delay covers only the tasks that
# finished, so giving up early flatters it.
name: failures
seed: 1
replications: 10          # each has other tasks and other failures, the same for every policy

node_types:
  # Up for 400 ms and down for 100 ms on average, so its `availability` is 400 / (400 + 100) = 0.8.
  roadside: {speed_ghz: 2.0, cpu: 8, memory_gb: 16, mtbf_ms: {exponential: 400}, repair_ms: {uniform: [50, 150]}}
  rack:     {speed_ghz: 2.0, cpu: 16, memory_gb: 32}

clusters:
  street: {count: 2, latency_ms: 1, nodes: {roadside: 3}}
  depot:  {latency_ms: 4, nodes: {rack: 2}}

outages:                  # a target is a cluster, or one node such as depot/rack-0
  - {target: depot, at_ms: 1000, for_ms: 300}

workload:
  tasks: 2000
  rate_per_s: 700
  max_attempts: 3         # the sweep below replaces this
  types:
    short: {share: 4, mcycles: {uniform: [10, 40]},   cpu: {integers: [1, 2]}, memory_gb: 1}
    long:  {share: 1, mcycles: {uniform: [80, 200]}, cpu: {integers: [2, 4]}, memory_gb: 4}

policies: [least-queue, round-robin, sjf, earliest-finish]

sweep:
  workload.max_attempts: [1, 2, 4]
