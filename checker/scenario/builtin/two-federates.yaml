# After the second paper's example: it deadlocks the conventional algorithm.
federates:
  - {lookahead: 0.5, script: [NMR 5]}
  - {lookahead: 0.5, script: [NMR 7]}
