# A wrong guess goes round A, B and C and reaches an error, which must never commit.
processes: 3
start: [A@1, B@3]
events:
  - {on: A@1, send: [B@2]}
  - {on: B@3, nth: 1, send: [C@4]}
  - {on: C@4, send: [A@5]}
  - {on: A@5, send: [B@6]}
  - {on: B@6, fail: impossible}
gvt: samadi
