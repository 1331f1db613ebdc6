package replicate

import (
	"cmp"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A spawn is an entity that a replay has spawned for the player. It has one handle in the client's
// world from then on. The host's entity adopts it by its cause, and it is predicted until that ends.
//
//	spawned by a replay ──▶ provisional ── the host's arrives ──▶ adopted ── the host's ends ──▶ released
//	                             └── the host has spawned none ──▶ taken back
type spawn struct {
	// shown draws it. That has a local ID and no samples, and is in no table or list of replicas.
	shown replica
	// host is the replica that has adopted it, until that releases it.
	host     *replica
	released bool
	history  spawnHistory

	// The rest is of the last replay. live is its handle there, or none while it does not exist.
	live ecs.Entity
	// expected says that the replay has yet to spawn it again, and visible that it lived at the end.
	expected, visible bool
}

// spawns holds all of a client's.
type spawns struct {
	// all ascend by local ID.
	all, spare []*spawn
	lastID     NetworkID
	// settled is how many inputs have spawned nothing that this client has yet to hear of.
	settled uint64
	// bySlot is indexed by handle, during a replay. slots lists its elements that are set.
	bySlot []liveSpawn
	slots  []uint32

	// Scratch memory.
	wire           []byte
	local, arrived state
	fragments      []*desc.Record
}

const (
	// maxSpawns bounds those that are predicted at a time. More appear when the host's arrive.
	maxSpawns = 1024
	// firstLocalID is above any of the host's. As the bits of a handle, a local ID has a generation that no entity does.
	firstLocalID NetworkID = math.MaxUint32 << 32
	// unnamed stands for an entity that only a replay has had.
	unnamed NetworkID = math.MaxUint64
)

func (s *spawn) provisional() bool { return s.host == nil && !s.released }

func (l *spawns) find(id NetworkID) *spawn {
	i, found := slices.BinarySearchFunc(l.all, id, func(s *spawn, id NetworkID) int { return cmp.Compare(s.shown.id, id) })
	if !found {
		return nil
	}
	return l.all[i]
}

// add returns nil if there are too many.
func (l *spawns) add(template int) *spawn {
	if len(l.all) == maxSpawns {
		return nil
	}
	if len(l.spare) == 0 {
		l.spare = append(l.spare, new(spawn))
	}
	s := l.spare[len(l.spare)-1]
	l.spare, l.all = l.spare[:len(l.spare)-1], append(l.all, s)
	l.lastID = max(l.lastID+1, firstLocalID)
	s.shown.reset(l.lastID)
	*s = spawn{shown: s.shown, history: spawnHistory{data: s.history.data}}
	s.shown.template = template
	return s
}

// nearestSpawn returns the eligible spawn that a cause can be that of, or nil.
func (c *client) nearestSpawn(template int, of cause, eligible func(*spawn) bool) (best *spawn) {
	least := c.drift() + 1
	for _, s := range c.prediction.spawns.all {
		own := s.shown.cause
		if gap := distance(own.inputs, of.inputs); gap < least && s.shown.template == template && own.ordinal == of.ordinal && eligible(s) {
			best, least = s, gap
		}
	}
	return best
}

func distance(a, b uint64) uint64 { return max(a, b) - min(a, b) }

// takeCause has a replica that has just arrived adopt the spawn that foresaw it, if there is one.
func (c *client) takeCause(r *replica, of cause) {
	if of.inputs == 0 || r.cause.inputs != 0 {
		return
	}
	r.cause = of
	s := c.nearestSpawn(r.template, of, (*spawn).provisional)
	if s == nil || !r.entity.IsZero() {
		return
	}
	s.host, s.shown.cause = r, r.cause
	r.spawn, r.localID, r.predicted = s, s.shown.id, true
	c.shareHandle(s)
}

// shareHandle gives the replica that has adopted a spawn its handle.
func (c *client) shareHandle(s *spawn) {
	r, e := s.host, s.shown.entity
	if r == nil {
		return
	}
	if r.entity != e && r.referenced {
		c.mirror.retargeted, r.referenced = true, false
	}
	r.entity, r.latest = e, s.shown.latest
	if !e.IsZero() {
		c.mirror.names[e.Index()] = name{r.id, e}
	}
}

// release leaves a spawn's entity to the replica, which has ended or is no longer the player's.
func (c *client) release(s *spawn) {
	r := s.host
	r.spawn, r.shown, r.stale = nil, append(r.shown[:0], s.shown.shown...), true
	s.host, s.released, s.visible, s.shown.entity = nil, true, false, ecs.Entity{}
	c.noteUnlaunched(r)
}

// isOver reports whether a spawn is to be forgotten.
func (c *client) isOver(s *spawn) bool {
	p, inputs := &c.prediction, s.shown.cause.inputs
	switch {
	case s.released: // it keeps a replay from spawning it anew
		return inputs+c.drift() <= p.first
	case s.host != nil:
		return false
	default:
		return c.ending || inputs+c.drift() <= p.spawns.settled || s.expected && inputs+c.drift() <= p.end
	}
}

// showSpawns brings the world into line with the last replay.
func (c *client) showSpawns() {
	l := &c.prediction.spawns
	kept := l.all[:0]
	for _, s := range l.all {
		r, over := &s.shown, c.isOver(s)
		switch visible := s.visible && !over; {
		case visible && !c.world.Alive(r.entity):
			c.spawn(r)
		case !visible && !r.entity.IsZero():
			c.mirror.doomed, r.entity = append(c.mirror.doomed, r.entity), ecs.Entity{}
		}
		c.shareHandle(s)
		if over {
			l.spare = append(l.spare, s)
		} else {
			kept = append(kept, s)
		}
	}
	l.all = kept
	for _, s := range l.all { // now that references between them resolve
		if s.visible {
			c.showPredicted(&s.shown)
		}
	}
}

// drawer returns the replica that writes r's entity.
func (r *replica) drawer() *replica {
	if r.spawn != nil {
		return &r.spawn.shown
	}
	return r
}

// named returns the replica that has the handle for an ID, which may be a local one, or nil.
func (c *client) named(id NetworkID) *replica {
	if id < firstLocalID {
		return c.replica(id)
	}
	if s := c.prediction.spawns.find(id); s != nil {
		return &s.shown
	}
	return nil
}
