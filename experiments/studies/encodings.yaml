title: At-most-one encodings
about: >
  Which way of saying "at most one queen on this line" lists all solutions fastest? Every encoding
  goes to MiniSat 2.2, except the native constraint, which needs Minicard.
task: all
problems: 8..11
backends:
  - encoding: all
seeds: 1..5
time_limit: 20
