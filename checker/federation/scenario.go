// Package federation puts the reference time manager under the laws. A
// [Scenario] says what the federates do. [Scenario.Run] prints one run as a log,
// [Scenario.Walk] judges one run, and [Scenario.Verify] judges them all.
package federation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/warpcheck/warpcheck/internal/field"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Scenario is a federation and what its federates do.
type Scenario struct {
	Federates []Federate `yaml:"federates"`
	// Open lets a federate that has finished its script make any of a set of calls.
	Open *Open `yaml:"open,omitempty"`
	// Algorithm is one of [galt.Names]. The default is the window, and null
	// messages among peers.
	Algorithm string `yaml:"algorithm,omitempty"`
	// Network is Central, which is the default, Remote or Peers.
	Network string `yaml:"network,omitempty"`

	// GALT is an algorithm of your own, in place of the named one.
	GALT galt.Algorithm `yaml:"-"`
	// Wrap builds an RTI around the manager, once the first federates have joined.
	// All its state must be in the manager.
	Wrap func(*galt.Manager) galt.RTI `yaml:"-"`
}

// The networks.
const (
	Central = "central" // calls and callbacks take effect at once
	Remote  = "remote"  // they cross first-in first-out links: [galt.Remote]
	Peers   = "peers"   // messages and null messages cross them: [galt.Peers]
)

// A Federate is one federate, or several that are alike.
type Federate struct {
	Name  string `yaml:"name,omitempty"`  // A, B, ... by default
	Count int    `yaml:"count,omitempty"` // how many, if more than one
	// Lookahead is required of a federate that regulates.
	Lookahead   *spec.Time `yaml:"lookahead,omitempty"`
	Regulating  *bool      `yaml:"regulating,omitempty"`  // true by default
	Constrained *bool      `yaml:"constrained,omitempty"` // true by default
	// Late federates join and enable at any moment; the others, before anything happens.
	Late bool `yaml:"late,omitempty"`
	// Script lists calls such as "NMR 5" and "send B 3". Each waits until the one
	// before has been answered. At the end the federate resigns, unless the last
	// line is "stay" or the scenario is open.
	Script []string `yaml:"script,omitempty"`
	Repeat int      `yaml:"repeat,omitempty"` // how many times the script runs, if more than once
}

// The limits of a scenario.
const (
	MaxFederates = 10_000
	MaxLines     = 100_000 // of all scripts together
	MaxRepeat    = 1_000_000_000
	MaxPeers     = 100  // federates, since peers have a channel for each pair
	MaxTimes     = 1000 // that an open scenario offers
	MaxExplored  = 32   // federates, for Verify and Search
)

// A plan is a scenario that has been checked and parsed.
type plan struct {
	algorithm galt.Algorithm
	network   string
	wrap      func(*galt.Manager) galt.RTI
	names     hla.Names
	roles     []*role // by federate
	open      *openPlan
	retracts  bool // so messages need ids
	foreign   bool // the user's code can read ids, and the order of a queue
}

// A role is what federates that are alike do.
type role struct {
	lookahead spec.Time
	late      bool
	prologue  []line // join and enable
	script    []line
	repeat    int
	stays     bool
}

// Validate says what is wrong with the scenario, if anything.
func (s Scenario) Validate() error {
	_, err := s.plan()
	return err
}

func (s Scenario) plan() (_ *plan, err error) {
	p := &plan{algorithm: s.GALT, wrap: s.Wrap, foreign: s.GALT != nil || s.Wrap != nil,
		network: cmp.Or(strings.ToLower(strings.TrimSpace(s.Network)), Central)}
	if !slices.Contains([]string{Central, Remote, Peers}, p.network) {
		return nil, field.At(fmt.Errorf("no network is called %q; choose from %s, %s, %s", s.Network, Central, Remote, Peers), "network")
	}
	if name := strings.TrimSpace(s.Algorithm); p.algorithm == nil {
		if name == "" && p.network == Peers {
			name = "null-message"
		}
		if p.algorithm, err = galt.Named(name); err != nil {
			return nil, field.At(err, "algorithm")
		}
	}
	numbers, err := p.name(s.Federates)
	if err != nil {
		return nil, err
	}
	if p.network == Peers && (len(numbers) > MaxPeers || s.Wrap != nil) {
		return nil, field.At(fmt.Errorf("peers are at most %d federates, and have no centre to wrap", MaxPeers), "network")
	}
	if s.Open != nil {
		if p.open, err = p.planOpen(s.Open); err != nil {
			return nil, field.At(fmt.Errorf("open: %w", err), "open")
		}
	}
	lines := 0
	for i, f := range s.Federates {
		if lines += len(f.Script); lines > MaxLines {
			return nil, field.At(fmt.Errorf("the scripts have more than %d lines; repeat makes a long run of a short script", MaxLines), "federates", i)
		}
		r, err := p.role(f, numbers)
		if err != nil {
			return nil, field.At(fmt.Errorf("federate %s: %w", p.names.Feds[len(p.roles)], err), "federates", i)
		}
		p.roles = append(p.roles, slices.Repeat([]*role{r}, max(f.Count, 1))...)
	}
	if lines == 0 && s.Open == nil {
		return nil, errors.New("nothing happens: give a federate a script, or make the scenario open")
	}
	return p, nil
}

