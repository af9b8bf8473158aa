import Federation.Theorems
/-! # Each theorem's hypotheses are met, in a run that does something -/
namespace Federation

/-- Lookaheads of 0, 1 and 3. Every kind of call is made and every kind of request granted, two
messages are delivered, and the run ends with all three waiting and a message queued. -/
def busySteps : List (Step 3) :=
  [.send 0 1 1, .send 2 0 3, .modifyLookahead 2 1, .request 1 .nmr 5, .request 0 .tar 1, .grant 0, .grant 1,
   .request 2 .tara 1, .grant 2, .request 1 .nmra 2, .request 0 .fqr 9, .grant 0, .grant 1,
   .send 1 2 4, .request 0 .tar 7, .request 1 .tar 6, .request 2 .nmr 8]

def busy : State 3 := run .window (start ([0, 1, 3].getD · 0)) busySteps

example : ∀ k : Fin busySteps.length,
    Enabled .window (run .window (start ([0, 1, 3].getD · 0)) (busySteps.take k)) busySteps[k] := by
  decide +kernel

theorem busy_reachable : Reachable .window busy := .run (.start _) _

example : (everybody 3).map (busy · |>.time) = [3, 2, 1] ∧ (everybody 3).map (busy · |>.queue) = [[], [], [4]] := by
  decide +kernel

example := no_message_in_past busy_reachable (i := 2) (stamp := 4) (by decide +kernel)
example := grant_in_range busy_reachable (i := 2) (by decide +kernel)
example := window_progress (s := busy) (by decide) (by decide +kernel)
example := window_chains_end (s := busy) (set := everybody 3) (by decide)

/-- The graph that `window_acyclic` speaks of has edges, and those that `window_never_deadlocks` speaks of wait. -/
example : WaitsFor .window busy 0 1 ∧ WaitsFor .window busy 1 2 := by decide +kernel

/-- The calls that deadlock the conventional algorithm leave the window a request to grant. -/
example : Enabled .window (twoFederates .window) (.grant 0) := by decide +kernel

/-- A message is delivered and time advances, and then all three deadlock. -/
def late : State 3 := run .conventional (start ([0, 1, 1].getD · 0))
  [.send 0 1 1, .request 1 .nmr 5, .request 0 .tar 1, .request 2 .tar 1, .grant 1, .grant 0, .grant 2,
   .request 0 .nmr 3, .request 1 .nmra 3, .request 2 .tara 5]

theorem late_reachable : Reachable .conventional late := .run (.start _) _

theorem late_deadlocked (i) : Deadlocked .conventional late i :=
  (deadlocked_iff late_reachable).mpr (by revert i; decide +kernel)

example : ∀ i, (late i).time = 1 := by decide +kernel

example := no_message_in_past (alg := .conventional) (.run (.start fun _ : Fin 2 => 0) [.send 0 1 0])
  (i := 1) (stamp := 0) (by decide +kernel)

example := deadlock_implies_conditions late_reachable (by decide) late_deadlocked
example := deadlock_galts_equal late_reachable (late_deadlocked 2) (i := 0) (j := 1)
example := deadlock_needs_two_listeners late_reachable (late_deadlocked 2)
example := listeners_outputs_equal late_reachable (i := 0) (j := 1) (by decide +kernel) (by decide +kernel)

/-- A closed set that is not the whole federation. -/
example := conditions_sufficient_if_closed late_reachable (set := [0, 1]) (by decide +kernel) (by decide +kernel)

example := partial_deadlock_implies_conditions (.run (.start _) _) (by simp) partial_deadlock_can_be_preempted.1

end Federation
