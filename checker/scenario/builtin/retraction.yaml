# Flushes, retractions, queries and illegal calls, which exercise every law.
federates:
  - {lookahead: 0}
  - {lookahead: 1}
open:
  calls: [TAR, NMRA, FQR, send, retract, lookahead, query GALT, query LITS, query time, query lookahead]
  horizon: 2
  illegal: true
