package tw

import "github.com/warpcheck/warpcheck/spec"

// Kinds lists the ways in which the laws of Time Warp break.
var Kinds []spec.Kind
