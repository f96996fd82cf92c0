# How much energy does a scheduler save by preferring efficient nodes, and what does that cost in delay?
#
# Each site has a fast, hungry server and slower boards that do the same work on a third of the energy. A node draws
# idle_w all the time, and busy_w when all its cpu is in use. Compare `energy_j` with `mean_delay_ms`.
name: energy
seed: 1
replications: 10

node_types:               # beyond idle, a Mcycle on one cpu takes 4 mJ on a server and 1.3 mJ on a board
  server: {speed_ghz: 3.0, cpu: 16, memory_gb: 64, idle_w: 48, busy_w: 240}
  board:  {speed_ghz: 1.5, cpu: 8,  memory_gb: 8,  idle_w: 4,  busy_w: 20}

clusters:
  near: {latency_ms: 1, nodes: {server: 1, board: 3}}
  far:  {latency_ms: 3, nodes: {server: 1, board: 3}}

workload:
  tasks: 2000
  rate_per_s: 1000        # the sweep below replaces this
  types:
    light: {share: 7, mcycles: {uniform: [5, 25]},  cpu: {integers: [1, 2]}, memory_gb: 1}
    heavy: {share: 2, mcycles: {uniform: [20, 60]}, cpu: {integers: [2, 4]}, memory_gb: 2}
    bulky: {share: 1, mcycles: {uniform: [20, 60]}, cpu: 2,                  memory_gb: 12}   # only a server holds it

policies:
  - least-queue
  - earliest-finish
  - energy-aware
  # energy_weight is the ms of delay that 1 ms of an average core's power is worth: 1 by default.
  - {use: energy-aware, name: frugal, params: {energy_weight: 5}}

# At 1,800/s the boards alone barely keep up, so insisting on them means a queue.
sweep:
  workload.rate_per_s: [500, 1000, 1800]
