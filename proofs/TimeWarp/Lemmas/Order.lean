import TimeWarp.Model

/-! The orders of clocks and messages, sorted lists, and sums over the processes. -/

namespace TimeWarp
variable {n : Nat} {α : Type}

namespace Clock

@[simp] theorem at_le_at {s t : Nat} : Clock.at s ≤ .at t ↔ s ≤ t := decide_eq_true_iff
@[simp] theorem le_inf (c : Clock) : c ≤ .inf := by cases c <;> rfl
@[simp] theorem not_inf_le {t : Nat} : ¬Clock.inf ≤ .at t := Bool.false_ne_true
theorem lt_iff {a b : Clock} : a < b ↔ ¬b ≤ a := .rfl

instance : Std.IsLinearOrder Clock where
  le_refl a := by cases a <;> simp
  le_trans a b c := by cases a <;> cases b <;> cases c <;> simp; omega
  le_antisymm a b := by cases a <;> cases b <;> simp; omega
  le_total a b := by cases a <;> cases b <;> simp; omega

instance : Std.LawfulOrderLT Clock where
  lt_iff a b := by cases a <;> cases b <;> simp [lt_iff]; omega

end Clock

theorem le_least {g : Clock} {cs : List Clock} : g ≤ least cs ↔ ∀ c ∈ cs, g ≤ c := by
  induction cs with
  | nil => simp [least]
  | cons c cs ih => simp only [least, List.forall_mem_cons, ← ih]; grind

theorem least_mem (cs : List Clock) : least cs = .inf ∨ least cs ∈ cs := by
  induction cs <;> grind [least]

namespace Message

instance : Std.IsLinearOrder (Message n) where
  le_refl a := List.le_refl a.key
  le_trans _ _ _ := List.le_trans
  le_total a b := List.le_total a.key b.key
  le_antisymm a b h h' := by
    have : a.key = b.key := List.le_antisymm h h'
    cases a; cases b
    simpa [key, Int.natCast_inj, Fin.ext_iff] using this

instance : Std.LawfulOrderLT (Message n) where
  lt_iff a b := Std.LawfulOrderLT.lt_iff a.key b.key

theorem time_le {a b : Message n} (h : a ≤ b) : Clock.at a.time ≤ .at b.time := by
  have := List.cons_le_cons_iff.mp h
  simp; omega

/-- The order of a cause and its effect, which unlike `<` is well founded. -/
def Precedes (a b : Message n) : Prop := a.time < b.time ∨ a.time = b.time ∧ a.age < b.age

theorem Precedes.le {a b : Message n} (h : a.Precedes b) : a ≤ b := by
  show a.key ≤ b.key
  rcases h with h | ⟨h, h'⟩
  · exact List.cons_le_cons_iff.mpr (.inl (by omega))
  · exact List.cons_le_cons_iff.mpr (.inr ⟨by omega, List.cons_le_cons_iff.mpr (.inl (by omega))⟩)

end Message

abbrev Sorted (queue : List (Message n)) : Prop := queue.Pairwise (· ≤ ·)

theorem enqueue_perm (m : Message n) (queue : List (Message n)) : (enqueue m queue).Perm (m :: queue) := by
  induction queue with
  | nil => exact .refl _
  | cons x xs ih =>
    unfold enqueue; split
    · exact .refl _
    · exact (ih.cons x).trans (.swap ..)

@[simp] theorem mem_enqueue {m x : Message n} {queue} : x ∈ enqueue m queue ↔ x = m ∨ x ∈ queue := by
  simp [(enqueue_perm m queue).mem_iff]

theorem count_enqueue (m x : Message n) (queue) :
    (enqueue m queue).count x = queue.count x + if m = x then 1 else 0 := by
  simp [(enqueue_perm m queue).count_eq, List.count_cons]

theorem sorted_enqueue {m : Message n} {queue} (h : Sorted queue) : Sorted (enqueue m queue) := by
  induction queue with
  | nil => simp [enqueue]
  | cons x xs ih => unfold enqueue; split <;> simp only [List.pairwise_cons, mem_enqueue] at * <;> grind

theorem sorted_enqueueAll {ms queue : List (Message n)} (h : Sorted queue) :
    Sorted (ms.foldr enqueue queue) := by
  induction ms with
  | nil => exact h
  | cons _ _ ih => exact sorted_enqueue ih

theorem count_enqueueAll (x : Message n) (ms queue : List (Message n)) :
    (ms.foldr enqueue queue).count x = queue.count x + ms.count x := by
  induction ms with
  | nil => rfl
  | cons _ _ ih => simp [count_enqueue, ih, List.count_cons, Nat.add_assoc]

/-- A test that stays true along a list cuts it in two. -/
theorem filter_cut {l : List α} {f : α → Bool} (h : l.Pairwise fun a b => f a → f b) :
    l.filter (!f ·) ++ l.filter f = l := by
  induction h with
  | nil => rfl
  | @cons a l ha _ ih =>
    cases hf : f a
    · simp [hf, ih]
    · have all := fun b hb => ha b hb hf
      simp [hf, List.filter_eq_self.mpr all, List.filter_eq_nil_iff (p := (!f ·)) (l := l) |>.mpr (by simpa using all)]

/-- The sum over all processes. -/
def total (f : Fin n → Int) : Int := ((List.finRange n).map f).sum

theorem total_succ (f : Fin (n + 1) → Int) : total f = f 0 + total fun i => f i.succ := by
  simp [total, List.finRange_succ, Function.comp_def]

theorem total_sub (f g : Fin n → Int) : total (fun i => f i - g i) = total f - total g := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [total_succ, ih]; omega

theorem total_nonneg {f : Fin n → Int} (h : ∀ i, 0 ≤ f i) : 0 ≤ total f := by
  induction n with
  | zero => exact Int.le_refl 0
  | succ n ih => rw [total_succ]; exact Int.add_nonneg (h 0) (ih fun i => h i.succ)

theorem total_zero {f : Fin n → Int} (h : ∀ i, f i = 0) : total f = 0 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [total_succ, h, ih fun i => h i.succ]; rfl

theorem total_single {f : Fin n → Int} (i : Fin n) (h : ∀ j, j ≠ i → f j = 0) : total f = f i := by
  induction n with
  | zero => exact i.elim0
  | succ n ih =>
    rw [total_succ]
    cases i using Fin.cases with
    | zero => rw [total_zero fun j => h _ (Fin.succ_ne_zero j)]; omega
    | succ i => rw [h 0 (Fin.succ_ne_zero i).symm, ih i fun j hj => h _ (by simpa using hj)]; omega

theorem total_update (F : α → Int) (f : Fin n → α) (i : Fin n) (x : α) :
    total (fun j => F (update f i x j)) = total (fun j => F (f j)) + F x - F (f i) := by
  have := total_single (f := fun j => F (update f i x j) - F (f j)) i (by simp +contextual [update])
  rw [total_sub, show update f i x i = x from if_pos rfl] at this
  omega

theorem count_flatMap_finRange (m : Message n) (f : Fin n → List (Message n)) :
    ((List.finRange n).flatMap f).count m = total fun i => (f i).count m := by
  unfold total
  induction List.finRange n with
  | nil => rfl
  | cons _ _ ih => simp [← ih]

theorem forall_update {P : Fin n → α → Prop} {f : Fin n → α} {i : Fin n} {x : α}
    (hx : P i x) (hf : ∀ j, P j (f j)) (j : Fin n) : P j (update f i x j) := by
  unfold update; split
  · subst j; exact hx
  · exact hf j

end TimeWarp
