package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Policy says which findings to silence and which laws must have been
// checked. The zero Policy silences nothing and requires nothing.
type Policy struct {
	laws     spec.LawSet
	kinds    []spec.Kind
	required []spec.Law
}

// NewPolicy takes law ids, and in ignore also kinds such as "hla.delivery/lost".
func NewPolicy(ignore, require []string) (Policy, error) {
	var p Policy
	for _, name := range ignore {
		id, kind, narrowed := strings.Cut(strings.TrimSpace(name), "/")
		law, err := spec.ParseLaw(id)
		if err != nil {
			return p, err
		}
		if !narrowed {
			p.laws.Add(law)
			continue
		}
		kinds := kindsOf(law)
		i := slices.IndexFunc(kinds, func(k spec.Kind) bool { return strings.EqualFold(k.Name, kind) })
		if i < 0 {
			return p, fmt.Errorf("%s has no kind %q; it has %v", law, kind, kinds)
		}
		p.kinds = append(p.kinds, kinds[i])
	}
	for _, id := range require {
		law, err := spec.ParseLaw(strings.TrimSpace(id))
		if err != nil {
			return p, err
		}
		p.required = append(p.required, law)
	}
	return p, nil
}

// Ignores reports whether findings of this kind are silenced.
func (p Policy) Ignores(k spec.Kind) bool { return p.laws.Has(k.Law) || slices.Contains(p.kinds, k) }

func kindsOf(law spec.Law) []spec.Kind {
	return slices.DeleteFunc(slices.Concat(tw.Kinds, hla.Kinds), func(k spec.Kind) bool { return k.Law != law })
}
