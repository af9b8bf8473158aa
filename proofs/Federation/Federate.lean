/-!
# One federate

The twin of `Federate` in spec/hla/federate.go and in ref/galt/manager.go, under the same names.
Every federate here both regulates and is constrained.
-/
namespace Federation

/-- A time is a whole number of ticks, which may be as short as one likes. -/
scoped notation "Time" => Nat

/-- A bound is a lower limit on stamps. Bounds are numbered in order of strength:
"0 or later", "later than 0", "1 or later", ... -/
scoped notation "Bound" => Nat

def orLater (t : Time) : Bound := 2 * t
def laterThan (t : Time) : Bound := 2 * t + 1
def timeOf (b : Bound) : Time := b / 2

/-- A message may be stamped `t` under the bound `b`. -/
abbrev Admits (b : Bound) (t : Time) : Prop := b ≤ orLater t

/-- The lesser of two, where `none` is infinite. -/
def cap (x : Nat) : Option Nat → Nat
  | none => x
  | some y => min x y

inductive Request | tar | tara | nmr | nmra | fqr
  deriving DecidableEq

structure Federate where
  time : Time := 0
  /-- The pending request to advance, and the time it asks for. -/
  request : Option Request := none
  requested : Time := 0
  /-- As last asked for. The actual lookahead is greater during a decrease. -/
  lookahead : Time
  /-- Time plus the actual lookahead. -/
  floor : Bound
  /-- What may still arrive, by the grants made so far. -/
  promise : Bound := orLater 0
  /-- The stored GALT, which may be out of date. -/
  stored : Option Bound := none
  /-- The stamps of the messages not yet delivered. -/
  queue : List Time := []

namespace Federate
variable (f : Federate)

abbrev Waiting : Prop := f.request ≠ none

/-- It waits in NMR or NMRA, so a message could make it send earlier. -/
abbrev Listening : Prop := f.request = some .nmr ∨ f.request = some .nmra

/-- What could still arrive if the pending request were granted at `t`. -/
def promiseAt (t : Time) : Bound :=
  if f.request = some .tar ∨ f.request = some .nmr then laterThan t else orLater t

/-- The floor that granting the pending request at `t` would leave. -/
def floorAt (t : Time) : Bound := max (max f.floor (f.promiseAt t)) (orLater (t + f.lookahead))

/-- The bound on the stamps that it may send now. -/
def sendFloor : Bound := if f.Waiting then f.floorAt f.requested else f.floor

/-- The earliest time at which it may next act. -/
def want : Time :=
  if ¬f.Waiting ∨ f.request = some .fqr then f.time
  else if f.Listening then cap f.requested f.queue.min?
  else f.requested

/-- The paper's effective logical time: want plus lookahead. -/
def elt : Bound := f.floorAt f.want

/-- The least GALT at which its request can be granted. A flush needs nothing. -/
def need : Bound := if f.Waiting ∧ f.request ≠ some .fqr then f.promiseAt f.want else 0

/-- The time of its grant, when its GALT is `galt`. -/
def grantTime (galt : Option Bound) : Time :=
  if f.request = some .fqr then max f.time (cap (cap f.requested (galt.map timeOf)) f.queue.min?)
  else f.want

/-- Whether its grant delivers the messages with this stamp. -/
def covers (stamp : Time) : Bool := f.request = some .fqr ∨ stamp ≤ f.want

/-- The federate after a grant at `t`. -/
def grant (t : Time) : Federate :=
  { f with
    time := t, request := none, requested := 0, stored := none
    floor := f.floorAt t, promise := max f.promise (f.promiseAt t)
    queue := f.queue.filter (!f.covers ·) }

end Federation.Federate
