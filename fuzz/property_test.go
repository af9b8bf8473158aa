package fuzz_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/fuzz"
)

func TestPanicIsShrunk(t *testing.T) {
	err := fuzz.Property(func(src choice.Source) error { return make([]error, 3)[src.IntN(100)] }).Find(10)
	if f, ok := errors.AsType[*fuzz.Failure](err); !ok || !slices.Equal(f.Choices, []int{3}) || !strings.Contains(f.Error(), "index out of range") {
		t.Errorf("got %v, want the panic at the choice 3", err)
	}
}

func TestAFailureThatDoesNotRecurIsStillTold(t *testing.T) {
	once := errors.New("only once")
	next := once
	err := fuzz.Property(func(choice.Source) (err error) {
		err, next = next, nil
		return err
	}).Find(1)
	if !errors.Is(err, once) || !strings.Contains(err.Error(), "not deterministic") {
		t.Errorf("got %v", err)
	}
}
