// Package proofs holds the Lean proofs, and the tests that tie them to the
// references in ref/. It has nothing to import: README.md is the way in.
package proofs
