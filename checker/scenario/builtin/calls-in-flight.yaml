# Calls and callbacks cross first-in first-out links to a central time manager.
network: remote
federates:
  - {lookahead: 0}
  - {lookahead: 1}
open: {calls: [TAR, NMR, NMRA, send], horizon: 2}
