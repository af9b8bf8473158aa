import Federation.Lemmas.Thaw
/-! The four conditions, against deadlock. -/
namespace Federation
open Federate
variable {n : Nat} {alg : Algorithm} {s : State n} {set : List (Fin n)} {i x y : Fin n} {b : Nat}

/-- Every cycle goes through a federate whose output time is held below its own need. -/
theorem held_of_cycle (c : CircularWait alg s set) :
    ∃ x ∈ set, ∃ y ∈ set, WaitsFor alg s x y ∧ alg.output (s y) < (s y).need :=
  let ⟨x, hx, y, hy, w, le⟩ := c.uphill (s · |>.need)
  ⟨x, hx, y, hy, w, Nat.lt_of_lt_of_le w.2 le⟩

theorem window_no_cycle : ¬CircularWait .window s set := fun c =>
  let ⟨_, _, y, _, _, lt⟩ := held_of_cycle c
  Nat.not_le_of_lt lt (need_le_elt (s y))

theorem window_sink (some : set ≠ []) : ∃ i ∈ set, ∀ j ∈ set, ¬WaitsFor .window s i j :=
  let ⟨i, hi, least⟩ := exists_least (s · |>.need) (List.head_mem some)
  ⟨i, hi, fun j hj w => Nat.not_le_of_lt w.2 (Nat.le_trans (least j hj) (need_le_elt _))⟩

theorem window_live : ¬Deadlocked .window s i :=
  not_deadlocked (fun _ => True) _ (fun _ _ _ _ _ => trivial) (fun s _ all within =>
    let ⟨k, least⟩ := least_need s i
    ⟨k, .inl (Nat.le_trans (least i) within), .inl ⟨all k, window_least least⟩⟩) trivial (Nat.le_refl _)

theorem doomed_iff (r : Reachable .conventional s) : Deadlocked .conventional s i ↔ Doomed s i := by
  constructor
  · intro d
    obtain ⟨x, y, b, p, hx, hy⟩ := d.pinned r
    refine ⟨x, y, p.ne, p.left, p.right, ?_⟩
    simp only [p.output, List.forall_mem_cons]
    exact ⟨hx, hy, p.stuck d, nofun⟩
  · intro ⟨x, y, ne, lx, ly, stuck⟩
    exact Pinned.deadlocked ⟨r, ne, lx, ly, rfl⟩ (stuck x (by simp)) (stuck y (by simp)) (stuck i (by simp))

theorem Pinned.waitsFor (p : Pinned s x y b) (stuck : Stuck s b y) : WaitsFor .conventional s y x :=
  ⟨p.ne.symm, p.output ▸ stuck.1⟩

theorem Pinned.symm (p : Pinned s x y b) : Pinned s y x b :=
  ⟨p.reachable, p.ne.symm, p.right, p.left, p.listener p.right⟩

theorem Deadlocked.pair (r : Reachable .conventional s) (d : Deadlocked .conventional s i) :
    ∃ x y, (s x).Listening ∧ (s y).Listening ∧ Deadlocked .conventional s x ∧ Deadlocked .conventional s y ∧
      WaitsFor .conventional s x y ∧ WaitsFor .conventional s y x :=
  let ⟨x, y, _, p, hx, hy⟩ := d.pinned r
  ⟨x, y, p.left, p.right, p.deadlocked hx hy hx, p.deadlocked hx hy hy, p.symm.waitsFor hx, p.waitsFor hy⟩

theorem Deadlocked.three (r : Reachable .conventional s) (some : set ≠ [])
    (dead : ∀ i, i ∈ set ↔ Deadlocked .conventional s i) :
    MutualExclusion .conventional s set ∧ HoldAndWait .conventional s set ∧ CircularWait .conventional s set := by
  obtain ⟨x, y, _, _, dx, dy, xy, yx⟩ := ((dead _).mp (List.head_mem some)).pair r
  have hx := (dead x).mpr dx
  have hy := (dead y).mpr dy
  exact ⟨fun i hi => ((dead i).mp hi).waitsFor, ⟨y, hy, dy.waiting, x, hx, xy⟩,
    x, .tail (.single ⟨hx, hy, xy⟩) ⟨hy, hx, yx⟩⟩

