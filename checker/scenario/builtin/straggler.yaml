# The first paper's example: A's message stamped 6 rolls back B, and B rolls back C.
processes: 3
start: [A@4, B@5, C@2]
events:
  - {on: A@4, send: [B@7, B@9, B@6]}
  - {on: B@7, send: [C@8]}
script: [C executes, B executes, A executes, B receives 7, B executes, B receives 9, B executes,
  C receives 8, C executes, clocks, B receives 6, C receives -8, clocks]
