package timewarp

// collectFossils drops what no rollback can need. The last state saved before
// GVT stays, and so do the events after it, to coast through.
func (p turn[S]) collectFossils() {
	for len(p.States) > 1 && p.States[1].After <= p.Collected+p.Committed {
		p.States = p.States[1:]
	}
	fossils := p.States[0].After - p.Collected
	for _, e := range p.Input[:fossils] {
		p.did(Collect, e.Message)
	}
	p.Input = p.Input[fossils:]
	p.Collected += fossils
	p.Committed -= fossils
	p.Executed -= fossils

	for len(p.Output) > 0 && p.Output[0].Cause.Time < p.GVT {
		p.did(CollectAnti, p.Output[0].Message)
		p.Output = p.Output[1:]
	}
}
