# Three federates with no lookahead use all five ways to advance.
federates:
  - {count: 3, lookahead: 0}
open: {calls: [TAR, TARA, NMR, NMRA, FQR, send], horizon: 2}