// name names the federates, and gives their numbers by name in lower case.
func (p *plan) name(federates []Federate) (map[string]hla.Fed, error) {
	if len(federates) == 0 {
		return nil, errors.New("the scenario has no federates")
	}
	numbers := map[string]hla.Fed{}
	for item, f := range federates {
		if f.Count < 0 || max(f.Count, 1) > MaxFederates-len(numbers) {
			return nil, field.At(fmt.Errorf("a count cannot be negative, and a scenario has at most %d federates", MaxFederates), "federates", item, "count")
		}
		for k := range max(f.Count, 1) {
			i, name := hla.Fed(len(numbers)), strings.TrimSpace(f.Name)
			if name == "" {
				name = hla.Names{}.Fed(i)
			} else if f.Count > 1 {
				name += fmt.Sprint(k + 1)
			}
			key := strings.ToLower(name)
			if _, taken := numbers[key]; taken {
				return nil, field.At(fmt.Errorf("two federates are called %q", name), "federates", item, "name")
			}
			if _, isTime := parseTime(key); isTime || key == everybody || key == neighbour || strings.ContainsFunc(key, unfitForName) {
				return nil, field.At(fmt.Errorf("%q cannot name a federate: a name is one word, and neither a time, %q nor %q", name, everybody, neighbour), "federates", item, "name")
			}
			numbers[key], p.names.Feds = i, append(p.names.Feds, name)
		}
	}
	return numbers, nil
}

func unfitForName(c rune) bool { return separates(c) || !unicode.IsPrint(c) }

func (p *plan) role(f Federate, numbers map[string]hla.Fed) (*role, error) {
	r := &role{late: f.Late, repeat: max(f.Repeat, 1), prologue: []line{{op: hla.Join}}}
	switch regulating := f.Regulating == nil || *f.Regulating; {
	case f.Repeat < 0 || f.Repeat > MaxRepeat:
		return nil, field.At(fmt.Errorf("repeat is %d, and must be from 1 to %d", f.Repeat, MaxRepeat), "repeat")
	case f.Late && p.network == Peers:
		return nil, field.At(errors.New("peers cannot join late"), "late")
	case f.Lookahead != nil && !isLength(*f.Lookahead):
		return nil, field.At(fmt.Errorf("its lookahead is %v, and must be finite and not negative", *f.Lookahead), "lookahead")
	case f.Lookahead == nil && regulating:
		return nil, errors.New("it needs a lookahead, or else regulating: false")
	case f.Lookahead != nil:
		r.lookahead = *f.Lookahead
		if regulating {
			r.prologue = append(r.prologue, line{op: hla.EnableRegulation, time: r.lookahead})
		}
	}
	if f.Constrained == nil || *f.Constrained {
		r.prologue = append(r.prologue, line{op: hla.EnableConstraint})
	}
	sends := 0
	for k, text := range f.Script {
		if strings.EqualFold(strings.TrimSpace(text), "stay") && k == len(f.Script)-1 {
			r.stays = true
			break
		}
		l, err := parseLine(text, numbers)
		if err == nil {
			err = p.admit(l.op)
		}
		if l.op == hla.Send {
			sends++
		} else if err == nil && l.op == hla.Retract && max(l.nth, 1) > sends {
			err = errors.New("the script has not sent that message")
		}
		if err != nil {
			return nil, field.At(fmt.Errorf("line %d of its script, %.40q: %w", k+1, text, err), "script", k)
		}
		r.script = append(r.script, l)
	}
	return r, nil
}

// admit notes that a call will be made, if the network has it.
func (p *plan) admit(op hla.Op) error {
	if !supports(p.network, op) {
		return fmt.Errorf("the network %q has no %v", p.network, op)
	}
	p.retracts = p.retracts || op == hla.Retract
	return nil
}

func supports(network string, op hla.Op) bool {
	if network == Peers {
		return new(galt.Peers).Supports(op)
	}
	return network != Remote || op != hla.QueryGALT && op != hla.QueryLITS
}

func isLength(t spec.Time) bool { return t >= 0 && !math.IsInf(float64(t), 1) }
