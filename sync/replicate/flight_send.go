package replicate

// noteTurn is called when a ghost has come into view or left it.
func (h *host) noteTurn(g *ghost) {
	f := h.registry.flights
	switch {
	case f == nil:
	case !g.leaving:
		g.edge, g.courseTick, g.flown, g.ended = uint32(h.Tick()), 0, false, false
	case f.slot(g.entity).ended == g.id:
		g.edge, g.ended = uint32(f.slot(g.entity).endStamp), true
	default:
		g.edge = uint32(h.stamp)
	}
}

func (g *ghost) sinceEdge(now uint64) uint64 { return uint64(uint32(now) - g.edge) }

// tracksFlight reports whether a projectile on a course is one that the client may be predicting. It then gets a record of a
// few bits in each update, since silence could be a loss, and a replay must know which input the course held for.
func (h *host) tracksFlight(r *remote, g *ghost) bool {
	if h.codec.courses == nil || !g.owned || g.leaving || !h.registry.entries[g.entity.Index()].flying {
		return false
	}
	return h.causeOf(r, g) != cause{} || h.codec.courses.predicted && !h.codec.templates[g.template].unlaunched
}

// describeFlight completes a candidate, in a world that has courses.
func (h *host) describeFlight(c *candidate, tracked bool) {
	g := c.ghost
	c.courseTick, c.flown = g.courseTick, g.flown
	switch {
	case c.gone && (g.ended || g.courseTick != 0):
		c.endedAgo, c.still = g.sinceEdge(h.stamp), g.ended
	case !c.gone && g.id != 0:
		en := &h.registry.entries[g.entity.Index()]
		c.seenFrom, c.courseTick, c.flown = h.Tick()-g.sinceEdge(h.Tick()), en.courseTick, en.flying && !tracked
		c.still = c.still || c.flown && g.courseTick == 0 // a first course needs no second record
	}
}

// isFlownWrongly reports whether a client is flying a projectile that has since ended or changed course.
func (h *host) isFlownWrongly(g *ghost) bool {
	return g.flown && (g.leaving || g.courseTick != h.registry.entries[g.entity.Index()].courseTick)
}
