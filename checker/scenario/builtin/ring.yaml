# Four federates pass messages round a ring.
federates:
  - {count: 4, lookahead: 1, repeat: 2, script: [send next +2, NMR +3]}
