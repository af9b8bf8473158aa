package spec_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

// neighbours are times with the floats beside them.
func neighbours(times ...float64) (all []spec.Time) {
	for _, t := range times {
		all = append(all, spec.Time(math.Nextafter(t, math.Inf(-1))), spec.Time(t), spec.Time(math.Nextafter(t, math.Inf(1))))
	}
	return all
}

var edges = []float64{math.Inf(-1), -5, math.Copysign(0, -1), 0, 1e-6, 0.1, 5, 1e15, math.MaxFloat64, math.Inf(1)}

func TestBoundsCompareByWhatTheyAdmit(t *testing.T) {
	var bounds []spec.Bound
	var stamps []spec.Time
	for _, time := range neighbours(edges...) {
		bounds, stamps = append(bounds, spec.From(time), spec.After(time)), append(stamps, neighbours(float64(time))...)
	}
	for _, b := range bounds {
		if least := b.Least(); b != spec.Never && (!b.Admits(least) || b.Less(spec.From(least))) {
			t.Errorf("%v: the least stamp is not %v", b, least)
		}
		for _, c := range bounds {
			weaker := false
			for _, s := range stamps {
				weaker = weaker || b.Admits(s) && !c.Admits(s)
				if b.Min(c).Admits(s) != (b.Admits(s) || c.Admits(s)) || b.Max(c).Admits(s) != (b.Admits(s) && c.Admits(s)) {
					t.Fatalf("Min or Max of %v and %v is wrong about %v", b, c, s)
				}
			}
			if b.Less(c) != weaker {
				t.Fatalf("(%v).Less(%v) is %t", b, c, !weaker)
			}
		}
	}
}

func TestTimesReadBack(t *testing.T) {
	for _, time := range neighbours(edges...) {
		if back, err := strconv.ParseFloat(time.String(), 64); err != nil || spec.Time(back) != time || len(time.String()) > 26 {
			t.Errorf("%g is written %s", float64(time), time)
		}
	}
	if got := fmt.Sprint(spec.Time(1000000), spec.Time(1e15), spec.Time(0.5), spec.Inf, -spec.Inf); got != "1000000 1e+15 0.5 inf -inf" {
		t.Error(got)
	}
}

func TestLawsReadBack(t *testing.T) {
	for _, law := range spec.Laws("") {
		var back spec.Law
		var set spec.LawSet
		id, _ := law.MarshalText()
		if set.Add(law); back.UnmarshalText(id) != nil || back != law || !set.Has(law) || set.Has(law+1) || law.Statement() == "" || law.Source() == "" {
			t.Error(law)
		}
	}
	if _, err := spec.ParseLaw("hla"); err == nil {
		t.Error("a prefix is no law")
	}
	if at := spec.Line(1000, 1<<30); at.File() != 1000 || at.Line() != 1<<30 {
		t.Error(at)
	}
}

func TestChoosingLaws(t *testing.T) {
	var set spec.LawSet
	for _, law := range spec.Laws("tw.") {
		set.Add(law)
	}
	if !set.Has(spec.TWAnnihilation) || !set.Has(spec.TWProgress) || set.Has(spec.HLAOrder) {
		t.Errorf("the laws of Time Warp are the set %b", set)
	}
	if new(spec.Law).UnmarshalText([]byte("tw.none")) == nil {
		t.Error("an unknown id was read as a law")
	}
}

func ExampleBound() {
	afterTAR, afterTARA := spec.After(5), spec.From(5)
	fmt.Println(afterTAR, afterTAR.Admits(5))
	fmt.Println(afterTARA, afterTARA.Admits(5))
	fmt.Println(afterTAR.Least())
	// Output:
	// later than 5 false
	// 5 or later true
	// 5.000000000000001
}

func ExampleParseLaw() {
	law, err := spec.ParseLaw("hla.progress")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(law.Statement())
	// Output: At rest, no request waits that could safely be granted.
}
