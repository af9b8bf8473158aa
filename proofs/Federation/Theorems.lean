import Federation.Run
import Federation.Lemmas.Conditions
/-!
# The theorems of time management

`n` is any number of federates, and `Reachable` allows any lookaheads, zero included.
The algorithms and the conditions are a reconstruction: see docs/claims.md.
-/
namespace Federation
variable {n : Nat} {alg : Algorithm} {s : State n} {set : List (Fin n)} {i j : Fin n}

/-! ## Safety, under the window and under the other two algorithms -/

/-- No message arrives in a federate's past, nor at a time that TAR or NMR has closed.
A grant delivers from the queue, and every accepted send goes into it. -/
theorem no_message_in_past (r : Reachable alg s) {stamp : Time} (queued : stamp ∈ (s i).queue) :
    (s i).time ≤ stamp ∧ Admits (s i).promise stamp :=
  have safe := (r.sound i).queue stamp queued
  ⟨Nat.le_of_mul_le_mul_left (Nat.le_trans (r.sound i).time safe) Nat.two_pos, safe⟩

/-- A grant is never before the federate's time, nor after the time that it asked for. -/
theorem grant_in_range (r : Reachable alg s) (en : Enabled alg s (.grant i)) :
    (s i).time ≤ (s i).grantTime (galt alg s i) ∧ (s i).grantTime (galt alg s i) ≤ (s i).requested :=
  ⟨Nat.le_trans (r.sound i).time_le_want ((s i).want_le_grantTime _), (r.sound i).grantTime_le en.1 _⟩

/-! ## The window. The first four hold in every state, reachable or not. -/

/-- The wait-for graph has no cycle. -/
theorem window_acyclic : ¬CircularWait .window s set := window_no_cycle

/-- Chains of hold and wait end: every set has a member that waits for no member. -/
theorem window_chains_end (some : set ≠ []) : ∃ i ∈ set, ∀ j ∈ set, ¬WaitsFor .window s i j :=
  window_sink some

/-- When every federate waits, some request can be granted. -/
theorem window_progress (some : 0 < n) (all : ∀ i, (s i).Waiting) : ∃ i, Enabled .window s (.grant i) :=
  let ⟨i, least⟩ := least_need s ⟨0, some⟩
  ⟨i, all i, window_least least⟩

/-- No federate is ever deadlocked, alone or with others. -/
theorem window_never_deadlocks : ¬Deadlocked .window s i := window_live

/-- The window does not remove the other three conditions. With both of two federates waiting, hold
and wait and no preemption hold of the pair, and mutual exclusion of the later one. -/
theorem window_keeps_three_conditions :
    let s := twoFederates .window
    (∀ i, (s i).Waiting) ∧ MutualExclusion .window s [1] ∧
      HoldAndWait .window s (everybody 2) ∧ NoPreemption .window s (everybody 2) := by
  decide +kernel

/-! ## The conventional algorithm -/

/-- Two federates with lookahead 0.5 deadlock. -/
theorem two_federates_deadlock : ∀ i, Deadlocked .conventional (twoFederates .conventional) i := fun i =>
  (doomed_iff (.run (.start _) _)).mpr (by revert i; decide +kernel)

/-- Exactly who is deadlocked, by a test on one state. -/
theorem deadlocked_iff (r : Reachable .conventional s) : Deadlocked .conventional s i ↔ Doomed s i :=
  doomed_iff r

/-- The paper's theorems 1 to 4: if all federates are deadlocked, the four conditions hold. -/
theorem deadlock_implies_conditions (r : Reachable .conventional s) (some : 0 < n)
    (all : ∀ i, Deadlocked .conventional s i) : FourConditions .conventional s (everybody n) :=
  let ⟨exclusion, hold, cycle⟩ := Deadlocked.of_all r all some
  ⟨exclusion, hold, (all ⟨0, some⟩).noPreemption r fun j => (all j).no_grant, cycle⟩

