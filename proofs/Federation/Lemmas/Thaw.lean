import Federation.Lemmas.Frozen
import Federation.Lemmas.Progress
/-! Whoever is deadlocked is `Doomed`: with fewer than two stuck listeners, every request can be granted. -/
namespace Federation
open Federate
variable {n : Nat} {s : State n} {a : Step n} {i x y : Fin n} {b m : Nat}

/-- A lone listener holds nobody back for long: one update lets the least request through. -/
theorem grantable_of_lone (all : ∀ j, (s j).Waiting)
    (lone : ∀ x y, (s x).Listening → (s y).Listening → x = y) (within : (s i).need ≤ b) :
    Grantable .conventional s b := by
  obtain ⟨k, least⟩ := least_need s i
  have others {j} (l : (s j).Listening) : ∀ g ∈ galt .conventional s j, (s k).need ≤ g :=
    le_galt.mpr fun z ne => by
      rw [output_eq_elt fun lz => ne (lone z j lz l)]; exact Nat.le_trans (least z) (need_le_elt _)
  have elt (j) := Nat.le_trans (least j) (need_le_elt (s j))
  have early := Nat.le_trans (least i) within
  by_cases inside : Inside .conventional s k
  · exact ⟨k, .inl early, .inl ⟨all k, inside⟩⟩
  obtain ⟨j, ne, l, low⟩ : ∃ j, j ≠ k ∧ (s j).Listening ∧ ¬(s k).need ≤ out (s j) :=
    Classical.byContradiction fun none => inside (least_inside least (by grind))
  by_cases ready : Inside .conventional s j
  · exact ⟨j, .inr l, .inl ⟨all j, ready⟩⟩
  have stale : (s j).stored ≠ galt .conventional s j := fun e => low (le_out.mpr ⟨elt j, fun _ => e ▸ others l⟩)
  have same : next .conventional s (.update j) k = s k := next_other ne.symm
  refine ⟨k, .inl early, .inr ⟨j, ⟨nofun, l, ready, stale⟩, same ▸ all k, le_galt.mpr fun z _ => ?_⟩⟩
  rw [same]
  refine next_all (a := .update j) (p := fun _ f => (s k).need ≤ out f)
    (le_out.mpr ⟨elt j, fun _ => others l⟩) (fun z ne => ?_) z
  exact le_out.mpr ⟨elt z, fun lz => absurd (lone z j lz l) ne⟩

/-- No output time is below `b`, and at most one listener with `kind` needs more. -/
structure Few (s : State n) (b : Nat) (kind : Federate → Prop) : Prop where
  reachable : Reachable .conventional s
  least : ∀ j, b ≤ out (s j)
  lone : ∀ x y, kind (s x) ∧ b < (s x).need → kind (s y) ∧ b < (s y).need → x = y

theorem Few.next {kind} (h : Few s b kind) (en : Enabled .conventional s a)
    (old : kind (effect .conventional s a) ∧ b < (effect .conventional s a).need →
      kind (s a.target) ∧ b < (s a.target).need) : Few (next .conventional s a) b kind :=
  have old := next_all (p := fun j f => kind f ∧ b < f.need → kind (s j) ∧ b < (s j).need) old fun _ _ => id
  ⟨h.reachable.step a en, le_out_next h.reachable en h.least, fun x y hx hy => h.lone x y (old x hx) (old y hy)⟩

theorem Few.not_deadlocked (h : Few s b Listening) : ¬Deadlocked .conventional s i := by
  refine Federation.not_deadlocked (Few · b Listening) _ (fun s a h en calm => h.next en ?_)
    (fun s h all within => ?_) h (Nat.le_refl _)
  · rcases a with ⟨_, _ | _ | _ | _ | _, _⟩ | _ | _ | _ | _ <;> try cases calm
    · simp [effect, Listening]
    · simp [effect, Federate.grant, Listening]
    · exact id
  by_cases near : ∃ k, (s k).Listening ∧ (s k).need ≤ b
  · obtain ⟨k, l, le⟩ := near
    exact ⟨k, .inr l, .inl ⟨all k, le_galt.mpr fun j _ => Nat.le_trans le (h.least j)⟩⟩
  · have far {k} (l : (s k).Listening) := Nat.lt_of_not_le fun le => near ⟨k, l, le⟩
    exact grantable_of_lone all (fun x y lx ly => h.lone x y ⟨lx, far lx⟩ ⟨ly, far ly⟩) within

/-- Some federate is running, and may send at `m`. -/
def Waker (s : State n) (m : Time) : Prop := ∃ j, ¬(s j).Waiting ∧ Admits (s j).floor m

theorem Waker.wake (w : Waker s m) (r : (s x).request = some .nmra) :
    ∃ j, Enabled .conventional s (.send j x m) ∧ (Step.send j x m).Patient s ∧
      Waker (next .conventional s (.send j x m)) m ∧ ((s x).push m).need ≤ orLater m := by
  obtain ⟨j, running, low⟩ := w
  have ne : j ≠ x := by grind
  refine ⟨j, by simpa only [Enabled, sendFloor, if_neg running], running, ⟨j, ?_⟩, ?_⟩
  · rw [next_other (a := .send j x m) ne]; exact ⟨running, low⟩
  · rw [need_push]; grind [promiseAt]

