import TimeWarp.Process
import TimeWarp.Lemmas.Sequential

/-! The invariant of one process, and what follows from it. -/

namespace TimeWarp
variable {n : Nat} {σ : Type} {M : Model n σ} {o : Options} {i : Fin n} {g : Clock} {p : Process n σ}

/-- Process `i` is in order, and `g` is a floor under all that it has yet to execute or cancel. -/
structure Sound (M : Model n σ) (o : Options) (i : Fin n) (g : Clock) (p : Process n σ) : Prop where
  sorted : Sorted p.messages
  mine : ∀ m ∈ p.messages, m.receiver = i
  early : ∀ m ∈ p.early, m.receiver = i ∧ m ∉ p.messages
  chain : Chain M (M.firstState i) p.history
  state : p.state = M.replay (M.firstState i) p.history
  saved : ∀ s ∈ ⟨p.oldest, p.fossils.length⟩ :: p.states, p.fossils.length ≤ s.after ∧
    s.after ≤ p.history.length ∧ s.state = M.replay (M.firstState i) (p.history.take s.after)
  output : p.fossilAntis ++ p.output = (M.firstSends i).map (⟨·, none⟩) ++ p.history.flatMap (·.antis)
  fossils : ∀ e ∈ p.fossils, e.message.time < p.gvt
  fossilAntis : ∀ a ∈ p.fossilAntis, ∀ c ∈ a.cause, c.time < p.gvt
  commits : p.commits = below p.gvt p.history
  committed : p.committed = (below p.gvt p.executed).length
  ended : ∀ e ∈ p.history, e.message.time < o.endTime
  gvt : p.gvt ≤ g
  pending : ∀ m ∈ p.pending, g ≤ m.time
  doubtful : ∀ a ∈ p.doubtful, g ≤ a.message.time ∧ ∀ c ∈ a.cause, c ≤ a.message

/-- Between steps no doubtful send is stamped below LVT, which is why GVT may ignore them. -/
def Settled (p : Process n σ) : Prop := ∀ a ∈ p.doubtful, p.lvt ≤ a.message.time

/-- A process's share of the sum of `m`. -/
def Process.sum (p : Process n σ) (m : Message n) : Int := p.messages.count m - p.antiMessages.count m

/-- A packet's share of the sum of `m`. -/
def Packet.sum (packet : Packet n) (m : Message n) : Int :=
  [packet].count (.positive m) - [packet].count (.negative m)

@[simp] theorem below_append (t : Clock) (a b : List (Event n σ)) : below t (a ++ b) = below t a ++ below t b :=
  List.filter_append ..

theorem below_eq_nil {t : Clock} {es : List (Event n σ)} (h : ∀ e ∈ es, t ≤ e.message.time) : below t es = [] :=
  List.filter_eq_nil_iff.mpr fun e he ht => of_decide_eq_true ht (h e he)

theorem below_eq_self {t : Clock} {es : List (Event n σ)} (h : ∀ e ∈ es, e.message.time < t) : below t es = es :=
  List.filter_eq_self.mpr fun e he => decide_eq_true (h e he)

theorem below_below {s t : Clock} (h : s ≤ t) (es : List (Event n σ)) : below s (below t es) = below s es := by
  unfold below; rw [List.filter_filter]; exact List.filter_congr fun e _ => by grind

theorem mem_antis {es : List (Event n σ)} {a : Anti n} (h : a ∈ es.flatMap (·.antis)) :
    ∃ e ∈ es, a.cause = some e.message ∧ a.message ∈ e.sends := by
  obtain ⟨e, he, h⟩ := List.mem_flatMap.mp h
  obtain ⟨m, hm, rfl⟩ := List.mem_map.mp h
  exact ⟨e, he, rfl, hm⟩

theorem savedBy_spec (p : Process n σ) {count : Nat} (h : p.fossils.length ≤ count) :
    p.savedBy count ∈ ⟨p.oldest, p.fossils.length⟩ :: p.states ∧ (p.savedBy count).after ≤ count := by
  have : p.savedBy count ∈ _ := List.getLastD_mem_cons
  grind

namespace Sound

theorem history_sorted (h : Sound M o i g p) : Sorted (p.history.map (·.message)) :=
  (List.pairwise_append.mp h.sorted).1

theorem executed_sorted (h : Sound M o i g p) : p.executed.Pairwise (·.message ≤ ·.message) :=
  (List.pairwise_append.mp (List.pairwise_map.mp h.history_sorted)).2.1

theorem lvt_le (h : Sound M o i g p) {m} (hm : m ∈ p.pending) : p.lvt ≤ m.time := by
  have sorted := (List.pairwise_append.mp h.sorted).2.1
  unfold Process.lvt; split
  next e => simp [e] at hm
  next e =>
    rw [e] at hm sorted
    rcases List.mem_cons.mp hm with rfl | hm
    · exact Std.le_refl _
    · exact Message.time_le (List.rel_of_pairwise_cons sorted hm)

theorem le_lvt (h : Sound M o i g p) : g ≤ p.lvt := by
  unfold Process.lvt; split
  · simp
  next e => exact h.pending _ (by simp [e])

/-- The floor may rise as far as LVT. -/
theorem raise {g' : Clock} (h : Sound M o i g p) (settled : Settled p) (up : g ≤ g') (le : g' ≤ p.lvt) :
    Sound M o i g' p :=
  { h with
    gvt := Std.le_trans h.gvt up
    pending := fun _ hm => Std.le_trans le (h.lvt_le hm)
    doubtful := fun a ha => ⟨Std.le_trans le (settled a ha), (h.doubtful a ha).2⟩ }

end Sound

/-- A part of a step leaves a sound process, with the same history below the floor, whose share
of each sum has grown by `gain`. -/
structure Move (M : Model n σ) (o : Options) (i : Fin n) (g : Clock) (p p' : Process n σ)
    (gain : Message n → Int) : Prop where
  sound : Sound M o i g p'
  past : below g p'.history = below g p.history
  sum : ∀ m, p'.sum m = p.sum m + gain m

end TimeWarp
