title: The worth of symmetry and cubes
about: >
  Symmetry lets a solver skip mirrored and turned boards, and a split on one row gives each cube a
  fresh solver. The answer is every solution either way. With symmetry, the search is always split.
task: all
problems: 10..12
backends:
  - {backend: [cpsat, sat], symmetry: none, split: [0, 1, 2]}
  - {backend: [cpsat, sat], symmetry: [mirror, full], split: 1}
seeds: 1..5
time_limit: 30
