title: SAT solvers
about: >
  Every solver that PySAT bundles, on the pairwise encoding of random blocked boards near the
  threshold, where some have a solution and some have none.
task: first
problems:
  - {generate: blocked, n: [28, 34], amount: 7, instances: 4}
backends:
  - solver: all
seeds: 1..3
time_limit: 3
