# The second paper's example, which deadlocks the conventional algorithm.
federates:
  - {lookahead: 0.5, script: [NMR 5]}
  - {lookahead: 0.5, script: [NMR 7]}