theorem Deadlocked.noPreemption (r : Reachable .conventional s) (d : Deadlocked .conventional s i)
    (served : ∀ j, ¬Enabled .conventional s (.grant j)) : NoPreemption .conventional s set := by
  obtain ⟨_, _, b, p, _⟩ := d.pinned r
  intro j _ a mem en
  obtain rfl | rfl : a = .grant j ∨ a = .update j := by simpa using mem
  · exact absurd en (served j)
  · rw [p.no_rise en (by rw [show Federation.next _ s (.update j) j = _ from next_target (a := .update j)]; exact en.2.1)]
    exact p.least j

theorem Deadlocked.no_grant (d : Deadlocked alg s i) : ¬Enabled alg s (.grant i) := fun en =>
  let ⟨j, w⟩ := d.waitsFor
  inside_iff.mp en.2 j w

theorem Deadlocked.of_all (r : Reachable .conventional s) (all : ∀ i, Deadlocked .conventional s i) (some : 0 < n) :
    MutualExclusion .conventional s (everybody n) ∧ HoldAndWait .conventional s (everybody n) ∧
      CircularWait .conventional s (everybody n) :=
  Deadlocked.three r (List.ne_nil_of_mem (List.mem_finRange ⟨0, some⟩)) fun i => by simp [all i]

theorem deadlocked_of_four (r : Reachable .conventional s) (four : FourConditions .conventional s set)
    (closed : ∀ i ∈ set, ∀ j, WaitsFor .conventional s i j → j ∈ set) (hi : i ∈ set) :
    Deadlocked .conventional s i := by
  obtain ⟨exclusion, _, preemption, cycle⟩ := four
  obtain ⟨x, hx, y, hy, xy, held⟩ := held_of_cycle cycle
  have ly : (s y).Listening := Classical.byContradiction fun deaf =>
    Nat.not_le_of_lt held (output_eq_elt deaf ▸ need_le_elt _)
  have beyond {k} (hk : k ∈ set) : out (s y) < (s k).need :=
    let ⟨j, w⟩ := exclusion k hk
    Nat.lt_of_le_of_lt (r.level ly j) w.2
  -- Every ELT is above y's output time, so nobody can wake a listener.
  have high (k) : out (s y) < (s k).elt := by
    by_cases hk : k ∈ set
    · exact Nat.lt_of_lt_of_le (beyond hk) (need_le_elt _)
    · have := closed y hy k
      have := output_le_elt .conventional (s k)
      grind
  have stuck {k} (hk : k ∈ set) : Stuck s (out (s y)) k :=
    ⟨beyond hk, fun _ ⟨_, j, low⟩ => Nat.not_le_of_lt (high j) (Nat.le_trans (r.sound j).elt_le_nextFloor low)⟩
  by_cases second : ∃ z, z ≠ y ∧ (s z).Listening
  · obtain ⟨z, ne, lz⟩ := second
    have p : Pinned s y z _ := ⟨r, ne.symm, ly, lz, rfl⟩
    exact p.deadlocked (stuck hy) (stuck (closed y hy z (p.symm.waitsFor (stuck hy)))) (stuck hi)
  -- With no second listener, an update would raise y's output time.
  have fresh : ∀ g ∈ galt .conventional s y, out (s y) < g :=
    le_galt.mpr fun z ne => by rw [output_eq_elt (f := s z) fun l => second ⟨z, ne, l⟩]; exact high z
  have stale : (s y).stored ≠ galt .conventional s y := fun e =>
    Nat.lt_irrefl _ (le_out.mpr ⟨high y, fun _ => e ▸ fresh⟩)
  obtain ⟨j, w⟩ := exclusion y hy
  have := preemption y ⟨x, hx, xy⟩ (.update y) (by simp) ⟨nofun, ly, fun h => inside_iff.mp h j w, stale⟩
  rw [show next _ s (.update y) y = _ from next_target (a := .update y)] at this
  exact absurd this (Nat.not_le_of_lt (le_out.mpr ⟨high y, fun _ => fresh⟩))

end Federation
