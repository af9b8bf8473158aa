version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    # Each folder imports only from those before it: spec, ref, deadlock, checker, fuzz, proofs, cmd.
    depguard:
      rules:
        spec:
          files: ["${base-path}/spec/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/warpcheck/warpcheck/spec]
        ref:
          files: ["${base-path}/ref/**", "!$test"]
          deny:
            - pkg: github.com/warpcheck/warpcheck/deadlock
            - pkg: github.com/warpcheck/warpcheck/checker
            - pkg: github.com/warpcheck/warpcheck/fuzz
            - pkg: github.com/warpcheck/warpcheck/proofs
        deadlock:
          files: ["${base-path}/deadlock/**", "!$test"]
          deny:
            - pkg: github.com/warpcheck/warpcheck/checker
            - pkg: github.com/warpcheck/warpcheck/fuzz
            - pkg: github.com/warpcheck/warpcheck/proofs
        checker:
          files: ["${base-path}/checker/**", "!$test"]
          deny:
            - pkg: github.com/warpcheck/warpcheck/fuzz
            - pkg: github.com/warpcheck/warpcheck/proofs
        fuzz:
          files: ["${base-path}/fuzz/**", "!$test"]
          deny:
            - pkg: github.com/warpcheck/warpcheck/proofs
        rapid:
          files: ["!${base-path}/fuzz/**", "!$test"]
          deny:
            - pkg: pgregory.net/rapid
              desc: it registers global flags, so it stays out of the command
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/warpcheck/warpcheck]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
