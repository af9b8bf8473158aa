import Federation.Deadlock
/-!
# A test for deadlock under the conventional algorithm

`Deadlocked` speaks of every continuation. `Doomed` looks at one state, and `deadlocked_iff`
proves that they agree. It is what the Go test compares with `deadlock.Deadlocked`.
-/
namespace Federation
variable {n : Nat} (s : State n) (edge : Bound)

/-- The floor that a federate has when it next runs, if every GALT is `edge`. -/
def Federate.nextFloor (f : Federate) : Bound :=
  if f.Waiting then f.floorAt (f.grantTime edge) else f.floor

/-- Some federate can still send a message stamped at the very edge. -/
abbrev CanWake : Prop := edge = orLater (timeOf edge) ∧ ∃ j, (s j).nextFloor edge ≤ edge

/-- The request lies beyond the edge, and no message can bring it inside. -/
abbrev Stuck (i : Fin n) : Prop :=
  edge < (s i).need ∧ ((s i).request = some .nmra → ¬CanWake s edge)

/-- Two listeners are stuck beyond their own output time, and so is `i`. -/
abbrev Doomed (i : Fin n) : Prop :=
  ∃ a b, a ≠ b ∧ (s a).Listening ∧ (s b).Listening ∧
    ∀ j ∈ [a, b, i], Stuck s (Algorithm.conventional.output (s a)) j

end Federation
