import TimeWarp.Lemmas.Invariant

/-! From the invariant to the sequential run, and to an enabled step. -/

namespace TimeWarp
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {g : Clock} {k : Kernel n σ}

/-- Below GVT nothing is pending, in transit or in doubt. So the sum of zero leaves no early
anti-message there either, and says that what stands executed is what stands sent. -/
theorem Reachable.executed_eq_sent (h : Reachable M o k) {m : Message n} (old : m.time < k.gvt) :
    total (fun i => ((k.process i).history.map (·.message)).count m) =
      M.firstQueue.count m + total fun i => ((k.process i).history.flatMap (·.sends)).count m := by
  have sound := h.floor.sound
  have pending (i) : (k.process i).pending.count m = 0 := List.count_eq_zero.mpr fun hm => old ((sound i).pending m hm)
  have doubtful (i) : ((k.process i).doubtful.map (·.message)).count m = 0 := List.count_eq_zero.mpr fun hm => by
    obtain ⟨a, ha, rfl⟩ := List.mem_map.mp hm; exact old ((sound i).doubtful a ha).1
  have share (i) : (k.process i).sum m = ((k.process i).history.map (·.message)).count m - (k.process i).early.count m
      - (M.firstSends i).count m - ((k.process i).history.flatMap (·.sends)).count m := by
    rw [Process.sum, Process.antiMessages, (sound i).output]
    simp [Process.messages, pending, doubtful, List.map_flatMap, Event.antis, Function.comp_def]; omega
  have sum := h.sum m
  rw [sum_eq, List.count_eq_zero.mpr fun hm => old (h.floor.network (.positive m) hm),
    List.count_eq_zero.mpr fun hm => old (h.floor.network (.negative m) hm)] at sum
  simp only [share, total_sub, ← count_firstQueue] at sum
  have apart : ¬(0 < total (fun i => (k.process i).early.count m) ∧
      0 < total fun i => ((k.process i).history.map (·.message)).count m) := by
    simp only [total_count_pos]
    intro ⟨⟨i, early⟩, j, executed⟩
    have queued : m ∈ (k.process j).messages := List.mem_append_left _ executed
    obtain ⟨rfl, absent⟩ := (sound i).early m early
    exact absent ((sound j).mine m queued ▸ queued)
  have nonneg (f : Fin n → List (Message n)) : 0 ≤ total fun i => (f i).count m :=
    total_nonneg fun _ => Int.natCast_nonneg _
  have := nonneg fun i => (k.process i).early
  have := nonneg fun i => (k.process i).history.flatMap (·.sends)
  omega

theorem Reachable.sequential (h : Reachable M o k) (le : g ≤ k.gvt) : ∃ length, ∀ limit ≥ length, ∀ i,
    eventsAt i (M.sequential g limit) = below g (k.process i).history := by
  have sound := h.floor.sound
  have accounts : Accounts M g M.firstState M.firstQueue fun i => (k.process i).history := {
    queued := sorted_enqueueAll .nil
    chain := fun i => (sound i).chain
    sorted := fun i => (sound i).history_sorted
    mine := fun i e he => (sound i).mine _ (List.mem_append_left _ (List.mem_map_of_mem he))
    count := fun m old => h.executed_eq_sent (Std.lt_of_lt_of_le old le) }
  exact ⟨(total fun i => (k.process i).history.length).toNat + 1, fun limit _ => accounts.simulate limit (by omega)⟩

theorem Reachable.complete (h : Reachable M o k) (done : k.done o) (i : Fin n) :
    ∃ length, ∀ limit ≥ length, (k.process i).commits = eventsAt i (M.sequential o.endTime limit) := by
  have sound := h.floor.sound i
  have finished : o.endTime ≤ (k.process i).gvt := of_decide_eq_true (List.all_eq_true.mp done i (List.mem_finRange i))
  obtain ⟨length, same⟩ := h.sequential (Std.le_trans finished sound.gvt)
  refine ⟨length, fun limit enough => ?_⟩
  rw [same limit enough, sound.commits, below_eq_self sound.ended,
    below_eq_self fun e he => Std.lt_of_lt_of_le (sound.ended e he) finished]

theorem steps_ne_nil {s} (h : k.enabled o s) (own : ∀ i t, s ≠ .adopt i t) : k.steps o ≠ [] := by
  refine List.ne_nil_of_mem (List.mem_filter.mpr ⟨?_, h⟩)
  cases s with
  | deliver => simpa using deliver_mem h
  | adopt i t => exact absurd rfl (own i t)
  | _ => simp

/-- If no packet can be delivered and GVT is no news to any process, the process whose LVT is GVT
can execute: its window begins there. -/
theorem Reachable.progress (h : Reachable M o k) (running : k.done o = false) : k.steps o ≠ [] := by
  match network : k.network with
  | packet :: _ => exact steps_ne_nil (s := .deliver packet) (by simp [Kernel.enabled, running, network, Packet.sameLink]) nofun
  | [] =>
    by_cases news : k.enabled o .computeGVT
    · exact steps_ne_nil news nofun
    have known (i) (open_ : ¬o.endTime ≤ (k.process i).gvt) : (k.process i).gvt = k.gvt := by
      have := (h.floor.sound i).gvt
      simp [Kernel.enabled, Process.finished] at news; grind
    obtain ⟨j, open_⟩ : ∃ j, ¬o.endTime ≤ (k.process j).gvt := by simpa [Kernel.done, Process.finished] using running
    rw [known j open_] at open_
    obtain ⟨i, lvt⟩ : ∃ i, (k.process i).lvt = k.gvt := by
      have : k.gvt = .inf ∨ k.gvt ∈ _ := least_mem _
      simpa [network] using this.resolve_left fun inf => open_ (by simp [inf])
    have gvt := known i fun le => open_ (Std.le_trans le (h.floor.sound i).gvt)
    refine steps_ne_nil (s := .execute i) ?_ nofun
    simp only [Kernel.enabled, Process.finished, lvt, gvt, Clock.lt_iff, open_]
    split <;> simp [*]

end TimeWarp
