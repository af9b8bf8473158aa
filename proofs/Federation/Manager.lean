import Federation.Federate
/-!
# The time manager

The twin of ref/galt: a state, the steps that are enabled in it, and what each does.
-/
namespace Federation

inductive Algorithm | window | conventional | nullMessage
  deriving DecidableEq

/-- A federate's output time, as in ref/galt/algorithm.go. -/
def Algorithm.output (f : Federate) : Algorithm → Bound
  | .window => f.elt
  | .conventional => if f.Listening then cap f.elt f.stored else f.elt
  | .nullMessage =>
    if f.Listening then cap f.elt (f.stored.map fun b => max (f.floorAt (timeOf b)) b) else f.elt

abbrev State (n : Nat) := Fin n → Federate

inductive Step (n : Nat)
  -- The federates' calls.
  | request (i : Fin n) (kind : Request) (t : Time)
  | send (i to : Fin n) (stamp : Time)
  | modifyLookahead (i : Fin n) (lookahead : Time)
  -- The manager's own steps.
  | grant (i : Fin n)
  | update (i : Fin n)

variable {n : Nat} (alg : Algorithm) (s : State n)

/-- Every federate is at time 0, with a lookahead of its own. -/
def start (lookahead : Fin n → Time) : State n :=
  fun i => { lookahead := lookahead i, floor := orLater (lookahead i) }

/-- The least output time of the other federates, and `none` if there is no other. -/
def galt (i : Fin n) : Option Bound :=
  (((List.finRange n).filter (· ≠ i)).map fun j => alg.output (s j)).min?

/-- The federate's GALT has reached what its request needs. -/
abbrev Inside (i : Fin n) : Prop := ∀ g ∈ galt alg s i, (s i).need ≤ g

/-- The calls that are not refused, and the steps that the manager may take. -/
def Enabled : Step n → Prop
  | .request i _ t => ¬(s i).Waiting ∧ (s i).time ≤ t
  | .send i _ stamp => Admits (s i).sendFloor stamp
  | .modifyLookahead i _ => ¬(s i).Waiting
  | .grant i => (s i).Waiting ∧ Inside alg s i
  | .update i => alg ≠ .window ∧ (s i).Listening ∧ ¬Inside alg s i ∧ (s i).stored ≠ galt alg s i

instance (a : Step n) : Decidable (Enabled alg s a) := by
  cases a <;> unfold Enabled <;> infer_instance

/-- A step changes one federate: this one. -/
def Step.target : Step n → Fin n
  | .request i .. | .send _ i _ | .modifyLookahead i _ | .grant i | .update i => i

/-- What the step makes of that federate. -/
def effect : Step n → Federate
  | .request i kind t =>
    { s i with
      request := kind, requested := t
      stored := if alg ≠ .window ∧ (kind = .nmr ∨ kind = .nmra) then galt alg s i else none }
  | .send _ to stamp => { s to with queue := stamp :: (s to).queue }
  | .modifyLookahead i l =>
    { s i with lookahead := l, floor := max (s i).floor (orLater ((s i).time + l)) }
  | .grant i => (s i).grant ((s i).grantTime (galt alg s i))
  | .update i => { s i with stored := galt alg s i }

/-- The state after a step. -/
def next (a : Step n) : State n := fun j => if j = a.target then effect alg s a else s j

/-- The states that enabled steps lead to, in any order, from any lookaheads. -/
inductive Reachable (alg : Algorithm) : State n → Prop
  | start (lookahead : Fin n → Time) : Reachable alg (start lookahead)
  | step {s : State n} (a : Step n) :
      Reachable alg s → Enabled alg s a → Reachable alg (next alg s a)

end Federation
