import TimeWarp.Lemmas.Sound

/-! Executing and cancelling keep a process sound. -/

namespace TimeWarp
open Process
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {i : Fin n} {g : Clock} {p : Process n σ}

theorem keep_subset (sends : List (Message n)) (doubtful : List (Anti n)) :
    (keep sends doubtful).1 ⊆ sends ∧ (keep sends doubtful).2 ⊆ doubtful := by
  fun_induction keep with
  | case1 => simp
  | case2 _ _ _ _ ih => exact ⟨List.subset_cons_of_subset _ ih.1, ih.2.trans List.eraseP_subset⟩
  | case3 _ _ _ _ _ ih => exact ⟨List.cons_subset_cons _ ih.1, ih.2⟩

theorem keep_count (x : Message n) (sends : List (Message n)) (doubtful : List (Anti n)) :
    (keep sends doubtful).1.count x + (doubtful.map (·.message)).count x =
      sends.count x + ((keep sends doubtful).2.map (·.message)).count x := by
  induction sends generalizing doubtful with
  | nil => rfl
  | cons m sends ih =>
    unfold keep; split
    next found =>
      obtain ⟨a, ha, same⟩ := List.any_eq_true.mp found
      obtain ⟨b, l, r, _, hb, rfl, erased⟩ := List.exists_of_eraseP (p := (·.message = m)) ha same
      have := ih (l ++ r)
      simp only [erased, List.map_append, List.map_cons, List.count_append, List.count_cons, of_decide_eq_true hb] at this ⊢
      omega
    · have := ih doubtful
      simp only [List.count_cons]; omega

theorem Sound.execute {m later} (h : Sound M o i g p) (next : p.pending = m :: later) (ended : m.time < o.endTime) :
    Move M o i g p (p.execute M o m).1 (fun x => -(p.execute M o m).2.count x) := by
  have history : (p.execute M o m).1.history = p.history ++ [M.execute p.state m] := (List.append_assoc ..).symm
  have messages : (p.execute M o m).1.messages = p.messages := by
    rw [Process.messages, history]; simp [Process.execute, Process.messages, next]
  have floor : g ≤ m.time := h.pending m (by simp [next])
  have above {t} (ht : t ≤ g) : below t [M.execute p.state m] = [] :=
    below_eq_nil (by simpa using Std.le_trans ht floor)
  have state : (M.execute p.state m).after = M.replay (M.firstState i) (p.history ++ [M.execute p.state m]) := by
    rw [replay_append, ← h.state]; simp [Model.replay]
  refine ⟨?_, by simp [history, above], fun x => ?_⟩
  · exact {
      sorted := messages ▸ h.sorted
      mine := messages ▸ h.mine
      early := messages ▸ h.early
      chain := by rw [history, chain_append, ← h.state]; simp [h.chain, Chain]
      state := history ▸ state
      saved := fun s hs => by
        rw [history]
        rcases List.mem_append.mp (show s ∈ (_ :: p.states) ++ _ from hs) with hs | hs
        · obtain ⟨low, high, same⟩ := h.saved s hs
          exact ⟨low, by simp; omega, by rwa [List.take_append_of_le_length high]⟩
        · obtain rfl := List.mem_singleton.mp (List.mem_ite_nil_right.mp hs).2
          refine ⟨by simp [Process.execute, Process.history]; omega, by simp, ?_⟩
          rwa [List.take_of_length_le (by simp)]
      output := by rw [history]; simp [Process.execute, ← List.append_assoc, h.output]
      fossils := h.fossils
      fossilAntis := h.fossilAntis
      commits := by rw [history]; simp [Process.execute, above h.gvt, h.commits]
      committed := by simp [Process.execute, above h.gvt, h.committed]
      ended := by rw [history]; exact List.forall_mem_append.mpr ⟨h.ended, by simpa⟩
      gvt := h.gvt
      pending := fun x hx => h.pending x (List.mem_of_mem_tail hx)
      doubtful := fun a ha => h.doubtful a ((keep_subset ..).2 ha) }
  · have := keep_count x (M.execute p.state m).sends p.doubtful
    simp only [Process.sum, messages]
    simp [antiMessages, Process.execute, Event.antis, Function.comp_def]
    omega

theorem execute_sends {m x : Message n} (hx : x ∈ (p.execute M o m).2) : m ≤ x :=
  (precedes_sends ((keep_subset ..).1 hx)).le

theorem Sound.cancel (h : Sound M o i g p) : Move M o i g p (p.cancel o).1 (fun x => (p.cancel o).2.count x) where
  sound := { h with doubtful := fun a ha => h.doubtful a (List.mem_filter.mp ha).1 }
  past := rfl
  sum x := by
    have := ((List.filter_append_perm (p.holds o) p.doubtful).map (·.message)).count_eq x
    simp only [Process.sum, show (p.cancel o).1.messages = p.messages from rfl]
    simp only [antiMessages, Process.cancel, List.map_append, List.count_append] at this ⊢
    omega

theorem Sound.cancel_floor (h : Sound M o i g p) {x} (hx : x ∈ (p.cancel o).2) : g ≤ x.time := by
  obtain ⟨a, ha, rfl⟩ := List.mem_map.mp hx
  exact (h.doubtful a (List.mem_filter.mp ha).1).1

theorem Sound.cancel_settled (h : Sound M o i g p) : Settled (p.cancel o).1 := by
  intro a ha
  obtain ⟨ha, held⟩ := List.mem_filter.mp ha
  simp only [holds, Bool.and_eq_true, Option.any_eq_true, decide_eq_true_eq] at held
  obtain ⟨_, next, hn, c, hc, le⟩ := held
  exact Std.le_trans (h.lvt_le (List.mem_of_head? hn)) (Message.time_le (Std.le_trans le ((h.doubtful a ha).2 c hc)))

end TimeWarp
