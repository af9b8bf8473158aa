import TimeWarp.Kernel
import TimeWarp.Lemmas.Adopt
import TimeWarp.Lemmas.Execute
import TimeWarp.Lemmas.Receive

/-! The invariant of the whole system holds at the start, and every step keeps it. -/

namespace TimeWarp
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {g : Clock} {k k' : Kernel n σ}

theorem le_gvt : g ≤ k.gvt ↔ (∀ i, g ≤ (k.process i).lvt) ∧ ∀ packet ∈ k.network, g ≤ packet.message.time := by
  simp only [Kernel.gvt, le_least, List.forall_mem_append, List.forall_mem_map, List.mem_finRange, true_imp_iff]

theorem sum_eq (k : Kernel n σ) (m : Message n) : k.sum m =
    total (fun i => (k.process i).sum m) + k.network.count (.positive m) - k.network.count (.negative m) := rfl

/-- Every process is sound, and `g` is a floor under all that is yet to happen. -/
structure Floor (M : Model n σ) (o : Options) (g : Clock) (k : Kernel n σ) : Prop where
  sound : ∀ i, Sound M o i g (k.process i)
  settled : ∀ i, Settled (k.process i)
  network : ∀ packet ∈ k.network, g ≤ packet.message.time

theorem Floor.le_gvt (h : Floor M o g k) : g ≤ k.gvt := TimeWarp.le_gvt.mpr ⟨fun i => (h.sound i).le_lvt, h.network⟩

theorem Floor.raise (h : Floor M o g k) : Floor M o k.gvt k :=
  have ⟨lvts, network⟩ := TimeWarp.le_gvt.mp (Std.le_refl k.gvt)
  ⟨fun i => (h.sound i).raise (h.settled i) h.le_gvt (lvts i), h.settled, network⟩

/-- A step keeps the floor and the histories below it, and adds `gain` to the sums. -/
structure Keeps (M : Model n σ) (o : Options) (g : Clock) (k k' : Kernel n σ) (gain : Message n → Int) : Prop where
  floor : Floor M o g k'
  past : ∀ i, below g (k'.process i).history = below g (k.process i).history
  sum : ∀ m, k'.sum m = k.sum m + gain m

theorem count_map_packet (f : Message n → Packet n) (packet : Packet n) (ms : List (Message n)) :
    (ms.map f).count packet = ms.countP (f · = packet) := List.countP_map

theorem Floor.transmit {i p sends gain} (h : Floor M o g k) (move : Move M o i g (k.process i) p gain)
    (floor : ∀ m ∈ sends, g ≤ .at m.time) :
    Keeps M o g k (k.transmit o i p sends) (fun m => gain m + sends.count m) where
  floor := {
    sound := forall_update (P := (Sound M o · g)) move.sound.cancel.sound h.sound
    settled := forall_update (P := fun _ => Settled) move.sound.cancel_settled h.settled
    network := List.forall_mem_append.mpr ⟨List.forall_mem_append.mpr ⟨h.network, List.forall_mem_map.mpr floor⟩,
      List.forall_mem_map.mpr fun _ => move.sound.cancel_floor⟩ }
  past := forall_update (P := fun j (q : Process n σ) => below g q.history = below g (k.process j).history)
    move.past fun _ => rfl
  sum m := by
    have count (ms : List (Message n)) : ms.countP (· = m) = ms.count m := rfl
    simp only [sum_eq, Kernel.transmit, total_update fun q : Process n σ => q.sum m, move.sound.cancel.sum, move.sum]
    simp [count_map_packet, count]; omega

theorem Floor.adopt {process} (h : Floor M o g k)
    (moves : ∀ i, Move M o i g (k.process i) (process i) (fun _ => 0) ∧ Settled (process i)) :
    Keeps M o g k { k with process } (fun _ => 0) :=
  ⟨⟨fun i => (moves i).1.sound, fun i => (moves i).2, h.network⟩, fun i => (moves i).1.past,
    fun m => by simp [sum_eq, (moves _).1.sum]⟩

theorem deliver_mem {packet} (h : k.enabled o (.deliver packet)) : packet ∈ k.network := by
  simp only [Kernel.enabled, Bool.and_eq_true] at h
  have := h.2; split at this
  · exact of_decide_eq_true this
  · exact List.mem_of_find?_eq_some (of_decide_eq_true this)

theorem Floor.take {s} (h : Floor M o k.gvt k) (enabled : k.enabled o s) :
    Keeps M o k.gvt k (k.take M o s) (fun _ => 0) := by
  cases s with
  | execute i =>
    simp only [Kernel.take]; split
    · exact ⟨h, fun _ => rfl, by simp⟩
    next m _ next =>
      have ended : m.time < o.endTime := by
        simp only [Kernel.enabled, Process.lvt, next, Bool.and_eq_true, decide_eq_true_eq] at enabled
        exact enabled.1.2
      have := h.transmit ((h.sound i).execute next ended) (sends := ((k.process i).execute M o m).2) fun _ hx =>
        Std.le_trans ((h.sound i).pending m (by simp [next])) (Message.time_le (execute_sends hx))
      exact ⟨this.floor, this.past, fun x => by rw [this.sum]; omega⟩
  | deliver packet =>
    have mem := deliver_mem enabled
    have taken : Floor M o k.gvt { k with network := k.network.erase packet } :=
      ⟨h.sound, h.settled, fun x hx => h.network x (List.mem_of_mem_erase hx)⟩
    have := taken.transmit (sends := []) ((h.sound _).receive rfl (h.network _ mem)) (by simp)
    refine ⟨this.floor, this.past, fun x => (this.sum x).trans ?_⟩
    simp only [sum_eq, Packet.sum, (List.perm_cons_erase mem).count_eq, List.count_cons, List.count_nil]
    omega
  | computeGVT =>
    exact h.adopt fun i => ⟨(h.sound i).adopt (h.sound i).gvt (Std.le_refl _), (h.settled i).adopt _⟩
  | adopt i t =>
    simp only [Kernel.enabled, Bool.and_eq_true, decide_eq_true_eq] at enabled
    exact h.adopt (forall_update (P := fun j q => Move M o j k.gvt (k.process j) q (fun _ => 0) ∧ Settled q)
      ⟨(h.sound i).adopt enabled.1 enabled.2, (h.settled i).adopt _⟩
      fun j => ⟨⟨h.sound j, rfl, by simp⟩, h.settled j⟩)

theorem start_floor : Floor M o (.at 0) (start M) where
  sound i := by
    constructor <;>
      simp [start, Process.messages, Process.history, Chain, Model.replay, below]
    exact (sorted_enqueueAll .nil).filter _
  settled _ := nofun
  network := nofun

theorem count_firstQueue (m : Message n) : M.firstQueue.count m = total fun i => (M.firstSends i).count m := by
  simp [Model.firstQueue, count_enqueueAll, count_flatMap_finRange]

theorem start_sum (m : Message n) : (start M).sum m = 0 := by
  have : total (fun i => (M.firstQueue.filter (·.receiver = i)).count m) = M.firstQueue.count m := by
    rw [total_single m.receiver, List.count_filter (by simp)]
    intro j hj; simp [List.count_eq_zero, hj.symm]
  simp [sum_eq, Process.sum, total_sub, start, Process.messages, Process.history, Process.antiMessages,
    Function.comp_def, this, count_firstQueue]

theorem keeps_of_leads (run : Leads M o k k') (h : Floor M o k.gvt k) : Floor M o k'.gvt k' ∧ k.gvt ≤ k'.gvt ∧
    (∀ i, below k.gvt (k'.process i).history = below k.gvt (k.process i).history) ∧ ∀ m, k'.sum m = k.sum m := by
  induction run with
  | here => exact ⟨h, Std.le_refl _, fun _ => rfl, fun _ => rfl⟩
  | step s _ enabled ih =>
    obtain ⟨floor, up, past, sum⟩ := ih
    have next := floor.take enabled
    refine ⟨next.floor.raise, Std.le_trans up next.floor.le_gvt, fun i => ?_, fun m => by simp [next.sum, sum]⟩
    rw [← below_below up, next.past, below_below up, past]

theorem Reachable.floor (h : Reachable M o k) : Floor M o k.gvt k := (keeps_of_leads h start_floor.raise).1

theorem Reachable.sum (h : Reachable M o k) (m : Message n) : k.sum m = 0 :=
  ((keeps_of_leads h start_floor.raise).2.2.2 m).trans (start_sum m)

end TimeWarp
