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
	// seed is what the random keys of its inputs are derived from.
	seed uint64
	// spawns are those for it, from the oldest that it may not have.
	spawns fifo.Queue[ecs.Entity]
	// eventMessages stays 0 unless it predicts events.
	eventMessages uint64
	disconnected  bool

	// ghosts ascend by ID, from that of the singletons.
	ghosts []*ghost
	agenda agenda
	// spare ghosts are the client's own, so that its update reads few pages of memory. made counts all.
	spare []*ghost
	made  int
	// fetched keeps the compiler from dropping the reads of fetch.
	fetched uint64
	// credit is the bytes that may be sent, or that are owed.
	credit float64
	budget budget
	// buffers has an element for each marked one. bufferDebt is the bytes by which they have overdrawn their share.
	buffers    []bufferCursor
	bufferDebt float64

	// flights are the datagrams that may yet be acknowledged, parcels their records, and words the records' states.
	flights fifo.Queue[flight]
	parcels fifo.Queue[parcel]
	words   fifo.Queue[uint64]
	// heardStamp is when an acknowledgement last brought news, and newestStamp the latest that one was for.
	heardStamp, newestStamp uint64
}

// A ghost is what the host knows about a client's copy of an entity. It fills three cache lines.
type ghost struct {
	name
	template int
	// announced says that it has had a record, leaving that the client is to drop it, and dropped that it has.
	announced, leaving, dropped bool
	// dirty has it sent whatever its state. moving says that the last record was not still.
	dirty, moving, owned, sentOwned bool
	// active and parked say that it is on one of the agenda's lists.
	active, parked bool
	// flown says that the client is flying it without news, and ended that it left as a projectile that is dead.
	flown, ended bool
	// courseTick is its entry's as of the last record.
	courseTick uint32
	// priority last grew by gain an update, and deferredIn is the round of that if the ghost is still waiting.
	priority, gain float32
	deferredIn     uint64
	// carrier is that of the last record.
	carrier NetworkID
	// since is when it last came into view or left it. Nothing sent earlier is a baseline.
	since uint64

	// base is the newest state that the client has acknowledged, and older the one before. Their stamps are 0 for none.
	base, older           state
	baseStamp, olderStamp uint64
	// In a world that has courses, edge is the low half of the tick at which it came into view, or of the stamp at which it left.
	edge uint32
	// This version of the entity was sent at sentStamp, and first at changedStamp. last is what the client got of it, unless it was plain.
	version                 uint32
	last                    state
	sentStamp, changedStamp uint64
	// sends counts its records, and sendsBefore those before since. They may wrap.
	sends, sendsBefore uint32
}

type flight struct {
	stamp, firstParcel, firstWord uint64
	parcels, words                int
	// applied says that its acknowledgement has reached its ghosts.
	acknowledged, applied bool
	departure             departure
}

// A parcel's ghost may have come to stand for another entity, and its since is then after the flight.
type parcel struct {
	ghost *ghost
	// send is the ghost's count with this one.
	send, words uint32
}

func newRemote(g *peer.Guest, bytesPerSecond int) *remote {
	return &remote{Guest: g, budget: newBudget(bytesPerSecond), ghosts: []*ghost{{dirty: true}}}
}

func compareGhosts(a, b *ghost) int { return cmp.Compare(a.id, b.id) }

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
	g.leaving, g.dropped, g.dirty, g.moving = leaving, leaving && !g.announced, true, false
	g.since, g.sendsBefore, g.baseStamp, g.olderStamp = stamp, g.sends, 0, 0
}

// settled reports whether the client has acknowledged all that it was sent of a ghost, which is at rest or gone.
func (g *ghost) settled() bool {
	return g.dropped || !g.dirty && !g.moving && g.baseStamp >= g.changedStamp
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

// acknowledge notes that a datagram has arrived.
func (r *remote) acknowledge(number, now uint64, at time.Time) {
	if number < r.flights.First() || r.flights.From(number)[0].acknowledged {
		return
	}
	f := &r.flights.From(number)[0]
	f.acknowledged, r.heardStamp, r.newestStamp = true, now, max(r.newestStamp, f.stamp)
	r.budget.acknowledge(f.departure, at)
}

// takeBaselines makes baselines of the states in the datagrams that were acknowledged. That waits
// for the client's next update, which has to fetch the same ghosts.
func (r *remote) takeBaselines() {
	flights := r.flights.All()
	for i := range flights {
		if f := &flights[i]; f.acknowledged && !f.applied {
			r.apply(f)
		}
	}
}

// fetch brings the ghosts of some parcels into the cache. A loop that does nothing else waits for many of them at once.
func (r *remote) fetch(parcels []parcel) {
	var sum uint64
	for i := range parcels {
		g := parcels[i].ghost
		sum += uint64(g.id) + uint64(g.sends)
		if len(g.base) > 0 {
			sum += g.base[0]
		}
	}
	r.fetched = sum
}

func (r *remote) apply(f *flight) {
	f.applied = true
	parcels := r.parcels.From(f.firstParcel)[:f.parcels]
	r.fetch(parcels)
	words := r.words.From(f.firstWord)
	for _, p := range parcels {
		switch g := p.ghost; {
		case f.stamp < g.since || f.stamp <= g.baseStamp:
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

// newGhost makes ghosts in batches, so that they lie together and a changing view seldom allocates.
func (r *remote) newGhost(en *entry, stamp uint64) *ghost {
	if len(r.spare) == 0 {
		n, states := len(en.state), 3
		if en.plain {
			states = 2
		}
		batch := make([]ghost, min(max(r.made/4, 16), 1024))
		words := make(state, states*n*len(batch))
		r.made += len(batch)
		r.spare = slices.Grow(r.spare, r.made)
		for i := range slices.Backward(batch) {
			g, own := &batch[i], words[states*n*i:]
			g.base, g.older, g.last = own[:0:n], own[n:n:2*n], own[2*n:2*n:states*n]
			r.spare = append(r.spare, g)
		}
	}
	g := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	*g = ghost{name: en.name, template: int(en.template), owned: en.ownedBy(r.Seat), base: g.base, older: g.older, last: g.last}
	g.turn(false, stamp)
	return g
}
