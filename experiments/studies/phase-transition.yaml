title: The phase transition of excluded diagonals
about: >
  As more diagonals are excluded, random boards go from nearly all satisfiable to nearly none. The
  family is from Gent, Jefferson and Nightingale, "Complexity of n-Queens Completion", JAIR 59
  (2017), whose data cross one half near 6 diagonals at n=10 and 12 at n=15.
task: first
problems:
  - {generate: diagonals, n: 10, amount: 2..10, instances: 60}
  - {generate: diagonals, n: 15, amount: 8..16, instances: 60}
backends: [sat]
time_limit: 10
