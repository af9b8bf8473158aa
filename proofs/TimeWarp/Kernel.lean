import TimeWarp.Process

/-! The whole system: the twin of `kernel.go`, `global.go` and `network.go` in `ref/timewarp`. -/

namespace TimeWarp

structure Kernel (n : Nat) (σ : Type) where
  process : Fin n → Process n σ
  /-- The packets in transit, in the order of sending. -/
  network : List (Packet n)

inductive Step (n : Nat) where
  | execute (i : Fin n)
  | deliver (packet : Packet n)
  /-- All processes adopt the true GVT. -/
  | computeGVT
  /-- One process adopts an estimate, as a distributed GVT algorithm would have it do. -/
  | adopt (i : Fin n) (gvt : Clock)

variable {n : Nat} {σ : Type} (M : Model n σ) (o : Options)

def Packet.sameLink (a b : Packet n) : Bool :=
  a.message.sender = b.message.sender ∧ a.message.receiver = b.message.receiver

/-- The first messages go straight to their input queues. -/
def start : Kernel n σ where
  network := []
  process i :=
    { state := M.firstState i, oldest := M.firstState i
      pending := M.firstQueue.filter (·.receiver = i)
      output := (M.firstSends i).map (⟨·, none⟩) }

namespace Kernel
variable (k : Kernel n σ)

/-- The true GVT: the least of the LVTs and of the stamps in transit, anti-messages included. -/
def gvt : Clock :=
  least ((List.finRange n).map (fun i => (k.process i).lvt) ++ k.network.map (.at ·.message.time))

/-- The copies of `m` less the copies of its anti-message, over all queues, ledgers and links. -/
def sum (m : Message n) : Int :=
  ((List.finRange n).map fun i =>
    ((k.process i).messages.count m - (k.process i).antiMessages.count m : Int)).sum
  + k.network.count (.positive m) - k.network.count (.negative m)

/-- Every process has seen GVT reach the end time. -/
def done : Bool := (List.finRange n).all fun i => (k.process i).finished o

def enabled : Step n → Bool
  | .execute i =>
    let p := k.process i
    !p.finished o && p.lvt < o.endTime && match o.window, p.gvt with
      | some window, .at gvt => p.lvt ≤ .at (gvt + window)
      | _, _ => true
  | .deliver packet =>
    !k.done o && if o.reorder then packet ∈ k.network else k.network.find? packet.sameLink = packet
  | .computeGVT => (List.finRange n).any fun i => !(k.process i).finished o && (k.process i).gvt < k.gvt
  | .adopt i gvt => (k.process i).gvt ≤ gvt && gvt ≤ k.gvt

/-- The enabled steps of the kernel by itself, without a GVT algorithm. -/
def steps : List (Step n) :=
  (Step.computeGVT :: (List.finRange n).map Step.execute ++ k.network.map Step.deliver).filter (k.enabled o)

/-- Process `i` ends its step as `p`. It transmits `sends`, then the anti-messages that are due. -/
def transmit (i : Fin n) (p : Process n σ) (sends : List (Message n)) : Kernel n σ :=
  let (p, antis) := p.cancel o
  { process := update k.process i p, network := k.network ++ sends.map .positive ++ antis.map .negative }

/-- Takes an enabled step. -/
def take : Step n → Kernel n σ
  | .execute i => match (k.process i).pending with
    | [] => k
    | m :: _ => let (p, sends) := (k.process i).execute M o m; k.transmit o i p sends
  | .deliver packet =>
    let i := packet.message.receiver
    { k with network := k.network.erase packet }.transmit o i ((k.process i).receive M packet) []
  | .computeGVT => { k with process := fun i => (k.process i).adopt o k.gvt }
  | .adopt i gvt => { k with process := update k.process i ((k.process i).adopt o gvt) }

end Kernel

/-- Some enabled steps, in any order, lead from one state to the other. -/
inductive Leads (k : Kernel n σ) : Kernel n σ → Prop
  | here : Leads k k
  | step {k' : Kernel n σ} (s : Step n) : Leads k k' → k'.enabled o s → Leads k (k'.take M o s)

def Reachable (k : Kernel n σ) : Prop := Leads M o (start M) k

end TimeWarp
