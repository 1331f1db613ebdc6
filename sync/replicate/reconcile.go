package replicate

import "slices"

// updateView makes a client's ghosts those of the entities that it sees.
func (h *host) updateView(r *remote) {
	a, round := &r.agenda, h.registry.round
	r.takeBaselines()
	whole := h.interest.seesAll(r.Seat)
	a.partial = whole && a.canFollow(round, len(h.registry.written), len(r.ghosts))
	if whole {
		a.round = round
	}
	if a.partial {
		h.reconcileWritten(r)
		return
	}
	a.reset()
	h.interest.look(r.Seat)
	h.reconcile(r)
}

// reconcile makes a client's ghosts those of the last look.
func (h *host) reconcile(r *remote) {
	kept := r.ghosts[:1]
	for _, g := range r.ghosts[1:] {
		h.follow(r, g)
		if g.dropped && g.since != h.stamp { // this update's events may still name it
			r.spare = append(r.spare, g)
		} else {
			kept = append(kept, g)
		}
	}
	r.ghosts = kept
	h.addArrivals(r)
}

// follow brings a ghost into view or out of it, as the last look has its entity, and reports whether it did either.
func (h *host) follow(r *remote, g *ghost) (turned bool) {
	en := &h.registry.entries[g.entity.Index()]
	visible := en.seen == h.interest.pass && en.id == g.id
	if turned = visible == g.leaving; turned {
		g.turn(!visible, h.stamp)
		h.noteTurn(g)
	}
	if visible {
		en.known, g.owned = h.interest.pass, en.ownedBy(r.Seat)
	}
	return turned
}

// reconcileWritten is look and reconcile for a client that sees all, and was up to date in the last round.
func (h *host) reconcileWritten(r *remote) {
	registry, a := &h.registry, &r.agenda
	h.interest.lookAtWritten(r.Seat)
	named := false
	for _, before := range registry.written {
		g := r.ghost(before.id)
		if g == nil {
			continue
		}
		if h.follow(r, g) {
			a.left, named = a.left+1, named || registry.isReferenced(before.index)
		}
		a.activate(g)
	}
	for _, g := range h.addArrivals(r) {
		a.activate(g)
		named = named || registry.isReferenced(g.entity.Index())
	}
	for k := 0; named && k < len(registry.referrers); k++ { // a reference follows its target into view and out of it
		if g := r.ghost(registry.entries[registry.referrers[k]].id); g != nil {
			a.activate(g)
		}
	}
}

// addArrivals makes a ghost of each entity that the last look saw and that has none, and returns those.
func (h *host) addArrivals(r *remote) []*ghost {
	arrivals := h.sender.arrivals[:0]
	for _, i := range h.interest.visible {
		if en := &h.registry.entries[i]; en.known != h.interest.pass {
			arrivals = append(arrivals, r.newGhost(en, h.stamp))
			h.noteTurn(arrivals[len(arrivals)-1])
		}
	}
	slices.SortFunc(arrivals, compareGhosts)
	old := len(r.ghosts)
	r.ghosts, h.sender.arrivals = append(r.ghosts, arrivals...), arrivals
	for fresh := len(arrivals); fresh > 0; {
		if at := old + fresh - 1; r.ghosts[old-1].id > arrivals[fresh-1].id {
			old--
			r.ghosts[at] = r.ghosts[old]
		} else {
			fresh--
			r.ghosts[at] = arrivals[fresh]
		}
	}
	return arrivals
}
