package simulation

import (
	"context"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/timewarp"
)

// VerifyInParts goes part by part however small the system.
func (s System[S]) VerifyInParts(ctx context.Context, o verify.Options) (*report.Report, error) {
	y, err := s.measure(MaxVerifiedMessages)
	if err != nil {
		return nil, err
	}
	return (&search[S]{System: &s, against: y, options: o}).runInParts(ctx)
}

// Unfair is unfair.
func (s System[S]) Unfair(steps, loop []timewarp.Step) bool { return s.unfair(steps, loop) }