theorem Few.not_deadlocked_of_waker (h : Few s (orLater m) (·.request = some .nmr)) (w : Waker s m) :
    ¬Deadlocked .conventional s i := fun d => by
  let asleep (f : Federate) := if f.request = some .nmra ∧ orLater m < f.need then 1 else 0
  refine descend asleep (fun s => Few s (orLater m) (·.request = some .nmr) ∧ Waker s m ∧ Deadlocked .conventional s i)
    (fun s ⟨h, w, d⟩ => ?_) s ⟨h, w, d⟩
  obtain ⟨x, r, far⟩ : ∃ x, (s x).request = some .nmra ∧ orLater m < (s x).need :=
    Classical.byContradiction fun none =>
      Few.not_deadlocked ⟨h.reachable, h.least, fun x y _ _ => h.lone x y (by grind) (by grind)⟩ d
  obtain ⟨j, en, patient, w, woken⟩ := w.wake r
  refine ⟨_, x, ⟨h.next en (by simp [effect, r]), w, d.next en patient⟩, lighter (a := .send j x m) asleep ?_⟩
  show asleep ((s x).push m) < asleep (s x)
  simp only [asleep]; grind

/-- Whoever can wake a listener can be running. -/
theorem Pinned.waker (p : Pinned s x y (orLater m)) (can : CanWake s (orLater m)) (d : Deadlocked .conventional s i) :
    ∃ s', Reachable .conventional s' ∧ (∀ j, orLater m ≤ out (s' j)) ∧ Waker s' m ∧
      Deadlocked .conventional s' i ∧ ∀ j, (s' j).Waiting → s' j = s j := by
  obtain ⟨_, j, low⟩ := can
  by_cases w : (s j).Waiting
  case neg => exact ⟨s, p.reachable, p.least, ⟨j, w, by simpa only [nextFloor, if_neg w] using low⟩, d, fun _ _ => rfl⟩
  have near := Nat.le_trans (need_le_elt _) (Nat.le_trans (p.reachable.sound j).elt_le_nextFloor low)
  have en : Enabled .conventional s (.grant j) := ⟨w, by simpa [Inside, p.galt] using near⟩
  refine ⟨_, p.reachable.step _ en, le_out_next p.reachable en p.least, ⟨j, ?_⟩, d.next en trivial,
    next_all (p := fun j f => f.Waiting → f = s j) (absurd rfl) fun _ _ _ => rfl⟩
  rw [show next _ s (.grant j) j = _ from next_target (a := .grant j), effect, p.galt]
  exact ⟨not_not_intro rfl, by simpa only [nextFloor, if_pos w, Federate.grant] using low⟩

theorem Deadlocked.beyond (d : Deadlocked .conventional s i) (least : ∀ j, b ≤ out (s j)) : b < (s i).need :=
  let ⟨j, _, lt⟩ := d.waitsFor
  Nat.lt_of_le_of_lt (least j) lt

theorem Pinned.stuck (p : Pinned s x y b) (d : Deadlocked .conventional s i) : Stuck s b i := by
  refine ⟨d.beyond p.least, fun nmra can => ?_⟩
  obtain ⟨m, rfl⟩ : ∃ m, b = orLater m := ⟨_, can.1⟩
  obtain ⟨s', r, least, w, d, same⟩ := p.waker can d
  obtain ⟨j, en, patient, _, woken⟩ := w.wake (x := i) (same i d.waiting ▸ nmra)
  have := (d.next en patient).beyond (le_out_next r en least)
  rw [show next _ s' (.send j i m) i = _ from next_target (a := .send j i m)] at this
  exact Nat.not_le_of_lt this woken

theorem Deadlocked.pinned (r : Reachable .conventional s) (d : Deadlocked .conventional s i) :
    ∃ x y b, Pinned s x y b ∧ Stuck s b x ∧ Stuck s b y := by
  obtain ⟨x, y, b, p⟩ : ∃ x y b, Pinned s x y b := Classical.byContradiction fun none =>
    Few.not_deadlocked (b := 0) ⟨r, fun _ => Nat.zero_le _, fun x y hx hy =>
      Classical.byContradiction fun ne => none ⟨x, y, _, r, ne, hx.1, hy.1, rfl⟩⟩ d
  refine Classical.byContradiction fun none => ?_
  have lone {x y} (lx : (s x).Listening) (ly : (s y).Listening) (hx : Stuck s b x) (hy : Stuck s b y) : x = y :=
    Classical.byContradiction fun ne => none ⟨x, y, b, ⟨r, ne, lx, ly, p.listener lx⟩, hx, hy⟩
  by_cases can : CanWake s b
  case neg =>
    exact Few.not_deadlocked ⟨r, p.least, fun x y hx hy => lone hx.1 hy.1 ⟨hx.2, fun _ => can⟩ ⟨hy.2, fun _ => can⟩⟩ d
  obtain ⟨m, rfl⟩ : ∃ m, b = orLater m := ⟨_, can.1⟩
  obtain ⟨s', r', least, w, d', same⟩ := p.waker can d
  refine Few.not_deadlocked_of_waker ⟨r', least, fun x y hx hy => ?_⟩ w d'
  rw [same x (waiting_of_need hx.2)] at hx
  rw [same y (waiting_of_need hy.2)] at hy
  exact lone (.inl hx.1) (.inl hy.1) ⟨hx.2, by simp [hx.1]⟩ ⟨hy.2, by simp [hy.1]⟩

end Federation
