import Federation.Deadlock
/-! Cycles in a finite graph, and the test for one that makes `CircularWait` executable. -/
namespace Federation
open Relation
variable {α : Type} {edge : α → α → Prop} {l : List α}

theorem exists_least (f : α → Nat) {x : α} (hx : x ∈ l) : ∃ i ∈ l, ∀ j ∈ l, f i ≤ f j := by
  by_cases h : ∀ j ∈ l, f x ≤ f j
  · exact ⟨x, hx, h⟩
  · obtain ⟨y, hy, _⟩ : ∃ y ∈ l, f y < f x := by simpa using h
    exact exists_least f hy
termination_by f x

theorem loop_of_transitive (trans : ∀ a b c, edge a b → edge b c → edge a c)
    (some : l ≠ []) (out : ∀ i ∈ l, ∃ j ∈ l, edge i j) : ∃ i, edge i i := by
  induction l with
  | nil => contradiction
  | cons a l ih =>
    obtain ⟨b, hb, ab⟩ := out a (by simp)
    rcases List.mem_cons.mp hb with rfl | bl
    · exact ⟨b, ab⟩
    refine ih (List.ne_nil_of_mem bl) fun i hi => ?_
    obtain ⟨j, hj, ij⟩ := out i (by simp [hi])
    rcases List.mem_cons.mp hj with rfl | hj
    · exact ⟨b, bl, trans _ _ _ ij ab⟩
    · exact ⟨j, hj, ij⟩

/-- A cycle is a part of the members in which each has an edge to another. -/
theorem Cyclic.part (h : Cyclic edge l) :
    ∃ part : List α, part ≠ [] ∧ ∀ i ∈ part, i ∈ l ∧ ∃ j ∈ part, edge i j := by
  have path {a b} (p : TransGen (fun i j => i ∈ l ∧ j ∈ l ∧ edge i j) a b) :
      ∃ part : List α, a ∈ part ∧ ∀ i ∈ part, i ∈ l ∧ ∃ j ∈ b :: part, edge i j := by
    induction p with
    | single e => exact ⟨[a], by simp, by grind⟩
    | @tail b c _ e ih =>
      obtain ⟨part, _, _⟩ := ih
      exact ⟨b :: part, by grind, by grind⟩
  obtain ⟨a, p⟩ := h
  obtain ⟨part, ha, _⟩ := path p
  exact ⟨part, List.ne_nil_of_mem ha, by grind⟩

theorem Cyclic.ne_nil (h : Cyclic edge l) : l ≠ [] := by
  obtain ⟨_, ⟨e⟩ | ⟨_, e⟩⟩ := h <;> exact List.ne_nil_of_mem e.1

/-- On a cycle, some edge leads to a member that `f` puts no lower. -/
theorem Cyclic.uphill (h : Cyclic edge l) (f : α → Nat) : ∃ i ∈ l, ∃ j ∈ l, edge i j ∧ f i ≤ f j := by
  obtain ⟨part, some, out⟩ := h.part
  obtain ⟨i, hi, least⟩ := exists_least f (List.head_mem some)
  obtain ⟨il, j, hj, e⟩ := out i hi
  exact ⟨i, il, j, (out j hj).1, e, least j hj⟩

theorem cyclic_of_part {part : List α} (some : part ≠ [])
    (h : ∀ i ∈ part, i ∈ l ∧ ∃ j ∈ part, edge i j) : Cyclic edge l :=
  loop_of_transitive (fun _ _ _ => TransGen.trans) some fun i hi =>
    let ⟨il, j, hj, e⟩ := h i hi
    ⟨j, hj, .single ⟨il, (h j hj).1, e⟩⟩

/-- Drops the members that have no edge to a member, `k` times over. -/
def prune (edge : α → α → Prop) [DecidableRel edge] : Nat → List α → List α
  | 0, l => l
  | k + 1, l => prune edge k (l.filter fun i => ∃ j ∈ l, edge i j)

theorem cyclic_iff_prune [DecidableRel edge] (k : Nat) :
    ∀ l : List α, l.length ≤ k → (prune edge k l ≠ [] ↔ Cyclic edge l) := by
  induction k with
  | zero =>
    intro l h
    obtain rfl : l = [] := by simpa using h
    exact ⟨by simp [prune], Cyclic.ne_nil⟩
  | succ k ih =>
    intro l h
    by_cases full : ∀ i ∈ l, ∃ j ∈ l, edge i j
    · have same (k) : prune edge k l = l := by
        induction k with
        | zero => rfl
        | succ k ih => rw [prune, List.filter_eq_self.mpr (by simpa using full), ih]
      rw [same]
      exact ⟨fun some => cyclic_of_part some (by grind), Cyclic.ne_nil⟩
    · have : (l.filter fun i => ∃ j ∈ l, edge i j).length < l.length :=
        List.length_filter_lt_length_iff_exists.mpr (by simpa using full)
      rw [prune, ih _ (by omega)]
      constructor <;> intro c <;> obtain ⟨part, some, _⟩ := c.part <;>
        exact cyclic_of_part some (by grind)

instance [DecidableRel edge] : Decidable (Cyclic edge l) :=
  decidable_of_iff ((prune edge l.length l).isEmpty = false) <| by
    rw [← cyclic_iff_prune l.length l (Nat.le_refl _)]; simp

end Federation
