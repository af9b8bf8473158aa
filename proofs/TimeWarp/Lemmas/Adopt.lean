import TimeWarp.Lemmas.Sound

/-! Committing and collecting fossils keep a process sound. -/

namespace TimeWarp
open Process
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {i : Fin n} {g : Clock} {p : Process n σ}

theorem collectFossils_history (p : Process n σ) : p.collectFossils.history = p.history := by
  simp [history, collectFossils]

theorem collectFossils_output (p : Process n σ) :
    p.collectFossils.fossilAntis ++ p.collectFossils.output = p.fossilAntis ++ p.output := by
  simp [collectFossils]

theorem collectFossils_messages (p : Process n σ) : p.collectFossils.messages = p.messages := by
  rw [messages, collectFossils_history]; rfl

namespace Sound

/-- The committed events come first in the input queue. -/
theorem take_committed (h : Sound M o i g p) : p.executed.take p.committed = below p.gvt p.executed := by
  have cut := filter_cut (f := fun e => !decide (e.message.time < p.gvt))
    (h.executed_sorted.imp fun le => by have := Message.time_le le; grind)
  simp only [Bool.not_not] at cut
  rw [h.committed]; conv => lhs; arg 2; rw [← cut]
  exact List.take_left

theorem commit {t : Clock} (h : Sound M o i g p) (up : p.gvt ≤ t) (le : t ≤ g) : Sound M o i g (p.commit t) :=
  have fossils (e) (he : e ∈ p.fossils) := Std.lt_of_lt_of_le (h.fossils e he) up
  have split : below t p.executed = below p.gvt p.executed ++ below t (p.executed.drop p.committed) := by
    conv => lhs; rw [← List.take_append_drop p.committed p.executed, below_append, h.take_committed]
    rw [below_eq_self (es := below _ _) fun e he => Std.lt_of_lt_of_le (of_decide_eq_true (List.mem_filter.mp he).2) up]
  { h with
    fossils
    fossilAntis := fun a ha c hc => Std.lt_of_lt_of_le (h.fossilAntis a ha c hc) up
    commits := by simp [Process.commit, history, h.commits, split, below_eq_self fossils, below_eq_self h.fossils]
    committed := by simp [Process.commit, split, ← h.committed]
    gvt := le }

theorem collectFossils (h : Sound M o i g p) : Sound M o i g p.collectFossils := by
  have history := collectFossils_history p
  have messages := collectFossils_messages p
  obtain ⟨mem, le⟩ := savedBy_spec p (Nat.le_add_right _ p.committed)
  generalize hs : p.savedBy _ = s at mem le
  obtain ⟨low, high, same⟩ := h.saved s mem
  have length : p.history.length = p.fossils.length + p.executed.length := List.length_append
  have collected : p.collectFossils.fossils.length = s.after := by simp [Process.collectFossils, hs]; omega
  have old (e) (he : e ∈ p.executed.take (s.after - p.fossils.length)) : e.message.time < p.gvt :=
    of_decide_eq_true (List.mem_filter.mp (h.take_committed ▸ List.take_subset_take_left _ (by omega) he :)).2
  exact {
    sorted := messages ▸ h.sorted
    mine := messages ▸ h.mine
    early := messages ▸ h.early
    chain := history ▸ h.chain
    state := history ▸ h.state
    saved := by
      rw [history, collected]; simp only [Process.collectFossils, hs]
      refine List.forall_mem_cons.mpr ⟨⟨Nat.le_refl _, high, same⟩, fun x hx => ?_⟩
      obtain ⟨hx, later⟩ := List.mem_filter.mp hx
      exact ⟨Nat.le_of_lt (of_decide_eq_true later), (h.saved x (List.mem_cons_of_mem _ hx)).2⟩
    output := by rw [history, collectFossils_output, h.output]
    fossils := List.forall_mem_append.mpr ⟨h.fossils, hs ▸ old⟩
    fossilAntis := List.forall_mem_append.mpr ⟨h.fossilAntis, fun a ha c hc => by
      simpa [Option.mem_def.mp hc, Process.collectFossils] using List.all_eq_true.mp List.all_takeWhile a ha⟩
    commits := history ▸ h.commits
    committed := by
      have := h.committed
      rw [← List.take_append_drop (s.after - p.fossils.length) p.executed, below_append, below_eq_self old,
        List.length_append, List.length_take] at this
      simp only [Process.collectFossils, hs]; omega
    ended := history ▸ h.ended
    gvt := h.gvt
    pending := h.pending
    doubtful := h.doubtful }

theorem adopt {t : Clock} (h : Sound M o i g p) (up : p.gvt ≤ t) (le : t ≤ g) :
    Move M o i g p (p.adopt o t) (fun _ => 0) := by
  unfold Process.adopt; split
  · exact ⟨h, rfl, by simp⟩
  · refine ⟨(h.commit up le).collectFossils, by rw [collectFossils_history]; rfl, fun m => ?_⟩
    rw [Process.sum, collectFossils_messages, antiMessages, collectFossils_output, Int.add_zero]; rfl

end Sound

theorem Settled.adopt (h : Settled p) (t : Clock) : Settled (p.adopt o t) := by
  unfold Process.adopt; split <;> exact h

end TimeWarp
