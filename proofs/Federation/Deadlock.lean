import Federation.Manager
/-!
# Deadlock, and the four conditions

The twin of deadlock/. A set of federates is a list.
-/
namespace Federation
variable {n : Nat} (alg : Algorithm) (s : State n) (set : List (Fin n))

/-- The whole federation. -/
abbrev everybody (n : Nat) : List (Fin n) := List.finRange n

/-- `j`'s output time keeps `i`'s request from being granted. -/
abbrev WaitsFor (i j : Fin n) : Prop := i ≠ j ∧ alg.output (s j) < (s i).need

/-- Every member waits for some federate, member or not. -/
abbrev MutualExclusion : Prop := ∀ i ∈ set, ∃ j, WaitsFor alg s i j

/-- Some member waits for another member, which is waiting too. -/
abbrev HoldAndWait : Prop := ∃ j ∈ set, (s j).Waiting ∧ ∃ i ∈ set, WaitsFor alg s i j

/-- No enabled step of the manager raises the output time of a federate, member or not,
that some member waits for. -/
abbrev NoPreemption : Prop :=
  ∀ j, (∃ i ∈ set, WaitsFor alg s i j) →
    ∀ a ∈ [Step.grant j, .update j], Enabled alg s a →
      alg.output (next alg s a j) ≤ alg.output (s j)

/-- Some path of one or more edges among the members leads back to its start. -/
def Cyclic {α} (edge : α → α → Prop) (members : List α) : Prop :=
  ∃ i, Relation.TransGen (fun i j => i ∈ members ∧ j ∈ members ∧ edge i j) i i

/-- The wait-for graph on the members has a cycle. -/
abbrev CircularWait : Prop := Cyclic (WaitsFor alg s) set

abbrev FourConditions : Prop :=
  MutualExclusion alg s set ∧ HoldAndWait alg s set ∧ NoPreemption alg s set ∧ CircularWait alg s set

/-- A federate that waits makes no call. Only a send would be accepted. -/
def Step.Patient (s : State n) : Step n → Prop
  | .send i .. => ¬(s i).Waiting
  | _ => True

/-- The second state can follow the first with no federate calling while it waits. -/
inductive Continues (alg : Algorithm) : State n → State n → Prop
  | done (s : State n) : Continues alg s s
  | step {s s' : State n} (a : Step n) :
      Enabled alg s a → a.Patient s → Continues alg (next alg s a) s' → Continues alg s s'

/-- The federate waits, however the run goes on. Others may still be running. -/
def Deadlocked (i : Fin n) : Prop := ∀ s', Continues alg s s' → (s' i).Waiting

end Federation
