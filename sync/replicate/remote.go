package replicate

import (
	"cmp"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// A remote is the host's side of one client.
type remote struct {
	*peer.Guest
	inputs inputQueue
	actors actorCursor

	// ghosts ascend by ID, from that of the singletons.
	ghosts []*ghost
	// credit is the bytes that may be sent, or that are owed.
	credit float64
	budget budget

	// flights are the datagrams that may yet be acknowledged, parcels their records, and words the records' states.
	flights fifo.Queue[flight]
	parcels fifo.Queue[parcel]
	words   fifo.Queue[uint64]
	// heardStamp is when an acknowledgement last brought news, and newestStamp the latest that one was for.
	heardStamp, newestStamp uint64
}

// A ghost is what the host knows about a client's copy of an entity.
type ghost struct {
	name
	template int
	// leaving says that the client is to drop it, and dropped that it has.
	leaving, dropped bool
	// dirty has it sent whatever its state. moving says that the last record was not still.
	dirty, moving, owned, sentOwned bool
	priority                        float32
	// carrier is that of the last record.
	carrier NetworkID
	// since is when it last came into view or left it. Nothing sent earlier is a baseline.
	since uint64

	// base is the newest state that the client has acknowledged, and older the one before. Their stamps are 0 for none.
	base, older           state
	baseStamp, olderStamp uint64
	// last was sent at sentStamp, and first at changedStamp.
	last                    state
	sentStamp, changedStamp uint64
	// sends counts its records, and sendsBefore those before since.
	sends, sendsBefore uint64
}

type flight struct {
	stamp, firstParcel, firstWord uint64
	parcels, words                int
	acknowledged                  bool
	departure                     departure
}

type parcel struct {
	ghost *ghost
	id    NetworkID
	// send is the ghost's count with this one.
	send  uint64
	words int
}

func newRemote(g *peer.Guest, bytesPerSecond int) *remote {
	return &remote{Guest: g, budget: newBudget(bytesPerSecond), ghosts: []*ghost{{dirty: true}}}
}

func (r *remote) ghost(id NetworkID) *ghost {
	if i, ok := slices.BinarySearchFunc(r.ghosts, id, func(g *ghost, id NetworkID) int { return cmp.Compare(g.id, id) }); ok && id != 0 {
		return r.ghosts[i]
	}
	return nil
}

// handleOf returns the handle for an ID from the client, or none if it may not see that entity.
func (r *remote) handleOf(id uint64) uint64 {
	if g := r.ghost(NetworkID(id)); g != nil && !g.leaving {
		return g.entity.Bits()
	}
	return 0
}

// turn starts a ghost's time in view, or its leaving.
func (g *ghost) turn(leaving bool, stamp uint64) {
	g.leaving, g.dropped, g.dirty, g.moving = leaving, leaving && g.sends == 0, true, false
	g.since, g.sendsBefore, g.baseStamp, g.olderStamp = stamp, g.sends, 0, 0
}

// A client that answers, but has ignored an entity's end this often and this long, loses its
// connection. Otherwise it could have the host keep a ghost of all that it ever saw.
const (
	maxFarewells    = 128
	farewellSeconds = 30
)

func (g *ghost) ignored(now, second uint64) bool {
	return g.leaving && g.sends-g.sendsBefore > maxFarewells && now > g.since+farewellSeconds*second
}

// acknowledge makes baselines of the states in one datagram.
func (r *remote) acknowledge(number, now uint64, at time.Time) {
	if number < r.flights.First() || r.flights.From(number)[0].acknowledged {
		return
	}
	f := &r.flights.From(number)[0]
	f.acknowledged, r.heardStamp, r.newestStamp = true, now, max(r.newestStamp, f.stamp)
	r.budget.acknowledge(f.departure, at)
	words := r.words.From(f.firstWord)
	for _, p := range r.parcels.From(f.firstParcel)[:f.parcels] {
		switch g := p.ghost; {
		case g.id != p.id || f.stamp < g.since || f.stamp <= g.baseStamp:
		case g.leaving:
			g.dropped = true
		case g.sends-p.send < maxUnconfirmed:
			g.base, g.older = append(g.older[:0], words[:p.words]...), g.base
			g.baseStamp, g.olderStamp = f.stamp, g.baseStamp
		}
		words = words[p.words:]
	}
}

// forget drops the flights that are acknowledged or taken for lost.
func (r *remote) forget(now, second uint64) {
	for r.flights.Len() > 0 {
		f := r.flights.Front()
		if !f.acknowledged && f.stamp+second/4 >= r.newestStamp && f.stamp+horizonSeconds*second >= now {
			return
		}
		r.budget.conclude(f.departure, f.acknowledged)
		r.parcels.Take(f.parcels)
		r.words.Take(f.words)
		r.flights.Take(1)
	}
}

// reconcile makes a client's ghosts those of the last look.
func (h *host) reconcile(r *remote) {
	kept := r.ghosts[:1]
	for _, g := range r.ghosts[1:] {
		en := &h.registry.entries[g.entity.Index()]
		visible := en.seen == h.interest.pass && en.id == g.id
		if visible == g.leaving {
			g.turn(!visible, h.stamp)
		}
		if visible {
			en.known, g.owned = h.interest.pass, en.ownedBy(r.Seat)
		}
		if g.dropped && g.since != h.stamp { // this update's events may still name it
			h.sender.spare = append(h.sender.spare, g)
		} else {
			kept = append(kept, g)
		}
	}
	h.sender.arrivals = h.sender.arrivals[:0]
	for _, i := range h.interest.visible {
		if en := &h.registry.entries[i]; en.known != h.interest.pass {
			h.sender.arrivals = append(h.sender.arrivals, h.newGhost(en, r.Seat))
		}
	}
	slices.SortFunc(h.sender.arrivals, func(a, b *ghost) int { return cmp.Compare(a.id, b.id) })
	r.ghosts = append(kept, h.sender.arrivals...)
	for old, fresh := len(kept), len(h.sender.arrivals); fresh > 0; {
		if at := old + fresh - 1; r.ghosts[old-1].id > h.sender.arrivals[fresh-1].id {
			old--
			r.ghosts[at] = r.ghosts[old]
		} else {
			fresh--
			r.ghosts[at] = h.sender.arrivals[fresh]
		}
	}
}

// newGhost makes ghosts in batches, so that they lie together and a changing view seldom allocates.
func (h *host) newGhost(en *entry, seat ecs.Seat) *ghost {
	if len(h.sender.spare) == 0 {
		n := len(en.state)
		batch := make([]ghost, min(max(h.sender.made/4, 16), 1024))
		words := make(state, 3*n*len(batch))
		h.sender.made += len(batch)
		h.sender.spare = slices.Grow(h.sender.spare, h.sender.made)
		for i := range slices.Backward(batch) {
			g, own := &batch[i], words[3*n*i:]
			g.base, g.older, g.last = own[:0:n], own[n:n:2*n], own[2*n:2*n:3*n]
			h.sender.spare = append(h.sender.spare, g)
		}
	}
	g := h.sender.spare[len(h.sender.spare)-1]
	h.sender.spare = h.sender.spare[:len(h.sender.spare)-1]
	*g = ghost{name: en.name, template: en.template, owned: en.ownedBy(seat), base: g.base, older: g.older, last: g.last}
	g.turn(false, h.stamp)
	return g
}
