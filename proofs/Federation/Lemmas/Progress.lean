import Federation.Lemmas.Safety
import Federation.Lemmas.Cycle
/-! How a request comes to be granted: those who run step aside, and the least request goes first. -/
namespace Federation
open Federate
variable {n : Nat} {alg : Algorithm} {s : State n} {a : Step n} {i : Fin n}

/-- No state has `p` if each that does leads to a lighter one that does. -/
theorem descend (weight : Federate → Nat) (p : State n → Prop)
    (down : ∀ s, p s → ∃ s' j, p s' ∧ (∀ k, weight (s' k) ≤ weight (s k)) ∧ weight (s' j) < weight (s j))
    (s : State n) : ¬p s := fun h => by
  obtain ⟨s', j, h', le, lt⟩ := down s h
  have sums (l : List (Fin n)) :
      (l.map (weight <| s' ·)).sum + (if j ∈ l then 1 else 0) ≤ (l.map (weight <| s ·)).sum := by
    induction l with
    | nil => simp
    | cons k l ih => have := le k; grind
  have := sums (everybody n)
  exact descend weight p down s' h'
termination_by ((everybody n).map (weight <| s ·)).sum
decreasing_by rw [if_pos (List.mem_finRange j)] at this; exact this

theorem lighter (weight : Federate → Nat) (h : weight (effect alg s a) < weight (s a.target)) :
    (∀ k, weight (next alg s a k) ≤ weight (s k)) ∧ weight (next alg s a a.target) < weight (s a.target) :=
  ⟨next_all (p := fun k f => weight f ≤ weight (s k)) (Nat.le_of_lt h) fun _ _ => Nat.le_refl _, by simpa⟩

/-- The steps that make no new listener and change nobody else's need. -/
def Step.Calm : Step n → Prop
  | .request _ .tar _ | .grant _ | .update _ => True
  | _ => False

/-- A listener, or a request no later than `bound`, can be granted, at once or after one update. -/
def Grantable (alg : Algorithm) (s : State n) (bound : Nat) : Prop :=
  ∃ k, ((s k).need ≤ bound ∨ (s k).Listening) ∧ (Enabled alg s (.grant k) ∨
    ∃ j, Enabled alg s (.update j) ∧ Enabled alg (next alg s (.update j)) (.grant k))

theorem not_deadlocked (inv : State n → Prop) (bound : Nat)
    (keeps : ∀ s a, inv s → Enabled alg s a → a.Calm → inv (next alg s a))
    (progress : ∀ s, inv s → (∀ j, (s j).Waiting) → (s i).need ≤ bound → Grantable alg s bound)
    (h : inv s) (within : (s i).need ≤ bound) : ¬Deadlocked alg s i := fun d => by
  let weight (f : Federate) := if ¬f.Waiting then 1 else if f.need ≤ bound ∨ f.Listening then 2 else 0
  let p (s : State n) := inv s ∧ (s i).need ≤ bound ∧ Deadlocked alg s i
  have step {s a} (h : p s) (en : Enabled alg s a) (calm : a.Calm) : p (next alg s a) := by
    have d := h.2.2.next en (by cases a <;> trivial)
    refine ⟨keeps s a h.1 en calm, ?_, d⟩
    by_cases e : i = a.target
    · have before := h.2.2.waiting
      have after := d.waiting
      subst e
      rw [next_target] at after ⊢
      cases a with
      | request => exact absurd before en.1
      | update => exact h.2.1
      | grant => exact absurd rfl after
      | _ => cases calm
    · rw [next_other e]; exact h.2.1
  have granted {s : State n} {k} (en : Enabled alg s (.grant k)) (le : (s k).need ≤ bound ∨ (s k).Listening) :=
    lighter (alg := alg) (s := s) (a := .grant k) weight <| by
      show 1 < weight (s k)
      simp only [weight, if_neg (not_not_intro en.1), if_pos le]; decide
  refine descend weight p (fun s h => ?_) s ⟨h, within, d⟩
  by_cases all : ∀ j, (s j).Waiting
  · obtain ⟨k, le, en | ⟨j, up, en⟩⟩ := progress s h.1 all h.2.1
    · exact ⟨_, k, step h en trivial, granted en le⟩
    have same := next_all (alg := alg) (s := s) (a := .update j)
      (p := fun k f => weight f = weight (s k) ∧ f.need = (s k).need ∧ f.request = (s k).request)
      ⟨rfl, rfl, rfl⟩ fun _ _ => ⟨rfl, rfl, rfl⟩
    have := granted en (by simpa only [Listening, same] using le)
    exact ⟨_, k, step (step h up trivial) en trivial, by simpa only [same, Step.target] using this⟩
  · obtain ⟨j, running⟩ := Classical.not_forall.mp all
    have en : Enabled alg s (.request j .tar ((s j).time + bound)) := ⟨running, by omega⟩
    refine ⟨_, j, step h en trivial, lighter (a := .request j _ _) weight ?_⟩
    simp [Waiting] at running
    simp [weight, effect, Step.target, running, Waiting, need, want, promiseAt, Listening, laterThan]
    omega

/-- If output times are ELTs, the least request waits for nobody. -/
theorem least_inside (least : ∀ j, (s i).need ≤ (s j).need)
    (h : ∀ j, j ≠ i → (s j).Listening → (s i).need ≤ alg.output (s j)) : Inside alg s i :=
  le_galt.mpr fun j ne => by
    by_cases l : (s j).Listening
    · exact h j ne l
    · rw [output_eq_elt l]; exact Nat.le_trans (least j) (need_le_elt _)

theorem least_need (s : State n) (i : Fin n) : ∃ k, ∀ j, (s k).need ≤ (s j).need :=
  let ⟨k, _, h⟩ := exists_least (s · |>.need) (List.mem_finRange i)
  ⟨k, fun j => h j (List.mem_finRange j)⟩

theorem window_least (least : ∀ j, (s i).need ≤ (s j).need) : Inside .window s i :=
  least_inside least fun j _ _ => Nat.le_trans (least j) (need_le_elt _)

end Federation
