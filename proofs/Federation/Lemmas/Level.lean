import Federation.Lemmas.Safety
/-!
The invariant of the conventional algorithm: the least output time never falls, and it is the
output time of every listener. So while two listen, it cannot rise either.
-/
namespace Federation
open Federate
variable {n : Nat} {s : State n} {a : Step n} {i j x y : Fin n} {b : Nat}

scoped notation "out" f:max => Algorithm.output f Algorithm.conventional

theorem le_out {f : Federate} : b ≤ out f ↔ b ≤ f.elt ∧ (f.Listening → ∀ g ∈ f.stored, b ≤ g) := by
  simp only [Algorithm.output]; split
  · rw [le_cap]; grind
  · grind

theorem le_out_next (r : Reachable .conventional s) (en : Enabled .conventional s a)
    (h : ∀ j, b ≤ out (s j)) : ∀ j, b ≤ out (next .conventional s a j) := by
  refine next_all (p := fun _ f => b ≤ out f) ?_ fun j _ => h j
  refine le_out.mpr ⟨le_elt_effect r.sound en fun j => (le_out.mp (h j)).1, fun l => ?_⟩
  cases a with
  | request i k t =>
    simp only [effect]; split
    · exact le_galt.mpr fun j _ => h j
    · simp
  | send i to m => exact (le_out.mp (h to)).2 l
  | modifyLookahead i _ => exact (le_out.mp (h i)).2 l
  | grant i => simp [effect, Federate.grant, Listening] at l
  | update i => exact le_galt.mpr fun j _ => h j

/-- A listener's output time is no higher than it was, or than that of any other. -/
theorem listener_next (en : Enabled .conventional s a) (l : (next .conventional s a i).Listening) :
    (s i).Listening ∧ out (next .conventional s a i) ≤ out (s i) ∨
    i = a.target ∧ ∀ j, j ≠ i → out (next .conventional s a i) ≤ out (s j) := by
  by_cases e : i = a.target
  case neg => rw [next_other e] at l ⊢; exact .inl ⟨l, Nat.le_refl _⟩
  subst e
  rw [next_target] at l ⊢
  have own := le_out.mp (Nat.le_refl (out (effect .conventional s a)))
  cases a with
  | request i k t =>
    have next : k = .nmr ∨ k = .nmra := by simpa [effect, Listening] using l
    exact .inr ⟨rfl, le_galt.mp fun g hg => own.2 l g (by simpa [effect, next, Step.target] using hg)⟩
  | send i to m => exact .inl ⟨l, le_out.mpr ⟨Nat.le_trans own.1 (elt_push_le (s to) m), own.2⟩⟩
  | modifyLookahead i _ => have : (s i).Listening := l; have : ¬(s i).Waiting := en; grind
  | grant i => simp [effect, Federate.grant, Listening] at l
  | update i => exact .inr ⟨rfl, le_galt.mp (own.2 l)⟩

theorem Reachable.level (r : Reachable .conventional s) : ∀ {i}, (s i).Listening → ∀ j, out (s i) ≤ out (s j) := by
  induction r with
  | start => simp [Federation.start, Listening]
  | @step s a r en ih =>
    intro i l j
    rcases listener_next en l with ⟨was, le⟩ | ⟨e, le⟩
    · exact Nat.le_trans le (le_out_next r en (ih was) j)
    · by_cases same : j = i
      · exact same ▸ Nat.le_refl _
      · rw [next_other (j := j) (by rwa [← e])]; exact le j same

/-- Two federates listen, and `edge` is their output time. -/
structure Pinned (s : State n) (x y : Fin n) (edge : Nat) : Prop where
  reachable : Reachable .conventional s
  ne : x ≠ y
  left : (s x).Listening
  right : (s y).Listening
  output : out (s x) = edge

theorem Pinned.least (p : Pinned s x y b) (j) : b ≤ out (s j) := p.output ▸ p.reachable.level p.left j

theorem Pinned.listener (p : Pinned s x y b) (l : (s i).Listening) : out (s i) = b :=
  Nat.le_antisymm (p.output ▸ p.reachable.level l x) (p.least i)

theorem Pinned.other (p : Pinned s x y b) (i) : ∃ j, j ≠ i ∧ out (s j) = b := by
  by_cases e : x = i
  · exact ⟨y, e ▸ p.ne.symm, p.listener p.right⟩
  · exact ⟨x, e, p.output⟩

theorem Pinned.galt (p : Pinned s x y b) (i) : galt .conventional s i = some b := by
  obtain ⟨j, ne, e⟩ := p.other i
  obtain ⟨g, hg, le⟩ := galt_le (alg := .conventional) (s := s) ne
  have := (le_galt (i := i)).mpr (fun j _ => p.least j) g hg
  rw [hg]; congr 1; omega

theorem Pinned.no_rise (p : Pinned s x y b) (en : Enabled .conventional s a)
    (l : (next .conventional s a i).Listening) : out (next .conventional s a i) = b := by
  refine Nat.le_antisymm ?_ (le_out_next p.reachable en p.least i)
  rcases listener_next en l with ⟨was, le⟩ | ⟨_, le⟩
  · exact p.listener was ▸ le
  · obtain ⟨j, ne, e⟩ := p.other i
    exact e ▸ le j ne

end Federation
