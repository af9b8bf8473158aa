package hla

import "github.com/warpcheck/warpcheck/spec"

// Kinds lists the ways in which the laws of time management break.
var Kinds []spec.Kind
