package replicate

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// This file is the host's part in prediction. It tells a client which input spawned each entity that
// it owns, and gives the frame the random keys that the client predicts with. No client says anything of either.

// A cause is where in its owner's inputs an entity was spawned. The zero value is none.
type cause struct {
	// inputs is how many had run by the end of that tick.
	inputs uint64
	// ordinal counts the earlier spawns of that tick, owner and template.
	ordinal uint32
}

// identity returns what both ends know an entity by, the client even before it has an ID.
func (c cause) identity(template ecs.TemplateID) uint64 {
	stream := detmath.Stream(c.inputs, uint64(c.ordinal), uint64(template))
	return stream.Uint64()
}

// inputKey returns the random key of an input, or of its so manieth stand-in. It follows
// the input's number and not its tick, which the client cannot be sure of.
func inputKey(seed, number, repeats uint64) uint32 {
	stream := detmath.Stream(seed, number, repeats)
	return max(uint32(stream.Uint64()), 1)
}

// entityKey returns an entity's random key, given that of its owner's input.
func entityKey(input uint32, identity uint64) uint32 { return inputKey(uint64(input), identity, 0) }

// A secret is known only to the host. Without one, a client could try likely seeds of the world,
// such as the default, until one gave its own, and would then have every other client's.
type secret [16]byte

// newSecret returns the zero secret for a simulated network, whose runs must repeat.
func newSecret(t transport.Transport) (s secret) {
	if _, simulated := t.(interface{ Simulated() }); !simulated {
		_, _ = cryptorand.Read(s[:]) // it never fails
	}
	return s
}

// connectionSeed returns a client's own seed. ChaCha8 is one-way, so it does not lead back to the secret.
func (s secret) connectionSeed(worldSeed, connection uint64) uint64 {
	var key [32]byte
	copy(key[16:], s[:])
	binary.LittleEndian.PutUint64(key[:], worldSeed)
	binary.LittleEndian.PutUint64(key[8:], connection)
	return rand.NewChaCha8(key).Uint64()
}

// A property is an entity that a client owns, and so may predict.
type property struct {
	entity ecs.Entity
	birth  uint64
	owner  *remote
	cause  cause
	// identity is its cause's, or else its ID.
	identity uint64
}

// properties is empty in a world that predicts nothing.
type properties struct {
	// bySlot is indexed by handle, and slots lists its elements that have an owner.
	bySlot []property
	slots  []uint32
	keys   []ecs.EntityKey
}

// propertyOf returns nil unless e is on record as r's.
func (h *host) propertyOf(r *remote, e ecs.Entity) *property {
	if int(e.Index()) >= len(h.properties.bySlot) {
		return nil
	}
	p := &h.properties.bySlot[e.Index()]
	if birth, _ := delta.Origin(h.world, e); p.entity != e || p.birth != birth || p.owner != r {
		return nil
	}
	return p
}

func (h *host) addProperty(r *remote, e ecs.Entity, c cause, identity uint64) {
	all := &h.properties
	if missing := int(e.Index()) + 1 - len(all.bySlot); missing > 0 {
		all.bySlot = append(all.bySlot, make([]property, missing)...)
	}
	p := &all.bySlot[e.Index()]
	if p.owner == nil {
		all.slots = append(all.slots, e.Index())
	}
	birth, _ := delta.Origin(h.world, e)
	*p = property{e, birth, r, c, identity}
}

// noteOwned is called when a client is first told that it owns an entity.
func (h *host) noteOwned(r *remote, g *ghost) {
	if h.codec.predicts && h.propertyOf(r, g.entity) == nil {
		h.addProperty(r, g.entity, cause{}, uint64(g.id))
	}
}

// noteSpawns gives causes to what the last tick has spawned for clients.
func (h *host) noteSpawns() {
	if !h.codec.predictsSpawns {
		return
	}
	for _, s := range delta.OwnedSpawns(h.world) {
		for _, r := range h.remotes {
			if r.Seat == ecs.Seat(s.Seat) && r.inputs.next > 0 {
				c := cause{r.inputs.next, s.Ordinal}
				h.addProperty(r, s.Entity, c, c.identity(ecs.TemplateID(s.Template)))
				r.spawns.Push(s.Entity)
			}
		}
	}
}

// causeOf returns that of a ghost, or none unless it was spawned for this connection.
func (h *host) causeOf(r *remote, g *ghost) cause {
	if p := h.propertyOf(r, g.entity); p != nil {
		return p.cause
	}
	return cause{}
}

// settledInputs returns how many of a client's inputs have spawned nothing that it has yet to hear of. It follows updateView.
func (h *host) settledInputs(r *remote) uint64 {
	for ; r.spawns.Len() > 0; r.spawns.Take(1) {
		e := *r.spawns.Front()
		p, g := h.propertyOf(r, e), r.ghost(h.registry.lastKnown(e))
		if p == nil || p.cause.inputs+maxInputs < r.inputs.next { // a client that never acknowledges must not have the queue grow
			continue
		}
		if g != nil && !g.leaving && g.baseStamp == 0 {
			return max(p.cause.inputs, 1) - 1
		}
	}
	return r.inputs.next
}

// composeEntityKeys gives the frame the keys of all that clients own, and forgets what they no longer do.
func (h *host) composeEntityKeys() {
	all := &h.properties
	all.keys = all.keys[:0]
	kept := all.slots[:0]
	for _, slot := range all.slots {
		p := &all.bySlot[slot]
		if p.owner.disconnected || h.propertyOf(p.owner, p.entity) == nil || !delta.Owns(h.world, p.owner.Seat, p.entity) {
			*p = property{}
			continue
		}
		kept = append(kept, slot)
		if key := h.frame.RandomKey(p.owner.Seat); key != 0 {
			all.keys = append(all.keys, ecs.EntityKey{Entity: p.entity, Key: entityKey(key, p.identity)})
		}
	}
	all.slots = kept
	h.frame.SetEntityKeys(all.keys)
}
