# Sends that depend on state, with lazy cancellation, coasting and links that reorder.
processes: 2
branching: {work: 3, seed: 1}
cancellation: lazy
checkpoint: 2
links: reorder
gvt: barrier
