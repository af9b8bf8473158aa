import TimeWarp.Lemmas.Consequences

/-! What holds of Time Warp, for any number of processes `n`, any model `M`, any options `o`
and any order of steps. -/

namespace TimeWarp
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {k later : Kernel n σ}

/-- Each message and its anti-message sum to zero. -/
theorem sum_zero (h : Reachable M o k) (m : Message n) : k.sum m = 0 :=
  h.sum m

/-- GVT never falls. -/
theorem gvt_never_falls (h : Reachable M o k) (run : Leads M o k later) : k.gvt ≤ later.gvt :=
  (keeps_of_leads run h.floor).2.1

/-- Nothing below GVT is ever rolled back, and nothing is added there. -/
theorem no_rollback_below_gvt (h : Reachable M o k) (run : Leads M o k later) (i : Fin n) :
    below k.gvt (later.process i).history = below k.gvt (k.process i).history :=
  (keeps_of_leads run h.floor).2.2.1 i

/-- A process's history is in order, and no pending message belongs inside it. -/
theorem in_order (h : Reachable M o k) (i : Fin n) :
    ((k.process i).history.map (·.message) ++ (k.process i).pending).Pairwise (· ≤ ·) :=
  (h.floor.sound i).sorted

/-- A process's state is what its history alone leads to: undone events leave no trace. -/
theorem state_restored (h : Reachable M o k) (i : Fin n) :
    (k.process i).state = M.replay (M.firstState i) (k.process i).history :=
  (h.floor.sound i).state

/-- A process has committed just its history below the GVT that it knows, once and in order. -/
theorem commits_below_gvt (h : Reachable M o k) (i : Fin n) :
    (k.process i).commits = below (k.process i).gvt (k.process i).history ∧ (k.process i).gvt ≤ k.gvt :=
  ⟨(h.floor.sound i).commits, (h.floor.sound i).gvt⟩

/-- What a process has committed is its part of the sequential run up to the GVT that it knows:
the same messages, states, sends, output and failures. -/
theorem commits_sequential (h : Reachable M o k) (i : Fin n) :
    ∃ length, ∀ limit ≥ length, (k.process i).commits = eventsAt i (M.sequential (k.process i).gvt limit) :=
  have ⟨length, same⟩ := h.sequential (h.floor.sound i).gvt
  ⟨length, fun limit enough => by rw [same limit enough, (h.floor.sound i).commits]⟩

/-- So it is a prefix of its part of the whole sequential run. -/
theorem commits_prefix (h : Reachable M o k) (i : Fin n) :
    ∃ limit, (k.process i).commits <+: eventsAt i (M.sequential .inf limit) :=
  have ⟨limit, same⟩ := commits_sequential h i
  ⟨limit, same limit (Nat.le_refl _) ▸ (simulate_prefix (Clock.le_inf _) ..).filter _⟩

/-- Until the run is done, some step is enabled. -/
theorem some_step_enabled (h : Reachable M o k) (running : k.done o = false) : k.steps o ≠ [] :=
  h.progress running

/-- When it is done no work remains: all of the sequential run up to the end time is committed. -/
theorem done_commits_all (h : Reachable M o k) (done : k.done o) (i : Fin n) :
    ∃ length, ∀ limit ≥ length, (k.process i).commits = eventsAt i (M.sequential o.endTime limit) :=
  h.complete done i

end TimeWarp
