import TimeWarp.Lemmas.Sound

/-! Rolling back and receiving keep a process sound. -/

namespace TimeWarp
open Process
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {i : Fin n} {g : Clock} {p : Process n σ}

/-- `undo` picks all messages from some point on, and that point is not below `g`. -/
structure Cut (g : Clock) (undo : Message n → Bool) : Prop where
  mono : ∀ {a b}, a ≤ b → undo a → undo b
  floor : ∀ {a}, undo a → g ≤ a.time

namespace Sound
variable {undo : Message n → Bool}

theorem spared (h : Sound M o i g p) (cut : Cut g undo) {m : Message n} (old : m.time < p.gvt) : undo m = false :=
  Bool.eq_false_iff.mpr fun hm => old (Std.le_trans h.gvt (cut.floor hm))

theorem rollBack_stands (h : Sound M o i g p) (cut : Cut g undo) :
    ∀ e ∈ (p.rollBack M undo).history, undo e.message = false :=
  List.forall_mem_append.mpr ⟨fun e he => h.spared cut (h.fossils e he), fun e he => by simpa using (List.mem_filter.mp he).2⟩

theorem rollBack_history (h : Sound M o i g p) (cut : Cut g undo) :
    (p.rollBack M undo).history ++ p.executed.filter (undo ·.message) = p.history := by
  simp only [history, Process.rollBack, List.append_assoc]
  rw [filter_cut (h.executed_sorted.imp cut.mono)]

theorem rollBack_messages (h : Sound M o i g p) (cut : Cut g undo) : (p.rollBack M undo).messages = p.messages := by
  rw [messages, messages, ← h.rollBack_history cut, List.map_append, List.append_assoc]; rfl

/-- The output queue is cut where the history is. -/
theorem rollBack_output (h : Sound M o i g p) (cut : Cut g undo) :
    p.fossilAntis ++ p.output.filter (!·.cause.any undo) =
      (M.firstSends i).map (⟨·, none⟩) ++ (p.rollBack M undo).history.flatMap (·.antis) := by
  have := congrArg (List.filter (!·.cause.any undo)) h.output
  rw [← h.rollBack_history cut, List.flatMap_append] at this
  simp only [List.filter_append] at this
  rwa [(List.filter_eq_self (l := p.fossilAntis)).mpr, (List.filter_eq_self (l := List.map _ _)).mpr,
    (List.filter_eq_self (l := (p.rollBack M undo).history.flatMap _)).mpr,
    (List.filter_eq_nil_iff (l := List.flatMap _ _)).mpr, List.append_nil] at this
  · intro a ha
    obtain ⟨e, he, cause, _⟩ := mem_antis ha
    simp [cause, (List.mem_filter.mp he).2]
  · intro a ha
    obtain ⟨e, he, cause, _⟩ := mem_antis ha
    simp [cause, h.rollBack_stands cut e he]
  · simp
  · intro a ha
    cases hc : a.cause with
    | none => rfl
    | some c => simp [h.spared cut (h.fossilAntis a ha c hc)]

theorem cause_le (h : Sound M o i g p) {a} (ha : a ∈ p.output) {c} (hc : a.cause = some c) : c ≤ a.message := by
  rcases List.mem_append.mp (h.output ▸ List.mem_append_right _ ha) with ha | ha
  · obtain ⟨_, _, rfl⟩ := List.mem_map.mp ha; cases hc
  · obtain ⟨e, he, cause, sent⟩ := mem_antis ha
    cases cause.symm.trans hc
    exact (h.chain.precedes he sent).le

