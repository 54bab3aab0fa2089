title: CP-SAT formulations
about: >
  Six statements of the same puzzle, each with queenkit's tuning and with CP-SAT's own default
  parameters. Does the model matter more than the settings?
task: all
problems: 7..10
backends:
  - formulation: all
    tuned: [true, false]
seeds: 1..5
time_limit: 20