/-- If only some are deadlocked, three conditions hold of them, and no preemption too once
the other federates' grants have been made. -/
theorem partial_deadlock_implies_conditions (r : Reachable .conventional s) (some : set ≠ [])
    (dead : ∀ i, i ∈ set ↔ Deadlocked .conventional s i) :
    MutualExclusion .conventional s set ∧ HoldAndWait .conventional s set ∧ CircularWait .conventional s set ∧
      ((∀ j, ¬Enabled .conventional s (.grant j)) → NoPreemption .conventional s set) :=
  let ⟨exclusion, hold, cycle⟩ := Deadlocked.three r some dead
  ⟨exclusion, hold, cycle, ((dead _).mp (List.head_mem some)).noPreemption r⟩

/-- Until then it can fail: a bystander's flush raises an output time that holds them back. -/
theorem partial_deadlock_can_be_preempted :
    (∀ i, i ∈ [0, 1] ↔ Deadlocked .conventional (oneFlushing .conventional) i) ∧
      ¬NoPreemption .conventional (oneFlushing .conventional) [0, 1] :=
  ⟨fun i => .trans (by revert i; decide +kernel) (doomed_iff (.run (.start _) _)).symm, by decide +kernel⟩

/-- The four conditions together do not keep a set waiting: a federate outside it may free it. -/
theorem conditions_not_sufficient :
    FourConditions .conventional (oneRunning .conventional) [0, 1] ∧
      ∀ i, ¬Deadlocked .conventional (oneRunning .conventional) i :=
  ⟨by decide +kernel, fun i => mt (doomed_iff (.run (.start _) _)).mp (by revert i; decide +kernel)⟩

/-- They do if its members wait only for each other, as those of the whole federation must. -/
theorem conditions_sufficient_if_closed (r : Reachable .conventional s) (four : FourConditions .conventional s set)
    (closed : ∀ i ∈ set, ∀ j, WaitsFor .conventional s i j → j ∈ set) : ∀ i ∈ set, Deadlocked .conventional s i :=
  fun _ => deadlocked_of_four r four closed

/-- The paper's lemma 1: in a deadlock, even of some, all GALTs are equal. -/
theorem deadlock_galts_equal (r : Reachable .conventional s) {k} (d : Deadlocked .conventional s k) :
    galt .conventional s i = galt .conventional s j :=
  let ⟨_, _, _, p, _⟩ := d.pinned r
  (p.galt i).trans (p.galt j).symm

/-- The paper's lemmas 2 and 3 fail: all are deadlocked, one of them in TAR, and output times differ. -/
theorem lemmas_2_and_3_fail :
    let s := threeFederates .conventional
    (∀ i, Deadlocked .conventional s i) ∧ (s 0).request = some .tar ∧
      Algorithm.conventional.output (s 0) ≠ Algorithm.conventional.output (s 1) :=
  ⟨fun i => (doomed_iff (.run (.start _) _)).mpr (by revert i; decide +kernel), by decide +kernel⟩

/-- What is left of lemma 2: all who wait in NMR or NMRA have the same output time. -/
theorem listeners_outputs_equal (r : Reachable .conventional s) (hi : (s i).Listening) (hj : (s j).Listening) :
    Algorithm.conventional.output (s i) = Algorithm.conventional.output (s j) :=
  Nat.le_antisymm (r.level hi j) (r.level hj i)

/-- What is left of lemma 3: every deadlock has two federates in NMR or NMRA that wait for each other. -/
theorem deadlock_needs_two_listeners (r : Reachable .conventional s) (d : Deadlocked .conventional s i) :
    ∃ a b, (s a).Listening ∧ (s b).Listening ∧ Deadlocked .conventional s a ∧ Deadlocked .conventional s b ∧
      WaitsFor .conventional s a b ∧ WaitsFor .conventional s b a :=
  d.pair r

end Federation
