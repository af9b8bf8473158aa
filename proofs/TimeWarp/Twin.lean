import TimeWarp.Kernel

/-! Runs the kernel for `timewarp_test.go`, which says what the commands are and expects to be told
the same as it reads from `ref/timewarp`. No theorem depends on this file. -/

open TimeWarp

def mix (a b : Nat) : Nat := (a * 31 + b + 7) ^ 2 % 65521

/-- The twin of the test's model of the same name. -/
def dice (n : Nat) [NeZero n] (seed work : Nat) : Model n Nat :=
  let sends (count route : Nat) (data : Int) : List (Send n) :=
    (List.range count).map fun j => ⟨Fin.ofNat n (mix route j), mix route j / 7 % 3, data⟩
  { start i := let h := mix seed i; (h, sends (h % 3) h work)
    handle state m :=
      let h := mix (mix state m.time) m.data.toNat
      let route := if h % 3 = 0 then h else mix (seed + m.receiver) m.data.toNat
      if h % 29 = 0 then .error "error: no"
      else if h % 29 = 1 then .error s!"panic: at {m.time} it sends a message stamped -1"
      else .ok (h, if m.data = 0 then [] else
        if route % 5 = 0 then sends 2 route (m.data / 2) else sends 1 route (m.data - 1),
        if h % 4 = 0 then "x" else "") }

variable {n : Nat}

def ofClock : Clock → Int
  | .at t => t
  | .inf => -1

def ofText (s : String) : List Int := s.length :: s.toList.map fun (c : Char) => (c.toNat : Int)
def ofState (s : State Nat) : List Int := [s.model, s.clock, s.sent]
def ofEvent (e : Event n Nat) : List Int := e.message.key ++ ofText e.output ++ ofText e.failure
def ofAnti (a : Anti n) : List Int := a.message.key ++ a.cause.elim [0, -1, 0, 0, 0, 0] (·.key)

def ofPacket : Packet n → List Int
  | .positive m => 1 :: m.key
  | .negative m => -1 :: m.key

def ofStep : Step n → List Int
  | .execute i => [0, i.val]
  | .deliver packet => 1 :: ofPacket packet
  | .computeGVT => [2]
  | .adopt i gvt => [3, i.val, ofClock gvt]

def toStep [NeZero n] : List Int → Option (Step n)
  | [0, i] => some (.execute (Fin.ofNat n i.toNat))
  | [1, sign, time, age, sender, seq, receiver, data] =>
    let m := ⟨time.toNat, age.toNat, Fin.ofNat n sender.toNat, seq.toNat, Fin.ofNat n receiver.toNat, data⟩
    some (.deliver (if sign = 1 then .positive m else .negative m))
  | [2] => some .computeGVT
  | [3, i, gvt] => some (.adopt (Fin.ofNat n i.toNat) (if gvt < 0 then .inf else gvt.toNat))
  | _ => none

abbrev Fields := List (String × List Int)

def ofProcess (p : Process n Nat) : Fields :=
  [("state", ofState p.state), ("executed", p.executed.flatMap ofEvent), ("pending", p.pending.flatMap (·.key)),
   ("output", p.output.flatMap ofAnti), ("early", p.early.flatMap (·.key)), ("doubtful", p.doubtful.flatMap ofAnti),
   ("states", (⟨p.oldest, p.fossils.length⟩ :: p.states).flatMap fun (s : Saved Nat) => ↑s.after :: ofState s.state),
   ("committed,collected,gvt,lvt", [p.committed, p.fossils.length, ofClock p.gvt, ofClock p.lvt]),
   ("fossils", p.fossils.flatMap (·.message.key)), ("fossil-antis", p.fossilAntis.flatMap (·.message.key)),
   ("commits", p.commits.flatMap ofEvent)]

/-- The network is told link by link, and within a link that reorders by content. -/
def ofKernel (o : Options) (k : Kernel n Nat) : Fields :=
  let place (p : Packet n) : List Int :=
    p.message.receiver.val :: p.message.sender.val :: if o.reorder then ofPacket p else []
  [("network", (k.network.mergeSort (place · ≤ place ·)).flatMap ofPacket),
   ("gvt,done", [ofClock k.gvt, (k.done o).toNat])]

def tell (label : String) (numbers : List Int) : IO Unit :=
  IO.println (numbers.foldl (fun line x => line.push ' ' ++ toString x) label)

def tellChanges (owner : String) (before after : Fields) : IO Fields := do
  for (label, numbers) in after, i in 0...* do
    if before[i]?.map (·.2) != some numbers then tell (owner ++ label) numbers
  return after

deriving instance BEq for State, Event, Anti, Saved, Process

def readCommand : IO (String × List Int) := do
  let words := (← (← IO.getStdin).getLine).trimAscii.toString.splitOn " "
  return (words.headD "", words.tail.map (·.toInt!))

def play [NeZero n] (M : Model n Nat) (o : Options) : IO Unit := do
  let mut k : Kernel n Nat := start M
  let mut shown : Option (Kernel n Nat) := none
  let mut told : Vector Fields (n + 1) := .replicate _ []
  repeat
    match ← readCommand with
    | ("step", numbers) =>
      let some step := toStep numbers | throw (.userError "no such step")
      tell (if k.enabled o step then "step" else "disabled") numbers
      -- The same function from a table, or a look-up would pass through every step so far.
      let next := k.take M o step
      let table := Vector.ofFn next.process
      k := { next with process := fun i => table[i] }
    | ("state", _) =>
      for i in List.finRange n do
        if shown.all (·.process i != k.process i) then
          told := told.set i (← tellChanges s!"{i}." told[i] (ofProcess (k.process i)))
      told := told.set n (← tellChanges "" told[n] (ofKernel o k))
      shown := some k
    | ("enabled", _) => tell "enabled" ((k.steps o).map ofStep).mergeSort.eraseReps.flatten
    | ("sequential", [limit]) =>
      for e in M.sequential o.endTime limit.toNat do
        tell "event" (ofEvent e ++ ofState e.before ++ e.sends.flatMap (·.key))
    | _ => break

def main : IO Unit := do
  repeat
    let ("run", numbers) ← readCommand | break
    tell "run" numbers
    let [n + 1, seed, work, endTime, checkpoint, lazy, reorder, window] := numbers.map (·.toNat)
      | throw (.userError "no such run")
    play (dice (n + 1) seed work)
      { endTime := if endTime = 0 then .inf else endTime, checkpoint, lazy := lazy = 1, reorder := reorder = 1
        window := if window = 0 then none else window }
