def main : IO Unit := pure ()
