import TimeWarp.Lemmas.Order

/-! Histories that account for each other's messages are the sequential run. No kernel appears here. -/

namespace TimeWarp
variable {n : Nat} {σ : Type} {M : Model n σ}

@[simp] theorem execute_message (s : State σ) (m : Message n) : (M.execute s m).message = m := by
  unfold Model.execute; split <;> rfl

theorem precedes_sends {s : State σ} {m x : Message n} (h : x ∈ (M.execute s m).sends) : m.Precedes x := by
  unfold Model.execute at h; split at h
  · cases h
  · obtain ⟨i, _, rfl⟩ := List.mem_mapIdx.mp h
    simp only [Message.Precedes]; split <;> omega

/-- Each event is the execution of its message in the state that the one before it left. -/
def Chain (M : Model n σ) (s : State σ) : List (Event n σ) → Prop
  | [] => True
  | e :: rest => e = M.execute s e.message ∧ Chain M (M.execute s e.message).after rest

theorem replay_append (s : State σ) (a b : List (Event n σ)) :
    M.replay s (a ++ b) = M.replay (M.replay s a) b := List.foldl_append

theorem chain_append {s : State σ} {a b : List (Event n σ)} :
    Chain M s (a ++ b) ↔ Chain M s a ∧ Chain M (M.replay s a) b := by
  induction a generalizing s with
  | nil => simp [Chain, Model.replay]
  | cons e a ih => simp [Chain, ih, Model.replay, and_assoc]

theorem Chain.precedes {s : State σ} {es} (h : Chain M s es) {e} (he : e ∈ es) {x} (hx : x ∈ e.sends) :
    e.message.Precedes x := by
  induction es generalizing s with
  | nil => cases he
  | cons a es ih =>
    rcases List.mem_cons.mp he with rfl | he
    · rw [h.1] at hx; exact precedes_sends hx
    · exact ih h.2 he

/-- From `states` and `queue` on, process `i` has executed `rest i`, and below `g` the messages
executed are just those in the queue and those sent. -/
structure Accounts (M : Model n σ) (g : Clock) (states : Fin n → State σ) (queue : List (Message n))
    (rest : Fin n → List (Event n σ)) : Prop where
  queued : Sorted queue
  chain : ∀ i, Chain M (states i) (rest i)
  sorted : ∀ i, Sorted ((rest i).map (·.message))
  mine : ∀ i, ∀ e ∈ rest i, e.message.receiver = i
  count : ∀ m : Message n, m.time < g → total (fun i => ((rest i).map (·.message)).count m) =
    queue.count m + total fun i => ((rest i).flatMap (·.sends)).count m

theorem total_count_pos {m : Message n} {f : Fin n → List (Message n)} :
    0 < total (fun i => (f i).count m) ↔ ∃ i, m ∈ f i := by
  rw [← count_flatMap_finRange, Int.natCast_pos, List.count_pos_iff]; simp

namespace Accounts
variable {g : Clock} {states : Fin n → State σ} {queue : List (Message n)} {rest : Fin n → List (Event n σ)}

/-- Follow an event's causes back: they end in the queue. -/
theorem rooted (h : Accounts M g states queue rest) {i} (e : Event n σ) (he : e ∈ rest i)
    (hg : e.message.time < g) : ∃ m ∈ queue, m ≤ e.message := by
  by_cases hq : e.message ∈ queue
  · exact ⟨_, hq, Std.le_refl _⟩
  have executed := (total_count_pos (f := fun i => (rest i).map (·.message))).mpr ⟨i, List.mem_map_of_mem he⟩
  rw [h.count _ hg, List.count_eq_zero.mpr hq, Int.natCast_zero, Int.zero_add] at executed
  obtain ⟨j, sent⟩ := total_count_pos.mp executed
  obtain ⟨cause, hc, sent⟩ := List.mem_flatMap.mp sent
  have earlier := (h.chain j).precedes hc sent
  obtain ⟨m, hm, le⟩ := h.rooted cause hc (Std.lt_of_le_of_lt (Message.time_le earlier.le) hg)
  exact ⟨m, hm, Std.le_trans le earlier.le⟩
termination_by (e.message.time, e.message.age)
decreasing_by exact Prod.lex_def.mpr earlier

