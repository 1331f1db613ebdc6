package replicate

import (
	"cmp"
	"slices"
)

// An agenda lists the ghosts that may need a record, for a client whose view has no limit and no rule.
// Such a view changes only with the entities that were written, so an update need not go through the rest.
//
//	written, or unacknowledged ──▶ active ──▶ sent and acknowledged: on no list
//	                                │  ▲
//	          thousands are put off ▼  │ the first few in each update, or when written
//	                               backlog
type agenda struct {
	// partial says that this update deals only with the active ghosts.
	partial bool
	// round is the last in which the ghosts were those of the view, and left how many have left it since the last full look.
	round uint64
	left  int

	active []*ghost
	// backlog has the most urgent first, from its index next on. Only those that are parked count.
	backlog      []*ghost
	next, parked int
	// sent is how many records the last update had. waste counts the active ghosts that were put off since the backlog was sorted.
	sent, waste int
}

// leastBacklog is the fewest ghosts that are worth a backlog. Fewer are all ranked in every update.
const leastBacklog = 2048

// canFollow reports whether a partial update will do, and is cheaper than a full one. That also frees the ghosts that have left.
func (a *agenda) canFollow(round uint64, written, ghosts int) bool {
	return a.round+1 == round && written <= 256+ghosts/2 && a.left <= 16+ghosts/8
}

// activate has the next update consider a ghost.
func (a *agenda) activate(g *ghost) {
	a.unpark(g)
	a.list(g)
}

func (a *agenda) list(g *ghost) {
	if !g.active {
		g.active, a.active = true, append(a.active, g)
	}
}

func (a *agenda) unpark(g *ghost) {
	if g.parked {
		g.parked, a.parked = false, a.parked-1
	}
}

// endBacklog makes all of it active.
func (a *agenda) endBacklog() {
	for _, g := range a.backlog[a.next:] {
		if g.parked {
			a.activate(g)
		}
	}
	a.backlog, a.next, a.waste = a.backlog[:0], 0, 0
}

// reset comes before a full look, which may free any ghost.
func (a *agenda) reset() {
	a.endBacklog()
	for _, g := range a.active {
		g.active = false
	}
	a.active, a.left = a.active[:0], 0
}

// due returns the ghosts to consider in a partial update, by ID. All of the backlog is ranked again when
// half of it has gone, or when that would have been cheaper than what was put off beside it.
func (a *agenda) due() []*ghost {
	if a.parked <= len(a.backlog)/2 || a.waste > 4*a.parked {
		a.endBacklog()
	}
	for a.next < len(a.backlog) && !a.backlog[a.next].parked {
		a.next++
	}
	for i, wanted := a.next, 2*a.sent+64; i < len(a.backlog) && wanted > 0; i++ {
		if g := a.backlog[i]; g.parked {
			a.list(g)
			wanted--
		}
	}
	slices.SortFunc(a.active, compareGhosts)
	return a.active
}

// review ends an update that considered some ghosts and sent so many. It keeps those that are not done with.
func (a *agenda) review(considered []*ghost, sent int, round uint64) {
	kept, deferred := a.active[:0], 0
	for _, g := range considered {
		waits := g.deferredIn == round
		if !waits {
			a.unpark(g)
		}
		g.active = g.id == 0 || !g.parked && (waits || !g.settled())
		if g.active {
			kept = append(kept, g)
		}
		if g.active && waits {
			deferred++
		}
	}
	a.active, a.sent = kept, sent
	switch {
	case !a.partial || deferred < leastBacklog:
	case len(a.backlog) > 0:
		a.waste += deferred
	default:
		a.startBacklog(round, float32(deferred/(2*sent+1)))
	}
}

// startBacklog parks the ghosts that were put off, by the priority that they will have in so many updates.
func (a *agenda) startBacklog(round uint64, updates float32) {
	a.active = slices.DeleteFunc(a.active, func(g *ghost) bool {
		if g.deferredIn == round && g.id != 0 && !g.owned {
			g.active, g.parked, a.backlog = false, true, append(a.backlog, g)
		}
		return g.parked
	})
	a.parked = len(a.backlog)
	slices.SortFunc(a.backlog, func(g, h *ghost) int {
		return cmp.Or(cmp.Compare(h.priority+float32(h.gain*updates), g.priority+float32(g.gain*updates)), compareGhosts(g, h))
	})
}
