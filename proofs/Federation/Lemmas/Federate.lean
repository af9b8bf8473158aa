import Federation.Federate
/-! Arithmetic of one federate. -/
namespace Federation

theorem le_cap {b x : Nat} {o : Option Nat} : b ≤ cap x o ↔ b ≤ x ∧ ∀ y ∈ o, b ≤ y := by
  cases o <;> simp [cap, Nat.le_min]

theorem cap_le (x : Nat) (o : Option Nat) : cap x o ≤ x := (le_cap.mp (Nat.le_refl _)).1

theorem le_min? {b : Nat} {l : List Nat} : (∀ y ∈ l.min?, b ≤ y) ↔ ∀ y ∈ l, b ≤ y := by
  cases h : l.min? with
  | none => simp_all
  | some m => have := List.min?_eq_some_iff.mp h; simp; grind

theorem cap_cons (x m : Nat) (l : List Nat) : cap x (m :: l).min? = min (cap x l.min?) m := by
  rw [List.min?_cons]; cases l.min? <;> simp [cap] <;> omega

namespace Federate
variable {f : Federate}

/-- What holds of every federate, whatever the others do. -/
structure Sound (f : Federate) : Prop where
  floor : orLater (f.time + f.lookahead) ≤ f.floor
  time : orLater f.time ≤ f.promise
  promise : f.promise ≤ f.floor
  requested : f.Waiting → f.time ≤ f.requested
  queue : ∀ m ∈ f.queue, Admits f.promise m

/-- The federate with one more message. -/
abbrev push (f : Federate) (m : Time) : Federate := { f with queue := m :: f.queue }

theorem floorAt_mono {t u : Time} (h : t ≤ u) : f.floorAt t ≤ f.floorAt u := by
  grind [floorAt, promiseAt, orLater, laterThan]

theorem floor_le_elt (f : Federate) : f.floor ≤ f.elt := by grind [elt, floorAt]

theorem need_le_elt (f : Federate) : f.need ≤ f.elt := by grind [need, elt, floorAt]

theorem waiting_of_need {b : Nat} (h : b < f.need) : f.Waiting := by grind [need]

theorem Sound.elt (h : f.Sound) (running : ¬f.Waiting) : f.elt = f.floor := by
  have := h.floor
  grind [Federate.elt, want, floorAt, promiseAt, orLater]

theorem Sound.time_le_want (h : f.Sound) : f.time ≤ f.want := by
  have : f.Waiting → f.time ≤ cap f.requested f.queue.min? := fun w =>
    le_cap.mpr ⟨h.requested w, le_min?.mpr fun m hm => by
      have := h.queue m hm; have := h.time; grind [orLater]⟩
  have := h.requested
  grind [want]

theorem want_le_grantTime (f : Federate) (g) : f.want ≤ f.grantTime g := by grind [grantTime, want]

theorem Sound.grantTime_le (h : f.Sound) (w : f.Waiting) (g) : f.grantTime g ≤ f.requested := by
  have := h.requested w
  have := cap_le f.requested f.queue.min?
  have := cap_le f.requested (g.map timeOf)
  have := cap_le (cap f.requested (g.map timeOf)) f.queue.min?
  grind [grantTime, want]

theorem Sound.elt_le_sendFloor (h : f.Sound) : f.elt ≤ f.sendFloor := by
  unfold sendFloor; split
  next w => exact floorAt_mono (Nat.le_trans (f.want_le_grantTime none) (h.grantTime_le w none))
  next r => exact Nat.le_of_eq (h.elt r)

theorem want_push (f : Federate) (m : Time) :
    (f.push m).want = if f.Listening then min f.want m else f.want := by
  simp only [want, Waiting, Listening, cap_cons]; grind

theorem floorAt_push (f : Federate) (m t : Time) : (f.push m).floorAt t = f.floorAt t := rfl

theorem le_floorAt (f : Federate) (t : Time) : orLater t ≤ f.floorAt t := by
  grind [floorAt, orLater]

theorem elt_push_le (f : Federate) (m : Time) : (f.push m).elt ≤ f.elt := by
  rw [elt, floorAt_push, want_push]; exact floorAt_mono (by grind)

theorem le_elt_push {b m : Nat} (h : b ≤ f.elt) (stamp : Admits b m) : b ≤ (f.push m).elt := by
  rw [elt, floorAt_push, want_push]
  have := f.le_floorAt m
  grind [elt]

theorem need_push (f : Federate) (m : Time) :
    (f.push m).need = if f.Listening then min f.need (f.promiseAt m) else f.need := by
  simp only [need, want_push, promiseAt, Waiting, Listening]; grind [orLater, laterThan]

theorem elt_le_grant (f : Federate) (g) : f.elt ≤ (f.grant (f.grantTime g)).floor :=
  floorAt_mono (f.want_le_grantTime g)

theorem Sound.grant (h : f.Sound) (g) : (f.grant (f.grantTime g)).Sound := by
  have ⟨_, _, _, _, queue⟩ := h
  refine ⟨?_, ?_, ?_, by simp [Federate.grant], fun m hm => ?_⟩
  · grind [Federate.grant, floorAt]
  · grind [Federate.grant, promiseAt, orLater, laterThan]
  · grind [Federate.grant, floorAt]
  · simp [Federate.grant, covers] at hm
    have := queue m hm.1
    grind [Federate.grant, grantTime, promiseAt, orLater, laterThan]

/-- A grant promises no more than before, or than a bound that GALT and the need are within. -/
theorem Sound.promise_grant (h : f.Sound) (w : f.Waiting) {b g : Nat} (old : f.promise ≤ b)
    (inside : f.need ≤ g) (least : g ≤ b) : (f.grant (f.grantTime g)).promise ≤ b := by
  have := h.time
  have := cap_le (min f.requested (g / 2)) f.queue.min?
  have : cap f.requested ((some g).map timeOf) = min f.requested (g / 2) := rfl
  grind [Federate.grant, grantTime, need, promiseAt, orLater]

end Federation.Federate