/-- The least message of the queue is the next that its receiver executed. -/
theorem next {m} (h : Accounts M g states (m :: queue) rest) (hg : m.time < g) :
    ∃ later, rest m.receiver = M.execute (states m.receiver) m :: later := by
  have sent := total_nonneg (f := fun i => ((rest i).flatMap (·.sends)).count m) fun _ => Int.natCast_nonneg _
  obtain ⟨i, hm⟩ := (total_count_pos (m := m) (f := fun i => (rest i).map (·.message))).mp
    (by rw [h.count m hg, List.count_cons_self]; omega)
  obtain rfl : m.receiver = i := by obtain ⟨e, he, rfl⟩ := List.mem_map.mp hm; exact h.mine i e he
  have sorted := h.sorted m.receiver
  have chain := h.chain m.receiver
  match hr : rest m.receiver with
  | [] => simp [hr] at hm
  | e :: later =>
    rw [hr] at hm sorted chain
    have le : e.message ≤ m := by
      rcases List.mem_cons.mp hm with rfl | hm
      · exact Std.le_refl _
      · exact List.rel_of_pairwise_cons sorted hm
    obtain ⟨x, hx, le'⟩ := h.rooted (i := m.receiver) e (by simp [hr]) (Std.lt_of_le_of_lt (Message.time_le le) hg)
    have same : e.message = m := by have := List.pairwise_cons.mp h.queued; grind
    exact ⟨later, by rw [chain.1, same]⟩

theorem step {m e later} (h : Accounts M g states (m :: queue) rest) (he : e = M.execute (states m.receiver) m)
    (hr : rest m.receiver = e :: later) :
    Accounts M g (update states m.receiver e.after) (e.sends.foldr enqueue queue) (update rest m.receiver later) := by
  have same : e.message = m := by simp [he]
  refine ⟨sorted_enqueueAll h.queued.of_cons, fun i => ?_, ?_, ?_, fun x hx => ?_⟩
  · unfold update; split
    · have := (hr ▸ h.chain m.receiver).2; rwa [same, ← he] at this
    · exact h.chain i
  · exact forall_update (P := fun _ (l : List (Event n σ)) => Sorted (l.map (·.message)))
      (List.Pairwise.of_cons (by simpa only [hr, List.map_cons] using h.sorted m.receiver)) h.sorted
  · exact forall_update (P := fun i (l : List (Event n σ)) => ∀ e ∈ l, e.message.receiver = i)
      (fun x hx => h.mine _ x (by simp [hr, hx])) h.mine
  · rw [total_update fun l : List (Event n σ) => (l.map (·.message)).count x,
      total_update fun l : List (Event n σ) => (l.flatMap (·.sends)).count x, h.count x hx, count_enqueueAll, hr]
    simp only [List.map_cons, List.flatMap_cons, List.count_append, List.count_cons, same]
    omega

theorem simulate (h : Accounts M g states queue rest) (limit : Nat)
    (enough : total (fun i => (rest i).length) < limit) (i : Fin n) :
    eventsAt i (M.simulate g states queue limit) = below g (rest i) := by
  induction limit generalizing states queue rest with
  | zero => have := total_nonneg (f := fun i => (rest i).length) fun _ => Int.natCast_nonneg _; omega
  | succ limit ih =>
    have over (hq : ∀ m ∈ queue, g ≤ m.time) : [] = below g (rest i) := by
      refine (List.filter_eq_nil_iff.mpr fun e he hg => ?_).symm
      obtain ⟨m, hm, le⟩ := h.rooted e he (by simpa using hg)
      exact of_decide_eq_true hg (Std.le_trans (hq m hm) (Message.time_le le))
    match queue with
    | [] => exact over (by simp)
    | m :: queue =>
      unfold Model.simulate; split
      next hg =>
        obtain ⟨later, hr⟩ := h.next hg
        have := ih (h.step rfl hr) (by
          rw [total_update fun l : List (Event n σ) => l.length, hr, List.length_cons]; omega)
        simp only [eventsAt, List.filter_cons, execute_message] at this ⊢
        rw [this]
        by_cases hi : m.receiver = i
        · subst hi; simp [update, hr, below, hg]
        · simp [update, hi, Ne.symm hi]
      next hg =>
        refine over (List.forall_mem_cons.mpr ⟨Std.not_lt.mp hg, fun x hx => ?_⟩)
        exact Std.le_trans (Std.not_lt.mp hg) (Message.time_le (List.rel_of_pairwise_cons h.queued hx))

end Accounts

theorem simulate_prefix {a b : Clock} (h : a ≤ b) (states : Fin n → State σ) (queue) (limit : Nat) :
    M.simulate a states queue limit <+: M.simulate b states queue limit := by
  induction limit generalizing states queue with
  | zero => simp [Model.simulate]
  | succ limit ih =>
    cases queue with
    | nil => simp [Model.simulate]
    | cons m queue =>
      unfold Model.simulate; split
      next ha => simpa [Std.lt_of_lt_of_le ha h] using ih _ _
      · exact List.nil_prefix

end TimeWarp