theorem rollBack (h : Sound M o i g p) (cut : Cut g undo) : Move M o i g p (p.rollBack M undo) (fun _ => 0) := by
  have history := h.rollBack_history cut
  have messages := h.rollBack_messages cut
  have undone {e} (he : e ∈ p.executed.filter (undo ·.message)) : g ≤ e.message.time :=
    cut.floor (List.mem_filter.mp he).2
  have above {t} (ht : t ≤ g) : below t (p.executed.filter (undo ·.message)) = [] :=
    below_eq_nil fun _ he => Std.le_trans ht (undone he)
  have length : (p.rollBack M undo).history.length = p.fossils.length + (p.rollBack M undo).executed.length :=
    List.length_append
  have saved (s) (hs : s ∈ ⟨p.oldest, p.fossils.length⟩ :: p.states) (le : s.after ≤ (p.rollBack M undo).history.length) :
      p.fossils.length ≤ s.after ∧ s.after ≤ (p.rollBack M undo).history.length ∧
        s.state = M.replay (M.firstState i) ((p.rollBack M undo).history.take s.after) := by
    obtain ⟨low, _, same⟩ := h.saved s hs
    exact ⟨low, le, by rwa [← history, List.take_append_of_le_length le] at same⟩
  refine ⟨?_, by rw [← history]; simp [above], fun x => ?_⟩
  · exact {
      sorted := messages ▸ h.sorted
      mine := messages ▸ h.mine
      early := messages ▸ h.early
      chain := (chain_append.mp (history ▸ h.chain)).1
      state := by
        obtain ⟨mem, le⟩ := savedBy_spec p (Nat.le_add_right _ (p.rollBack M undo).executed.length)
        generalize hs : p.savedBy _ = s at mem le
        obtain ⟨low, _, same⟩ := saved s mem (length ▸ le)
        rw [← List.take_append_drop s.after (p.rollBack M undo).history, replay_append, ← same, Process.history,
          List.drop_append, List.drop_of_length_le (l := (p.rollBack M undo).fossils) low, ← hs]
        rfl
      saved := List.forall_mem_cons.mpr ⟨saved _ List.mem_cons_self (length ▸ Nat.le_add_right ..), fun s hs =>
        saved s (List.mem_cons_of_mem _ (List.mem_filter.mp hs).1) (length ▸ of_decide_eq_true (List.mem_filter.mp hs).2)⟩
      output := h.rollBack_output cut
      fossils := h.fossils
      fossilAntis := h.fossilAntis
      commits := by have := h.commits; rwa [← history, below_append, above h.gvt, List.append_nil] at this
      committed := by
        have := h.committed
        rw [← filter_cut (h.executed_sorted.imp cut.mono), below_append, above h.gvt, List.append_nil] at this
        exact (Nat.min_eq_left (this ▸ List.length_filter_le ..)).trans this
      ended := fun e he => h.ended e (history ▸ List.mem_append_left _ he)
      gvt := h.gvt
      pending := List.forall_mem_append.mpr ⟨List.forall_mem_map.mpr fun _ => undone, h.pending⟩
      doubtful := List.forall_mem_append.mpr ⟨fun a ha => by
        obtain ⟨ha, caused⟩ := List.mem_filter.mp ha
        obtain ⟨c, hc, picked⟩ := (Option.any_eq_true ..).mp caused
        exact ⟨cut.floor (cut.mono (h.cause_le ha hc) picked), fun _ => h.cause_le ha⟩, h.doubtful⟩ }
  · have := ((List.filter_append_perm (·.cause.any undo) p.output).map (·.message)).count_eq x
    simp only [Process.sum, messages]
    simp only [antiMessages, Process.rollBack, List.map_append, List.count_append] at this ⊢
    omega

/-- A message that no executed event follows, and no anti-message awaits, joins the queue. -/
theorem insert {m : Message n} (h : Sound M o i g p) (mine : m.receiver = i) (floor : g ≤ m.time)
    (alone : m ∉ p.early) (last : ∀ e ∈ p.history, e.message ≤ m) :
    Sound M o i g { p with pending := enqueue m p.pending } :=
  have mem {x} (hx : x ∈ p.history.map (·.message) ++ enqueue m p.pending) : x = m ∨ x ∈ p.messages := by
    simpa [messages, or_left_comm] using hx
  { h with
    sorted := by
      obtain ⟨past, future, between⟩ := List.pairwise_append.mp h.sorted
      refine List.pairwise_append.mpr ⟨past, sorted_enqueue future, fun a ha b hb => ?_⟩
      rcases mem_enqueue.mp hb with rfl | hb
      · obtain ⟨e, he, rfl⟩ := List.mem_map.mp ha; exact last e he
      · exact between a ha b hb
    mine := fun x hx => (mem hx).elim (· ▸ mine) (h.mine x)
    early := fun x hx => ⟨(h.early x hx).1, fun hm => (mem hm).elim (fun same => alone (same ▸ hx)) (h.early x hx).2⟩
    pending := fun x hx => (mem_enqueue.mp hx).elim (· ▸ floor) (h.pending x) }

