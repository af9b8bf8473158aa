import TimeWarp.Kernel

/-! No theorem is empty. Each has an example here that meets its hypotheses in the run of
Miao, Ding and Kong, where a straggler rolls B back and B's anti-message rolls C back. -/

namespace TimeWarp.Examples

abbrev A : Fin 3 := 0
abbrev B : Fin 3 := 1
abbrev C : Fin 3 := 2

/-- A, B and C start at 4, 5 and 2. A then sends B 7, 9 and 6, and B at 7 sends C 8.
A state is the stamps of the events that led to it. -/
def paper : Model 3 (List Nat) where
  start i := ([], [⟨i, if i = A then 4 else if i = B then 5 else 2, 0⟩])
  handle state m := .ok (state ++ [m.time],
    if m.time = 4 then [⟨B, 3, 0⟩, ⟨B, 5, 0⟩, ⟨B, 2, 0⟩] else if m.time = 7 then [⟨C, 1, 0⟩] else [], "")

def options : Options := { checkpoint := 2, reorder := true }

def m7 : Message 3 := ⟨7, 0, A, 1, B, 0⟩
def m9 : Message 3 := ⟨9, 0, A, 2, B, 0⟩
def m6 : Message 3 := ⟨6, 0, A, 3, B, 0⟩
def m8 : Message 3 := ⟨8, 0, B, 1, C, 0⟩

def script : List (Step 3) :=
  [.execute C, .execute B, .execute A, .deliver (.positive m7), .execute B, .deliver (.positive m9), .execute B,
   .deliver (.positive m8), .execute C, .computeGVT, -- 10 steps: B and C have run ahead, and GVT is 6
   .deliver (.positive m6), -- 11: the straggler
   .deliver (.negative m8), .execute B, .execute B, .adopt B (.at 8), -- 15
   .execute B, .deliver (.positive m8), .execute C, .computeGVT] -- 19: done

/-- The state after so many steps of the script. -/
def after : Nat → Kernel 3 (List Nat)
  | 0 => start paper
  | t + 1 => (after t).take paper options (script.getD t .computeGVT)

theorem script_enabled : ∀ t < 19, (after t).enabled options (script.getD t .computeGVT) := by decide +kernel

theorem leads (s d : Nat) (h : s + d ≤ 19 := by omega) : Leads paper options (after s) (after (s + d)) := by
  induction d with
  | zero => exact .here
  | succ d ih => exact .step _ (ih (by omega)) (script_enabled (s + d) h)

theorem reachable (t : Nat) (h : t ≤ 19 := by omega) : Reachable paper options (after t) :=
  Nat.zero_add t ▸ leads 0 t

def stamps (events : List (Event 3 (List Nat))) : List Nat := events.map (·.message.time)

/-- C has executed a message whose anti-message is in transit, and A's anti-messages are in its ledger. -/
theorem sum_zero : Reachable paper options (after 11) ∧ (after 11).network = [.negative m8] ∧
    m8 ∈ ((after 11).process C).messages ∧ ((after 11).process A).fossilAntis.length = 4 :=
  ⟨reachable 11, by decide +kernel⟩

/-- GVT rises, though B's LVT falls. -/
theorem gvt_never_falls : Reachable paper options (after 10) ∧ Leads paper options (after 10) (after 14) ∧
    (after 10).gvt = .at 6 ∧ (after 14).gvt = .at 8 ∧
    ((after 10).process B).lvt = .inf ∧ ((after 14).process B).lvt = .at 9 :=
  ⟨reachable 10, leads 10 4, by decide +kernel⟩

/-- B is rolled back as far as GVT. -/
theorem no_rollback_below_gvt : Reachable paper options (after 10) ∧ Leads paper options (after 10) (after 11) ∧
    (after 10).gvt = .at 6 ∧
    stamps ((after 10).process B).history = [5, 7, 9] ∧ stamps ((after 11).process B).history = [5] :=
  ⟨reachable 10, leads 10 1, by decide +kernel⟩

/-- The straggler has taken its place. -/
theorem in_order : Reachable paper options (after 13) ∧
    stamps ((after 13).process B).history = [5, 6] ∧ ((after 13).process B).pending = [m7, m9] :=
  ⟨reachable 13, by decide +kernel⟩

/-- B had not saved its state after 5, and coasts to it. -/
theorem state_restored : Reachable paper options (after 11) ∧
    ((after 10).process B).state.model = [5, 7, 9] ∧ ((after 10).process B).states.map (·.after) = [2] ∧
    ((after 11).process B).state.model = [5] :=
  ⟨reachable 11, by decide +kernel⟩

/-- B has committed one of its three events. -/
theorem commits_below_gvt : Reachable paper options (after 10) ∧
    stamps ((after 10).process B).commits = [5] ∧ stamps ((after 10).process B).history = [5, 7, 9] :=
  ⟨reachable 10, by decide +kernel⟩

/-- B knows a later GVT than C does. -/
theorem commits_sequential : Reachable paper options (after 15) ∧ ((after 15).process C).gvt = .at 6 ∧
    stamps ((after 15).process B).commits = [5, 6, 7] ∧ stamps (paper.sequential (.at 8) 10) = [2, 4, 5, 6, 7] :=
  ⟨reachable 15, by decide +kernel⟩

/-- What B has committed is a prefix, and what it has executed is not. -/
theorem commits_prefix : Reachable paper options (after 10) ∧ stamps ((after 10).process B).commits = [5] ∧
    stamps ((after 10).process B).history = [5, 7, 9] ∧ stamps (eventsAt B (paper.sequential .inf 10)) = [5, 6, 7, 9] :=
  ⟨reachable 10, by decide +kernel⟩

/-- All processes are idle, and the one step left is to deliver the straggler. -/
theorem some_step_enabled : Reachable paper options (after 10) ∧ (after 10).done options = false ∧
    ((after 10).steps options).length = 1 :=
  ⟨reachable 10, by decide +kernel⟩

/-- The run ends. -/
theorem done_commits_all : Reachable paper options (after 19) ∧ (after 19).done options ∧
    stamps ((after 19).process B).commits = [5, 6, 7, 9] ∧ stamps ((after 19).process C).commits = [2, 8] :=
  ⟨reachable 19, by decide +kernel⟩

end TimeWarp.Examples
