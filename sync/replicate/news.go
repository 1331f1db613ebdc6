package replicate

import (
	"encoding/binary"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// news are the singletons of this update and the events since the last, quantized once for all clients.
type news struct {
	singletons, happenings []item
	words                  state
	view                   state
}

// An item is one singleton or event, and whom it concerns.
type item struct {
	state state
	// subject is the kind of that field, or 0.
	subject desc.Kind
	entity  ecs.Entity
	seat    ecs.Seat
	at      detmath.Vec3
}

func (n *news) clearNews() {
	n.singletons, n.happenings, n.words = n.singletons[:0], n.happenings[:0], n.words[:0]
}

func (h *host) gatherEvents() { h.news.happenings = h.gather(h.news.happenings, desc.ClassEvent) }
func (h *host) gatherSingletons() {
	h.news.singletons = h.gather(h.news.singletons, desc.ClassSingleton)
}

func (h *host) gather(items []item, class desc.Class) []item {
	c, d := h.codec, h.world.Dynamic()
	for i := range c.pieces {
		p := &c.pieces[i]
		if p.Class != class || i > 0 && c.pieces[i-1].Record == p.Record {
			continue
		}
		for k := range d.Len(p.Record.Name) {
			c.wire = d.AppendValue(c.wire[:0], p.Record.Name, k)
			start := len(h.news.words)
			for j := i; j < len(c.pieces) && c.pieces[j].Record == p.Record; j++ {
				h.news.words = h.session.quantize(h.news.words, &c.pieces[j], true)
			}
			items = append(items, newItem(h.news.words[start:], p.Piece, c.wire))
		}
	}
	return items
}

func newItem(s state, p *desc.Piece, wire []byte) item {
	it := item{state: s}
	if p.Mark.Subject == "" {
		return it
	}
	value := fieldOf(p.Record, p.Mark.Subject, wire)
	switch it.subject = p.Record.Field(p.Mark.Subject).Type.Kind; it.subject {
	case desc.KindEntity:
		it.entity = ecs.EntityFromBits(binary.LittleEndian.Uint64(value))
	case desc.KindUint:
		it.seat = ecs.Seat(value[0])
	default:
		r := blit.NewReader(value)
		if it.at.X, it.at.Y = r.Float32(), r.Float32(); r.Len() > 0 {
			it.at.Z = r.Float32()
		}
	}
	return it
}

// witnessed returns the ghost of an entity that the client sees, or saw until it died in this update.
func (h *host) witnessed(r *remote, e ecs.Entity) *ghost {
	if g := r.ghost(h.registry.lastKnown(e)); g != nil && (!g.leaving || g.since == h.stamp && !h.world.Alive(e)) {
		return g
	}
	return nil
}

// audience reports whether a client may have an item at all, and its owner's pieces.
func (h *host) audience(r *remote, it *item) (sees, owns bool) {
	switch it.subject {
	case desc.KindEntity:
		g := h.witnessed(r, it.entity)
		return g != nil, g != nil && g.owned
	case desc.KindUint:
		return true, it.seat == r.Seat && r.Seat != ecs.Host
	case desc.KindStruct:
		rule := h.config.VisiblePlace
		return h.interest.inRange(it.at) && (rule == nil || rule(r.Seat, it.at)), false
	default:
		return true, false
	}
}

func (h *host) singletonsFor(r *remote) state {
	start := len(h.sender.views)
	for i := range h.news.singletons {
		if sees, owns := h.audience(r, &h.news.singletons[i]); sees {
			h.sender.views = h.codec.appendView(h.sender.views, h.news.singletons[i].state, owns, h.interest.seenID)
		}
	}
	return h.sender.views[start:]
}

// sendEvents returns the bytes that it sent.
func (h *host) sendEvents(r *remote) (bytes int) {
	s, count := &h.codec.stream, uint64(0)
	id := func(handle uint64) uint64 {
		// The client holds events back for an entity that they name, so one that died unsent is none.
		if g := h.witnessed(r, ecs.EntityFromBits(handle)); g != nil && !g.dropped {
			return uint64(g.id)
		}
		return 0
	}
	s.Write()
	for i := range h.news.happenings {
		if sees, owns := h.audience(r, &h.news.happenings[i]); sees {
			if h.news.view = h.codec.appendView(h.news.view[:0], h.news.happenings[i].state, owns, id); len(h.news.view) > 0 {
				h.codec.write(nil, nil, h.news.view)
				count++
			}
		}
		if count > 0 && (s.Len() > maxBits || i == len(h.news.happenings)-1) {
			h.tell(r, append(peer.Numbers(h.session.buffer, kindEvents, h.stamp, r.inputs.next, count), s.Bytes()...))
			if h.codec.predictsEvents {
				r.eventMessages++
			}
			bytes, count = bytes+len(h.session.buffer), 0
			s.Write()
		}
	}
	return bytes
}
