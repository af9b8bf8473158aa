package conform

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A corner is a named program. It has no expected output: the laws are the judge.
type corner struct {
	name    string
	program calls
}

// suite is the corner cases, and then their mirror images: an RTI serves its
// federates in some order, and a fault may show in only one.
func suite() []corner {
	cases := corners()
	for _, c := range cases {
		last := slices.MaxFunc(c.program, func(a, b hla.Record) int { return int(a.Fed - b.Fed) }).Fed
		var joins calls
		for f := range actor(last + 1) {
			joins = append(joins, f.does(hla.Join)...)
		}
		if last > 0 {
			cases = append(cases, corner{c.name + ", mirrored", append(joins, renamed(c.program, func(f hla.Fed) hla.Fed { return last - f })...)})
		}
	}
	return cases
}

func corners() []corner {
	const a, b, c, d, e = fedA, fedB, fedC, fedD, fedE
	const tar, tara, nmr, nmra, fqr = hla.TAR, hla.TARA, hla.NMR, hla.NMRA, hla.FQR
	const galt, lits, time, lookahead = hla.QueryGALT, hla.QueryLITS, hla.QueryTime, hla.QueryLookahead
	named := func(name string, steps ...calls) corner { return corner{name, program(steps...)} }
	pair := slices.Concat(a.regulates(1), b.constrained())
	return []corner{
		named("alone", a.both(1), a.does(galt, lits), a.asks(tar, 1), a.asks(tara, 2), a.asks(nmr, 3), a.asks(nmra, 4), a.asks(fqr, 5), a.does(time, lookahead)),
		named("advance-to-now", a.both(1), a.asks(tar, 0), a.asks(tara, 0), a.asks(nmr, 0), a.asks(nmra, 0), a.asks(fqr, 0)),
		named("unconstrained", a.regulates(1), b.regulates(1), c.constrained(), a.sends(7, b), a.sends(5, b), b.asks(nmr, 9), a.asks(nmra, 9), c.asks(tar, 5)),
		named("tar-at-galt", pair, b.does(galt), b.asks(tar, 1), a.sends(1, b), a.asks(tar, 1)),
		named("tara-at-galt", pair, a.sends(1, b), b.asks(tara, 1), a.sends(1, b), b.asks(tara, 1)),
		named("early-delivery", pair, a.sends(2, b), a.sends(4, b), b.asks(tar, 5), a.asks(tar, 1), a.sends(3, b), a.asks(tar, 3), b.does(lits)),
		named("message-after-nmr", pair, b.asks(nmr, 10), a.sends(3, b), a.asks(tar, 20)),
		named("another's-message", pair, c.constrained(), a.sends(3, c), a.asks(tar, 20), b.asks(nmr, 10)),
		named("equal-stamps", pair, a.sends(3, b), a.sends(3, b), b.asks(nmr, 9), a.asks(tar, 2), a.sends(3, b)),
		named("deep-queue", pair, a.sends(6, b), a.sends(2, b), a.sends(5, b), a.sends(3, b), a.sends(7, b), a.sends(4, b), a.sends(1, b), b.does(lits), a.asks(tar, 9), b.asks(nmr, 9), b.asks(tar, 9)),
		named("two-in-nmr", a.both(0.5), b.both(0.5), a.asks(nmr, 5), b.asks(nmr, 7)),
		named("bound-crosses-message", a.both(1), b.both(1), hurried(a.sends(2, b), a.asks(nmr, 10)), b.asks(nmr, 10), b.sends(3, a)),
		named("galt-during-nmr", a.both(1), b.both(1), c.both(1), b.asks(nmr, 20), c.asks(tar, 10), a.does(galt), a.sends(3, b), a.does(galt), c.does(galt), a.asks(tar, 5), b.sends(4, a, c)),
		named("five-regulators", a.both(3), b.regulates(3), c.regulates(3), d.regulates(2), e.regulates(1), a.does(galt), a.asks(tar, 2), e.asks(tar, 2), d.asks(tar, 2)),
		named("send-while-advancing", a.both(1), b.regulates(1), a.asks(nmr, 5), a.sends(1, b), a.sends(5, b), a.sends(6, b), b.sends(2, a), b.asks(tar, 2), a.sends(3, b)),
		named("zero-lookahead-nmr", a.both(0), b.both(0), a.asks(nmr, 1), b.asks(nmr, 1), a.sends(1, b)),
		named("zero-lookahead-nmra", a.both(0), b.both(0), a.asks(nmra, 0), a.sends(0, b), b.asks(nmra, 5), a.asks(nmra, 5), b.asks(nmra, 5), a.sends(5, b)),
		named("zero-lookahead-tie", a.both(0), b.both(0), a.asks(nmr, 3), b.asks(nmra, 3), b.sends(3, a), b.asks(tar, 3)),
		named("zero-lookahead-stays-strict", a.both(0), b.both(0), a.asks(tar, 2), b.asks(tar, 2), a.asks(tara, 2), a.sends(2, b), b.does(galt), b.asks(tar, 2), a.asks(nmra, 2), a.sends(2, b)),
		named("zero-lookahead-repeats", a.both(0), b.both(0), a.asks(tara, 0), b.asks(nmra, 0), a.asks(nmra, 0), a.asks(nmr, 0), b.asks(tara, 0), b.asks(nmra, 0), b.sends(0, a), b.asks(tar, 0), a.asks(nmr, 0), b.asks(tar, 0)),
		named("zero-lookahead-cycle", a.both(0), b.both(0), c.both(0), a.asks(nmr, 1), b.asks(nmr, 2), c.asks(nmr, 3), a.asks(nmr, 4)),
		named("flush-to-galt", pair, a.sends(5, b), a.sends(20, b), b.asks(fqr, 10), a.sends(2, b), b.asks(fqr, 10)),
		named("flush-to-message", pair, a.sends(3, b), a.sends(5, b), a.asks(tar, 20), b.asks(fqr, 10), b.asks(fqr, 10)),
		named("flush-beside-nmr", a.both(0), b.both(0), b.asks(nmr, 4), a.asks(fqr, 8), a.sends(4, b)),
		named("lookahead-increase", pair, b.asks(tar, 3), a.modifies(5), a.does(lookahead), a.sends(4, b), b.does(galt)),
		named("lookahead-decrease", a.regulates(5), b.constrained(), b.asks(tar, 4), a.modifies(1), a.does(lookahead), a.sends(1, b), a.asks(tar, 2), a.does(lookahead), a.sends(4, b), a.sends(5, b)),
		named("lookahead-decrease-in-nmr", a.both(6), b.both(1), c.constrained(), a.modifies(1), a.asks(nmr, 9), b.sends(2, a), c.asks(tara, 6), b.asks(nmr, 9), a.does(lookahead), a.sends(5, b), a.sends(6, b)),
		named("late-regulator", a.constrained(), a.asks(tar, 10), b.regulates(1), b.does(time), b.sends(10, a), a.does(galt)),
		named("late-regulator-zero", a.constrained(), a.asks(tar, 10), b.regulates(0), b.sends(10, a)),
		named("late-regulator-after-delivery", pair, a.sends(4, b), a.asks(tar, 5), b.asks(tar, 10), c.regulates(1), c.sends(2, b)),
		named("late-regulator-constrained", pair, c.constrained(), a.sends(2, c), a.asks(tar, 5), b.asks(tar, 4), c.regulates(1)),
		named("both-enables-at-once", pair, b.asks(tar, 10), hurried(c.regulates(1)), c.constrained(), c.does(galt), a.sends(2, c)),
		named("late-constraint", a.regulates(1), b.asks(tar, 10), b.constrained(), a.sends(2, b), a.asks(tar, 5), a.asks(tar, 20)),
		named("disable-regulation", pair, a.sends(5, b), b.asks(tar, 10), a.does(hla.DisableRegulation), b.does(galt), a.sends(1, b)),
		named("disable-constraint", pair, a.sends(7, b), a.sends(5, b), b.asks(tar, 10), b.does(hla.DisableConstraint), a.sends(6, b)),
		named("resign", pair, a.sends(5, b), a.sends(7, b), b.asks(tar, 5), a.does(hla.Resign), b.does(galt, lits)),
		named("rejoin", pair, b.regulates(3), b.does(hla.EnableAsynchronous), a.sends(2, b), b.asks(tar, 5), b.does(hla.Resign, hla.Join, time), b.both(1), a.sends(3, b), a.does(galt)),
		named("receive-order", b.constrained(), a.sends(5, b), b.asks(tar, 1), a.sends(5, b), b.does(hla.EnableAsynchronous), a.sends(0, b), b.does(hla.DisableAsynchronous), a.sends(9, b)),
		named("asynchronous-keeps-order", pair, b.does(hla.EnableAsynchronous), a.sends(1, b), a.asks(tar, 5)),
		named("retract-queued", pair, a.sends(5, b), a.retracts(1), a.retracts(1), a.asks(tar, 10), b.asks(nmr, 10)),
		named("retract-next-message", pair, b.asks(nmr, 9), a.sends(3, b), a.sends(5, b), a.sends(7, b), a.retracts(1), a.retracts(2), a.asks(tar, 10)),
		named("retract-delivered", pair, a.sends(5, b), b.asks(fqr, 10), a.retracts(1)),
		named("retract-too-late", pair, a.sends(1, b), a.retracts(1), a.sends(5, b), b.retracts(2), a.asks(tar, 4), a.retracts(2)),
		named("refusals", a.does(hla.DisableRegulation, hla.DisableConstraint, hla.DisableAsynchronous, lookahead), a.modifies(1), a.regulates(-1), a.both(1), a.both(1), a.modifies(-1), a.asks(tar, 2), a.asks(tar, 1), a.asks(nmra, 1)),
		named("refusals-while-waiting", pair, b.asks(tar, 5), b.asks(nmr, 6), b.regulates(1), c.asks(tar, 9), c.constrained(), c.asks(tar, 10), c.constrained()),
	}
}

