# Three federates make any TAR, NMR or send up to time 4.
federates:
  - {count: 3, lookahead: 1}
open: {calls: [TAR, NMR, send], horizon: 4}
