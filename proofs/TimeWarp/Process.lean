import TimeWarp.Model

/-! One logical process: the twin of `process.go`, `coasting.go`, `lazy.go` and `fossil.go`
in `ref/timewarp`. -/

namespace TimeWarp

structure Options where
  endTime : Clock := .inf
  /-- State is saved after every so many events. -/
  checkpoint : Nat := 0
  lazy : Bool := false
  reorder : Bool := false
  /-- How far beyond its GVT a process may execute. -/
  window : Option Nat := none

/-- A message or an anti-message in transit. -/
inductive Packet (n : Nat) where
  | positive (m : Message n)
  | negative (m : Message n)
  deriving DecidableEq

/-- The anti-message of a send, and the event that made the send. A first message has no cause. -/
structure Anti (n : Nat) where
  message : Message n
  cause : Option (Message n)

/-- A saved state, and how many events led to it. -/
structure Saved (σ : Type) where
  state : State σ
  after : Nat

structure Process (n : Nat) (σ : Type) where
  state : State σ
  /-- The input queue is `executed`, then `pending`. -/
  executed : List (Event n σ) := []
  pending : List (Message n)
  /-- How many of `executed` are committed. -/
  committed : Nat := 0
  output : List (Anti n)
  /-- The state queue is `oldest`, the state before `executed`, then `states`. -/
  oldest : State σ
  states : List (Saved σ) := []
  /-- Anti-messages that came before their messages. -/
  early : List (Message n) := []
  /-- Anti-messages of undone sends, not yet released. -/
  doubtful : List (Anti n) := []
  gvt : Clock := .at 0
  /-- The ledger of what fossil collection has dropped. Steps read only the length of `fossils`. -/
  fossils : List (Event n σ) := []
  fossilAntis : List (Anti n) := []
  /-- Every commit, as the outside saw it. Steps only append to it. -/
  commits : List (Event n σ) := []

variable {n : Nat} {σ : Type}

def Packet.message : Packet n → Message n
  | .positive m | .negative m => m

def Event.antis (e : Event n σ) : List (Anti n) := e.sends.map (⟨·, some e.message⟩)

/-- Of the sends that are out already, as doubtful ones, none is sent again or stays in doubt.
Gives the sends to transmit and the doubts that remain. -/
def keep : List (Message n) → List (Anti n) → List (Message n) × List (Anti n)
  | [], doubtful => ([], doubtful)
  | m :: sends, doubtful =>
    if doubtful.any (·.message = m) then keep sends (doubtful.eraseP (·.message = m))
    else let rest := keep sends doubtful; (m :: rest.1, rest.2)

namespace Process
variable (M : Model n σ) (o : Options) (p : Process n σ)

/-- The events that stand executed, from the start of the run. -/
def history : List (Event n σ) := p.fossils ++ p.executed

def lvt : Clock := match p.pending with
  | [] => .inf
  | m :: _ => m.time

def finished : Bool := o.endTime ≤ p.gvt

/-- The last saved state that at most `count` events led to. -/
def savedBy (count : Nat) : Saved σ :=
  (p.states.filter (·.after ≤ count)).getLastD ⟨p.oldest, p.fossils.length⟩

/-- Executes `m`, the head of `pending`, and gives the messages to transmit. -/
def execute (m : Message n) : Process n σ × List (Message n) :=
  let e := M.execute p.state m
  let now := p.history.length + 1
  let kept := keep e.sends p.doubtful
  ({ p with
      state := e.after, executed := p.executed ++ [e], pending := p.pending.tail
      states := p.states ++ if o.checkpoint ≤ now - (p.savedBy now).after then [⟨e.after, now⟩] else []
      output := p.output ++ e.antis, doubtful := kept.2 },
    kept.1)

/-- Undoes the events that `undo` picks, puts their sends in doubt, restores the last state saved
before them and coasts forward. -/
def rollBack (undo : Message n → Bool) : Process n σ :=
  let executed := p.executed.filter (!undo ·.message)
  let now := p.fossils.length + executed.length
  let saved := p.savedBy now
  { p with
    executed, pending := (p.executed.filter (undo ·.message)).map (·.message) ++ p.pending
    committed := min p.committed executed.length
    output := p.output.filter (!·.cause.any undo)
    doubtful := p.output.filter (·.cause.any undo) ++ p.doubtful
    states := p.states.filter (·.after ≤ now)
    state := M.replay saved.state (executed.drop (saved.after - p.fossils.length)) }

def receive : Packet n → Process n σ
  | .positive m =>
    if m ∈ p.early then { p with early := p.early.erase m }
    else let p := p.rollBack M (m < ·); { p with pending := enqueue m p.pending }
  | .negative m =>
    if m ∈ p.executed.map (·.message) ++ p.pending then
      let p := p.rollBack M (m ≤ ·); { p with pending := p.pending.erase m }
    else { p with early := enqueue m p.early }

/-- Lazy cancellation holds an anti-message back until the process has passed its cause.
Aggressive cancellation holds none. -/
def holds (a : Anti n) : Bool := o.lazy && p.pending.head?.any fun next => a.cause.any (next ≤ ·)

/-- Ends a step: gives the anti-messages to transmit. -/
def cancel : Process n σ × List (Message n) :=
  ({ p with doubtful := p.doubtful.filter (p.holds o) },
    (p.doubtful.filter (!p.holds o ·)).map (·.message))

/-- Takes a new GVT, and commits the events below it. -/
def commit (gvt : Clock) : Process n σ :=
  let events := below gvt (p.executed.drop p.committed)
  { p with gvt, committed := p.committed + events.length, commits := p.commits ++ events }

/-- Drops all before the last state that only committed events led to. -/
def collectFossils : Process n σ :=
  let saved := p.savedBy (p.fossils.length + p.committed)
  let count := saved.after - p.fossils.length
  let old (a : Anti n) : Bool := a.cause.all (·.time < p.gvt)
  { p with
    oldest := saved.state, states := p.states.filter (saved.after < ·.after)
    fossils := p.fossils ++ p.executed.take count, executed := p.executed.drop count
    committed := p.committed - count
    fossilAntis := p.fossilAntis ++ p.output.takeWhile old, output := p.output.dropWhile old }

def adopt (gvt : Clock) : Process n σ :=
  if gvt = p.gvt ∨ p.finished o then p else (p.commit gvt).collectFossils

/-- The messages in the input queue and its ledger. -/
def messages : List (Message n) := p.history.map (·.message) ++ p.pending

/-- The anti-messages that the process holds anywhere, or has in its ledger. -/
def antiMessages : List (Message n) :=
  p.early ++ (p.fossilAntis ++ p.output ++ p.doubtful).map (·.message)

end Process
end TimeWarp
