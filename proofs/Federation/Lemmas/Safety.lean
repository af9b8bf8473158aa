import Federation.Deadlock
import Federation.Lemmas.Federate
/-! The invariant behind safety: no promise is above any federate's ELT. -/
namespace Federation
open Federate
variable {n : Nat} {alg : Algorithm} {s : State n} {a : Step n} {i j : Fin n} {b : Nat}

theorem le_galt : (∀ g ∈ galt alg s i, b ≤ g) ↔ ∀ j, j ≠ i → b ≤ alg.output (s j) := by
  rw [galt, le_min?]; simp

theorem galt_le (h : j ≠ i) : ∃ g, galt alg s i = some g ∧ g ≤ alg.output (s j) := by
  cases e : galt alg s i with
  | none => have := (le_galt (alg := alg) (s := s) (i := i) (b := alg.output (s j) + 1)).mp (by simp [e]) j h; omega
  | some g => exact ⟨g, rfl, le_galt.mp (by simp [e]) j h⟩

theorem inside_iff : Inside alg s i ↔ ∀ j, ¬WaitsFor alg s i j := by
  rw [Inside, le_galt]; grind

theorem output_le_elt (alg : Algorithm) (f : Federate) : alg.output f ≤ f.elt := by
  cases alg <;> grind [Algorithm.output, cap_le]

theorem output_eq_elt {f : Federate} (h : ¬f.Listening) : alg.output f = f.elt := by
  cases alg <;> simp only [Algorithm.output, if_neg h]

@[simp] theorem next_target : next alg s a a.target = effect alg s a := by simp [next]

theorem next_other (h : j ≠ a.target) : next alg s a j = s j := by simp [next, h]

/-- What holds of the changed federate and of the rest holds of all. -/
theorem next_all {p : Fin n → Federate → Prop} (changed : p a.target (effect alg s a))
    (rest : ∀ j, j ≠ a.target → p j (s j)) (j) : p j (next alg s a j) := by
  unfold next; split
  next h => exact h ▸ changed
  next h => exact rest j h

/-- No step takes an ELT below the least. -/
theorem le_elt_effect (sound : ∀ j, (s j).Sound) (en : Enabled alg s a) (h : ∀ j, b ≤ (s j).elt) :
    b ≤ (effect alg s a).elt := by
  cases a with
  | request i k t => exact Nat.le_trans ((sound i).elt en.1 ▸ h i) (floor_le_elt (effect alg s (.request i k t)))
  | send i to m => exact le_elt_push (h to) (Nat.le_trans (h i) (Nat.le_trans (sound i).elt_le_sendFloor en))
  | modifyLookahead i l =>
    refine Nat.le_trans ?_ (floor_le_elt _)
    exact Nat.le_trans ((sound i).elt en ▸ h i) (Nat.le_max_left ..)
  | grant i => exact Nat.le_trans (h i) (Nat.le_trans (elt_le_grant ..) (floor_le_elt _))
  | update i => exact h i

structure Safe (s : State n) : Prop where
  sound : ∀ j, (s j).Sound
  promise : ∀ i j, (s i).promise ≤ (s j).elt

theorem Safe.sound_effect (h : Safe s) (en : Enabled alg s a) : (effect alg s a).Sound := by
  cases a with
  | request i k t => exact { h.sound i with requested := fun _ => en.2 }
  | send i to m =>
    refine { h.sound to with queue := List.forall_mem_cons.mpr ⟨?_, (h.sound to).queue⟩ }
    exact Nat.le_trans (h.promise to i) (Nat.le_trans (h.sound i).elt_le_sendFloor en)
  | modifyLookahead i l =>
    exact { h.sound i with
      floor := Nat.le_max_right .., promise := Nat.le_trans (h.sound i).promise (Nat.le_max_left ..) }
  | grant i => exact (h.sound i).grant _
  | update i => exact { h.sound i with }

theorem Safe.next (h : Safe s) (en : Enabled alg s a) : Safe (next alg s a) := by
  have own := h.sound_effect en
  refine ⟨next_all (p := fun _ f => f.Sound) own fun j _ => h.sound j, ?_⟩
  refine next_all (p := fun _ f => ∀ j, f.promise ≤ (Federation.next alg s a j).elt) ?_ fun i _ => ?_
  · refine next_all (p := fun _ f => _ ≤ f.elt) (Nat.le_trans own.promise (floor_le_elt _)) fun j ne => ?_
    cases a with
    | grant i =>
      obtain ⟨g, e, least⟩ := galt_le (alg := alg) (s := s) (i := i) ne
      simp only [effect, e]
      exact (h.sound i).promise_grant en.1 (h.promise i j) (en.2 g e) (Nat.le_trans least (output_le_elt ..))
    | _ => exact h.promise _ j
  · exact next_all (p := fun _ f => _ ≤ f.elt) (le_elt_effect h.sound en (h.promise i)) fun j _ => h.promise i j

theorem Reachable.safe (r : Reachable alg s) : Safe s := by
  induction r with
  | start l => exact ⟨fun j => by constructor <;> simp [Federation.start, orLater, Waiting], fun _ _ => Nat.zero_le _⟩
  | step a _ en ih => exact ih.next en

theorem Reachable.sound (r : Reachable alg s) (j) : (s j).Sound := r.safe.sound j

theorem Continues.preserves {p : State n → Prop} {s' : State n} (c : Continues alg s s')
    (keeps : ∀ s a, p s → Enabled alg s a → p (next alg s a)) (h : p s) : p s' := by
  induction c with
  | done => exact h
  | step a en _ _ ih => exact ih (keeps _ a h en)

theorem Deadlocked.waiting (d : Deadlocked alg s i) : (s i).Waiting := d s (.done s)

theorem Deadlocked.next (d : Deadlocked alg s i) (en : Enabled alg s a) (p : a.Patient s) :
    Deadlocked alg (next alg s a) i := fun s' c => d s' (.step a en p c)

theorem Deadlocked.waitsFor (d : Deadlocked alg s i) : ∃ j, WaitsFor alg s i j :=
  Classical.byContradiction fun free =>
    have en : Enabled alg s (.grant i) := ⟨d.waiting, inside_iff.mpr fun j w => free ⟨j, w⟩⟩
    (d.next en trivial).waiting (by simp [Federation.next, Step.target, effect, Federate.grant])

end Federation
