# Two peers with no centre exchange messages and null messages.
network: peers
federates:
  - {count: 2, lookahead: 1}
open: {calls: [TAR, NMR, send], horizon: 3}
