import Federation.Stuck
import Federation.Lemmas.Cycle
/-!
Runs the definitions for federation_test.go. It reads lines of numbers and answers each with one.

    0 ALGORITHM LOOKAHEAD...   starts a federation
    KIND I TO TIME SET         tries a step, then judges the set whose members are the bits of SET
-/
open Federation

variable {n : Nat}

def bit (p : Prop) [Decidable p] : String := if p then "1" else "0"
def bits {α} (l : List α) (p : α → Prop) [DecidablePred p] : String := String.join (l.map (bit <| p ·))
def stamps (l : List Nat) : String := " ".intercalate (l.mergeSort.map toString)
def bound (b : Option Nat) : String := b.elim "never" toString

def requests : List Request := [.tar, .tara, .nmr, .nmra, .fqr]

def step (i to : Fin n) (t : Nat) : Nat → Option (Step n)
  | 6 => some (.send i to t)
  | 7 => some (.modifyLookahead i t)
  | 8 => some (.grant i)
  | 9 => some (.update i)
  | kind => requests[kind - 1]?.map (.request i · t)

/-- The manager's steps, and calls on both sides of what is refused. -/
def probes (f : Federate) (i : Fin n) : List (Step n) :=
  let floor := timeOf f.sendFloor
  [.grant i, .update i, .modifyLookahead i 0, .send i i (floor - 1), .send i i floor, .send i i (floor + 1)] ++
    requests.flatMap fun kind => [.request i kind (f.time - 1), .request i kind f.time]

def federate (alg : Algorithm) (s : State n) (i : Fin n) : String :=
  let f := s i
  s!" | time {f.time} request {f.request.elim 0 (requests.idxOf · + 1)} {f.requested}" ++
  s!" lookahead {f.lookahead} floor {f.floor} promise {f.promise} stored {bound f.stored}" ++
  s!" queue [{stamps f.queue}] output {alg.output f} galt {bound (galt alg s i)} need {f.need}" ++
  s!" waits {bits (everybody n) (WaitsFor alg s i)} enabled {bits (probes f i) (Enabled alg s)}"

def conditions (alg : Algorithm) (s : State n) (set : List (Fin n)) : String :=
  bit (MutualExclusion alg s set) ++ bit (HoldAndWait alg s set) ++
    bit (NoPreemption alg s set) ++ bit (CircularWait alg s set)

def describe (alg : Algorithm) (s : State n) (set : Nat) : String :=
  let all := everybody n
  String.join (all.map (federate alg s)) ++
  s!" | set {conditions alg s (all.filter (set.testBit ·))}" ++
  s!" waiting {conditions alg s (all.filter fun i => (s i).Waiting)}" ++
  s!" deadlocked {bits all fun i => alg = .conventional ∧ Doomed s i}"

def callbacks (alg : Algorithm) (s : State n) : Step n → String
  | .grant i =>
    String.join (((s i).queue.filter (s i).covers).mergeSort.map (s!", receive {i} {·}")) ++
      s!", timeAdvanceGrant {i} {(s i).grantTime (galt alg s i)}"
  | _ => ""

partial def serve (alg : Algorithm) (n : Nat) (federates : Vector Federate n) : IO Unit := do
  let line ← (← IO.getStdin).getLine
  let s : State n := (federates[·])
  match line.trimAscii.toString.splitOn " " |>.filterMap String.toNat? with
  | [] => return
  | 0 :: alg :: lookaheads =>
    IO.println "started"
    serve ([.window, .conventional].getD alg .nullMessage) lookaheads.length (.ofFn (start (lookaheads[·])))
  | [kind, i, to, t, set] =>
    let some a := if h : i < n ∧ to < n then step ⟨i, h.1⟩ ⟨to, h.2⟩ t kind else none
      | throw (.userError s!"no such step: {line}")
    let (answer, federates) :=
      if Enabled alg s a then ("taken" ++ callbacks alg s a, .ofFn (next alg s a))
      else ("refused", federates)
    IO.println (answer ++ describe (n := n) alg (federates[·]) set)
    serve alg n federates
  | _ => throw (.userError s!"cannot read: {line}")

def main : IO Unit := serve .window 0 #v[]
