# Does a system that copes with a steady load cope with the same load in bursts?
#
# Every case brings 1,000 tasks a second on average. A list of phases repeats for as long as there are tasks. Compare
# `p99_delay_ms` as well as the mean: a burst is felt by the tasks at its end.
name: bursts
seed: 1
replications: 10

node_types:
  small: {speed_ghz: 1.5, cpu: 4,  memory_gb: 8}
  large: {speed_ghz: 3.0, cpu: 16, memory_gb: 32}

clusters:
  near: {count: 2, latency_ms: 1, nodes: {small: 3}}
  far:  {latency_ms: 4, nodes: {small: 1, large: 2}}

workload:
  tasks: 4000
  rate_per_s: 1000
  types:
    light: {share: 4, mcycles: {uniform: [5, 25]},  cpu: {integers: [1, 2]}, memory_gb: 1}
    heavy: {share: 1, mcycles: {uniform: [30, 90]}, cpu: {integers: [2, 6]}, memory_gb: 6}

policies: [least-queue, round-robin, sjf, earliest-finish]

sweep:
  arrivals:               # named cases: each sets some keys
    steady: {workload.rate_per_s: 1000}
    daily:                # night, morning, noon and evening, in one second
      workload.rate_per_s:
        - {for_ms: 250, rate_per_s: 200}
        - {for_ms: 250, rate_per_s: 1000}
        - {for_ms: 250, rate_per_s: 1800}
        - {for_ms: 250, rate_per_s: 1000}
    bursts:               # a tenth of the time at more than the nodes can do
      workload.rate_per_s:
        - {for_ms: 450, rate_per_s: 600}
        - {for_ms: 50, rate_per_s: 4600}
