# Two federates resign, join, and switch regulation and constraint at any moment.
federates:
  - {lookahead: 0}
  - {lookahead: 1}
open:
  calls: [TAR, NMRA, send, join, resign, regulate, constrain, disable regulation, disable constraint]
  horizon: 1
  lookaheads: [0, 1]
