# How far is each policy from the best possible schedule? Small enough for `edgesim optimum optimum` to prove it.
#
# `edgesim optimum` solves each replication with full knowledge of the future, which no policy has, and prints each
# policy's gap. It needs the optimum extra; `edgesim run optimum` only runs the policies.
name: optimum
seed: 1
replications: 5

node_types:
  small: {speed_ghz: 1.0, cpu: 2, memory_gb: 4}
  large: {speed_ghz: 2.0, cpu: 4, memory_gb: 16}

clusters:
  near: {latency_ms: 1, nodes: {small: 2}}
  far:  {latency_ms: 4, nodes: {small: 1, large: 1}}

workload:
  tasks: 12               # the time that a proof takes grows steeply with this
  rate_per_s: 400         # more than the nodes keep up with, so order and place both matter
  types:
    light: {share: 3, mcycles: {uniform: [4, 16]},  cpu: {integers: [1, 2]}, memory_gb: 1}
    heavy: {share: 1, mcycles: {uniform: [20, 40]}, cpu: {integers: [2, 4]}, memory_gb: 8}   # only `large` holds it

policies: [least-queue, random, round-robin, sjf, tetris, earliest-finish]
