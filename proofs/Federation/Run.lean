import Federation.Manager
/-! # Particular runs, for the counterexamples and the examples -/
namespace Federation
variable {n : Nat} (alg : Algorithm)

/-- The state after these steps. One that is not enabled is skipped. -/
def run (s : State n) : List (Step n) → State n
  | [] => s
  | a :: rest => run (if Enabled alg s a then next alg s a else s) rest

theorem Reachable.run {alg} {s : State n} (r : Reachable alg s) : ∀ steps, Reachable alg (run alg s steps)
  | [] => r
  | a :: rest => Reachable.run (by split; exact r.step a ‹_›; exact r) rest

/-- The paper's two federates with lookahead 0.5, here asking NMR(5) and NMR(7), in ticks of 0.5. -/
def twoFederates : State 2 := run alg (start fun _ => 1) [.request 0 .nmr 10, .request 1 .nmr 14]

/-- Lookaheads of 1; TAR(1), NMR(1) and NMR(1). -/
def threeFederates : State 3 :=
  run alg (start fun _ => 1) [.request 0 .tar 1, .request 1 .nmr 1, .request 2 .nmr 1]

/-- Lookaheads of 1; TAR(1) and NMR(2), while a third federate is still running. -/
def oneRunning : State 3 := run alg (start fun _ => 1) [.request 0 .tar 1, .request 1 .nmr 2]

/-- Lookaheads of 1; NMR(2) and NMR(2), while a third federate's FQR(1) is yet to be served. -/
def oneFlushing : State 3 :=
  run alg (start fun _ => 1) [.request 0 .nmr 2, .request 1 .nmr 2, .request 2 .fqr 1]

end Federation
