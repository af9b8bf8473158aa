namespace TimeWarp

/-- A reading of LVT or GVT: a stamp, or infinity. -/
inductive Clock where
  | at (time : Nat)
  | inf
  deriving DecidableEq

instance : Coe Nat Clock := ⟨.at⟩

def Clock.le : Clock → Clock → Bool
  | _, .inf => true
  | .inf, .at _ => false
  | .at s, .at t => s ≤ t

instance : LE Clock := ⟨fun a b => a.le b⟩
instance : LT Clock := ⟨fun a b => ¬b ≤ a⟩
instance : DecidableLE Clock := fun a b => inferInstanceAs (Decidable (a.le b))
instance : DecidableLT Clock := fun a b => inferInstanceAs (Decidable (¬b ≤ a))

/-- The least of some clocks, and infinity of none. -/
def least : List Clock → Clock
  | [] => .inf
  | c :: cs => let rest := least cs; if c ≤ rest then c else rest

end TimeWarp
