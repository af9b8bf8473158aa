import TimeWarp.Clock

/-! Simulation models and their sequential run: the twin of `ref/model` and `ref/sequential`.
Throughout, `n` is the number of processes and `σ` the type of their states. -/

namespace TimeWarp

/-- A message is identified by its content. -/
structure Message (n : Nat) where
  time : Nat
  /-- How many zero delays in a row led to it. -/
  age : Nat
  sender : Fin n
  /-- How many messages the sender had sent before, not counting those undone. -/
  seq : Nat
  receiver : Fin n
  data : Int
  deriving DecidableEq

variable {n : Nat} {σ : Type}

/-- Messages are ordered by these fields, lexicographically. -/
def Message.key (m : Message n) : List Int :=
  [m.time, m.age, m.sender.val, m.seq, m.receiver.val, m.data]

instance : LE (Message n) := ⟨fun a b => a.key ≤ b.key⟩
instance : LT (Message n) := ⟨fun a b => a.key < b.key⟩
instance : DecidableLE (Message n) := fun a b => inferInstanceAs (Decidable (a.key ≤ b.key))
instance : DecidableLT (Message n) := fun a b => inferInstanceAs (Decidable (a.key < b.key))

/-- Puts a message in its place in a queue. -/
def enqueue (m : Message n) : List (Message n) → List (Message n)
  | [] => [m]
  | x :: xs => if m < x then m :: x :: xs else x :: enqueue m xs

structure Send (n : Nat) where
  receiver : Fin n
  delay : Nat
  data : Int

/-- A model is any two functions of these types. -/
structure Model (n : Nat) (σ : Type) where
  /-- A process's first state and sends. -/
  start : Fin n → σ × List (Send n)
  /-- The failure of an event, or else its next state, sends and output. -/
  handle : σ → Message n → Except String (σ × List (Send n) × String)

/-- All that a rollback restores. -/
structure State (σ : Type) where
  model : σ
  clock : Nat
  sent : Nat

/-- A message executed, with all that came of it. -/
structure Event (n : Nat) (σ : Type) where
  message : Message n
  before : State σ
  after : State σ
  sends : List (Message n) := []
  output : String := ""
  failure : String := ""

/-- Makes messages of the sends at one moment. `age` is for those with zero delay. -/
def stamp (now age : Nat) (sender : Fin n) (sent : Nat) (sends : List (Send n)) : List (Message n) :=
  sends.mapIdx fun i s =>
    { time := now + s.delay, age := if s.delay = 0 then age else 0
      sender, seq := sent + i, receiver := s.receiver, data := s.data }

def Model.firstState (M : Model n σ) (i : Fin n) : State σ :=
  { model := (M.start i).1, clock := 0, sent := (M.start i).2.length }

def Model.firstSends (M : Model n σ) (i : Fin n) : List (Message n) := stamp 0 0 i 0 (M.start i).2

/-- The first messages of all processes, in order. -/
def Model.firstQueue (M : Model n σ) : List (Message n) :=
  ((List.finRange n).flatMap M.firstSends).foldr enqueue []

def Model.execute (M : Model n σ) (before : State σ) (m : Message n) : Event n σ :=
  match M.handle before.model m with
  | .error failure => { message := m, before, after := { before with clock := m.time }, failure }
  | .ok (model, sends, output) =>
    { message := m, before, output
      after := { model, clock := m.time, sent := before.sent + sends.length }
      sends := stamp m.time (m.age + 1) m.receiver before.sent sends }

/-- The state after executing the messages of some events again. -/
def Model.replay (M : Model n σ) (s : State σ) (events : List (Event n σ)) : State σ :=
  events.foldl (fun s e => (M.execute s e.message).after) s

/-- `f`, but for `x` at `i`. -/
def update {α : Type} (f : Fin n → α) (i : Fin n) (x : α) : Fin n → α :=
  fun j => if j = i then x else f j

/-- The plain simulator: one queue, the least message first. -/
def Model.simulate (M : Model n σ) (endTime : Clock) (states : Fin n → State σ) :
    List (Message n) → Nat → List (Event n σ)
  | m :: queue, limit + 1 =>
    if m.time < endTime then
      let e := M.execute (states m.receiver) m
      e :: M.simulate endTime (update states m.receiver e.after) (e.sends.foldr enqueue queue) limit
    else []
  | _, _ => []
termination_by structural _ limit => limit

/-- The sequential run up to `endTime`. It may be infinite, so this is its first `limit` events. -/
def Model.sequential (M : Model n σ) (endTime : Clock) (limit : Nat) : List (Event n σ) :=
  M.simulate endTime M.firstState M.firstQueue limit

/-- Those of the events that happen at process `i`. -/
def eventsAt (i : Fin n) (events : List (Event n σ)) : List (Event n σ) :=
  events.filter (·.message.receiver = i)

/-- Those of the events that are stamped below `t`. -/
def below (t : Clock) (events : List (Event n σ)) : List (Event n σ) :=
  events.filter (·.message.time < t)

end TimeWarp