theorem erase (h : Sound M o i g p) (m : Message n) : Sound M o i g { p with pending := p.pending.erase m } :=
  have sub : (p.history.map (·.message) ++ p.pending.erase m).Sublist p.messages := List.erase_sublist.append_left _
  { h with
    sorted := h.sorted.sublist sub
    mine := fun x hx => h.mine x (sub.subset hx)
    early := fun x hx => ⟨(h.early x hx).1, fun hm => (h.early x hx).2 (sub.subset hm)⟩
    pending := fun x hx => h.pending x (List.mem_of_mem_erase hx) }

theorem receive_positive {m : Message n} (h : Sound M o i g p) (mine : m.receiver = i) (floor : g ≤ m.time) :
    Move M o i g p (p.receive M (.positive m)) (Packet.positive m).sum := by
  simp only [Process.receive]; split
  next early =>
    refine ⟨{ h with early := fun x hx => h.early x (List.mem_of_mem_erase hx) }, rfl, fun x => ?_⟩
    have := (List.perm_cons_erase early).count_eq x
    simp only [Process.sum, messages, history, antiMessages, List.count_append, this]
    simp [Packet.sum, List.count_cons]; omega
  next alone =>
    have cut : Cut g (m < ·) := ⟨by grind, fun lt => Std.le_trans floor (Message.time_le (by grind))⟩
    have back := h.rollBack cut
    refine ⟨back.sound.insert mine floor alone fun e he => ?_, back.past, fun x => ?_⟩
    · exact Std.not_lt.mp (of_decide_eq_false (h.rollBack_stands cut e he))
    · have := back.sum x
      simp only [Process.sum, messages, history, antiMessages, List.count_append, count_enqueue] at this ⊢
      simp [Packet.sum, List.count_cons] at this ⊢; omega

theorem receive_negative {m : Message n} (h : Sound M o i g p) (mine : m.receiver = i) (floor : g ≤ m.time) :
    Move M o i g p (p.receive M (.negative m)) (Packet.negative m).sum := by
  have input : m ∈ p.messages ↔ m ∈ p.executed.map (·.message) ++ p.pending := by
    rw [messages, history, List.map_append, List.append_assoc, List.mem_append, or_iff_right]
    intro fossil
    obtain ⟨e, he, rfl⟩ := List.mem_map.mp fossil
    exact h.fossils e he (Std.le_trans h.gvt floor)
  simp only [Process.receive]; split
  next found =>
    have cut : Cut g (m ≤ ·) := ⟨by grind, fun le => Std.le_trans floor (Message.time_le (of_decide_eq_true le))⟩
    have back := h.rollBack cut
    have undone : m ∈ (p.rollBack M (m ≤ ·)).pending := by
      refine (List.mem_append.mp (h.rollBack_messages cut ▸ input.mpr found :)).resolve_left fun stands => ?_
      obtain ⟨e, he, same⟩ := List.mem_map.mp stands
      exact of_decide_eq_false (h.rollBack_stands cut e he) (same ▸ Std.le_refl _)
    refine ⟨back.sound.erase m, back.past, fun x => ?_⟩
    have := back.sum x
    simp only [Process.sum, messages, history, antiMessages, List.count_append,
      (List.perm_cons_erase undone).count_eq x, List.count_cons] at this ⊢
    simp [Packet.sum, List.count_cons] at this ⊢; omega
  next absent =>
    refine ⟨{ h with early := fun x hx => ?_ }, rfl, fun x => ?_⟩
    · rcases mem_enqueue.mp hx with rfl | hx
      · exact ⟨mine, mt input.mp absent⟩
      · exact h.early x hx
    · simp only [Process.sum, messages, history, antiMessages, List.count_append, count_enqueue]
      simp [Packet.sum, List.count_cons]; omega

theorem receive (h : Sound M o i g p) : ∀ {packet : Packet n}, packet.message.receiver = i →
    g ≤ packet.message.time → Move M o i g p (p.receive M packet) packet.sum
  | .positive _ => h.receive_positive
  | .negative _ => h.receive_negative

end Sound
end TimeWarp
