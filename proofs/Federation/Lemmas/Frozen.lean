import Federation.Stuck
import Federation.Lemmas.Level
/-! Whoever is `Doomed` is deadlocked: no step frees a stuck federate while two stuck ones listen. -/
namespace Federation
open Federate
variable {n : Nat} {s : State n} {a : Step n} {i x y : Fin n} {b m : Nat} {f : Federate}

theorem Federate.Sound.elt_le_nextFloor (h : f.Sound) : f.elt ≤ f.nextFloor b := by
  unfold nextFloor; split
  · exact floorAt_mono (f.want_le_grantTime _)
  next r => exact Nat.le_of_eq (h.elt r)

theorem Federate.Sound.nextFloor_le_sendFloor (h : f.Sound) : f.nextFloor b ≤ f.sendFloor := by
  unfold nextFloor sendFloor; split
  next w => exact floorAt_mono (h.grantTime_le w _)
  · exact Nat.le_refl _

theorem floor_le_nextFloor (f : Federate) : f.floor ≤ f.nextFloor b := by grind [nextFloor, floorAt]

theorem lt_nextFloor_push (h : b < f.nextFloor b) (late : b < orLater m) : b < (f.push m).nextFloor b := by
  have time : min (f.grantTime b) m ≤ (f.push m).grantTime b := by
    simp only [grantTime, want_push, cap_cons]; grind
  have := f.floorAt_mono time
  have := f.le_floorAt m
  simp only [nextFloor, floorAt_push, Waiting] at h ⊢
  grind

theorem Pinned.cannot_wake (p : Pinned s x y b) (en : Enabled .conventional s a) (h : ¬CanWake s b) :
    ¬CanWake (next .conventional s a) b := fun ⟨even, j, low⟩ => by
  have high (j) : b < (s j).nextFloor b := Nat.lt_of_not_le fun low => h ⟨even, j, low⟩
  have running {i} (r : ¬(s i).Waiting) : b < (s i).floor := by simpa only [nextFloor, if_neg r] using high i
  refine Nat.not_le_of_lt (next_all (p := fun _ f => b < f.nextFloor b) ?_ (fun j _ => high j) j) low
  cases a with
  | request i k t => exact Nat.lt_of_lt_of_le (running en.1) (floor_le_nextFloor (effect _ s (.request i k t)))
  | send i to m =>
    exact lt_nextFloor_push (high to) <|
      Nat.lt_of_lt_of_le (high i) (Nat.le_trans (p.reachable.sound i).nextFloor_le_sendFloor en)
  | modifyLookahead i l =>
    exact Nat.lt_of_lt_of_le (Nat.lt_of_lt_of_le (running en) (Nat.le_max_left _ _))
      (floor_le_nextFloor (effect _ s (.modifyLookahead i l)))
  | grant i =>
    refine Nat.lt_of_lt_of_le ?_ (floor_le_nextFloor _)
    simpa only [effect, p.galt, Federate.grant, nextFloor, if_pos en.1] using high i
  | update i => exact high i

theorem Pinned.stuck_next (p : Pinned s x y b) (en : Enabled .conventional s a) (h : Stuck s b i) :
    Stuck (next .conventional s a) b i ∧ (next .conventional s a i).request = (s i).request := by
  suffices b < (next .conventional s a i).need ∧ (next .conventional s a i).request = (s i).request from
    ⟨⟨this.1, fun r => p.cannot_wake en (h.2 (this.2 ▸ r))⟩, this.2⟩
  by_cases e : i = a.target
  case neg => rw [next_other e]; exact ⟨h.1, rfl⟩
  subst e
  rw [next_target]
  have waiting := waiting_of_need h.1
  cases a with
  | request => exact absurd waiting en.1
  | modifyLookahead => exact absurd waiting en
  | grant i => exact absurd (en.2 b (p.galt i)) (Nat.not_le_of_lt h.1)
  | update => exact ⟨h.1, rfl⟩
  | send j i m =>
    refine ⟨?_, rfl⟩
    have sound := p.reachable.sound j
    have late : (s j).nextFloor b ≤ orLater m := Nat.le_trans sound.nextFloor_le_sendFloor en
    have low : b ≤ (s j).nextFloor b := Nat.le_trans (le_out.mp (p.least j)).1 sound.elt_le_nextFloor
    have beyond : b < (s i).need := h.1
    have silent : (s i).request = some .nmra → b = orLater (timeOf b) → ¬(s j).nextFloor b ≤ b :=
      fun r even low => h.2 r ⟨even, j, low⟩
    show b < ((s i).push m).need
    rw [need_push]
    generalize (s j).nextFloor b = floor at late low silent
    clear h en waiting
    grind [promiseAt, orLater, laterThan, timeOf]

theorem Pinned.deadlocked (p : Pinned s x y b) (hx : Stuck s b x) (hy : Stuck s b y) (hi : Stuck s b i) :
    Deadlocked .conventional s i := fun s' c => by
  refine waiting_of_need (c.preserves
    (p := fun s => Pinned s x y b ∧ Stuck s b x ∧ Stuck s b y ∧ Stuck s b i) ?_ ⟨p, hx, hy, hi⟩).2.2.2.1
  intro s a ⟨p, hx, hy, hi⟩ en
  have hx := p.stuck_next en hx
  have hy := p.stuck_next en hy
  have left : (next .conventional s a x).Listening := by rw [Listening, hx.2]; exact p.left
  have right : (next .conventional s a y).Listening := by rw [Listening, hy.2]; exact p.right
  exact ⟨⟨p.reachable.step a en, p.ne, left, right, p.no_rise en left⟩, hx.1, hy.1, (p.stuck_next en hi).1⟩

end Federation