// An actor writes calls for a program.
type actor hla.Fed

const fedA, fedB, fedC, fedD, fedE actor = 0, 1, 2, 3, 4

// program numbers the sends, and has each federate join when it is first named.
func program(steps ...calls) (p calls) {
	var joined [maxFederates]bool
	sends := hla.ID(0)
	for _, r := range slices.Concat(steps...) {
		for _, f := range append([]hla.Fed{r.Fed}, r.To...) {
			if !joined[f] {
				joined[f], p = true, append(p, hla.Record{Op: hla.Join, Fed: f})
			}
		}
		if r.Op == hla.Send {
			sends++
			r.ID = sends
		}
		p = append(p, r)
	}
	return p
}

func hurried(steps ...calls) calls {
	p := slices.Concat(steps...)
	for i := range p {
		p[i].NoWait = true
	}
	return p
}

func (f actor) does(ops ...hla.Op) (p calls) {
	for _, op := range ops {
		p = append(p, hla.Record{Op: op, Fed: hla.Fed(f)})
	}
	return p
}

func (f actor) constrained() calls     { return f.does(hla.EnableConstraint) }
func (f actor) both(l spec.Time) calls { return append(f.regulates(l), f.constrained()...) }

func (f actor) regulates(l spec.Time) calls {
	return calls{{Op: hla.EnableRegulation, Fed: hla.Fed(f), Lookahead: l}}
}

func (f actor) modifies(l spec.Time) calls {
	return calls{{Op: hla.ModifyLookahead, Fed: hla.Fed(f), Lookahead: l}}
}

func (f actor) asks(op hla.Op, t spec.Time) calls { return calls{{Op: op, Fed: hla.Fed(f), Time: t}} }
func (f actor) retracts(nth hla.ID) calls         { return calls{{Op: hla.Retract, Fed: hla.Fed(f), ID: nth}} }

func (f actor) sends(t spec.Time, to ...actor) calls {
	r := hla.Record{Op: hla.Send, Fed: hla.Fed(f), Time: t}
	for _, g := range to {
		r.To = append(r.To, hla.Fed(g))
	}
	return calls{r}
}
