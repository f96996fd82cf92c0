# How the models that come with edgesim are trained: on random systems, a new one for every episode.
#
#   edgesim train shipped --policy hfl-dqn --out models/hfl-dqn
name: shipped
seed: 7

# Training draws its own systems, so these three sections only make the file a whole scenario.
node_types:
  any: {speed_ghz: 2, cpu: 8}
clusters:
  edge: {count: 2, nodes: {any: 2}}
workload:
  tasks: 1000
  rate_per_s: 2000
  types:
    any: {mcycles: {uniform: [2, 45]}}

policies: [least-queue, hdqn, hfl-dqn, pair-dqn]

training:
  environments: {clusters: [2, 16], nodes: [2, 16], load: [0.6, 1.15]}
  agents: 4
  episodes: 192
  tasks: 600
  rounds: 6
  epsilon: 0.3
  guidance: 0.25   # rewards from unlike systems are noisy, so the estimates count for more
  weights: {scarcity: 2.5, hindrance: 1.75}
  validation_runs: 48
  validation_tasks: 1000
