package schedule

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Random numbers come from the world's seed and the tick. A client that predicts has neither the host's
// seed, nor its handles, nor the draws that other players cause. So in a predicted system, a seat or an
// entity that has a key in the frame draws from that key alone.

// streams are those of one call of a system.
type streams struct {
	own detmath.Rand
	// seat is the one whose input the call read last, or store.MaxSeats.
	seat uint8
	part uint64
	// begun has the seats whose streams the call has used.
	begun uint64
	seats *[store.MaxSeats]detmath.Rand
}

func (s *System) beginStreams(part int) {
	r := &s.streams
	r.own = detmath.Stream(s.w.Seed(), s.w.Tick(), s.task.key+uint64(part))
	r.seat, r.part, r.begun = store.MaxSeats, uint64(part), 0
}

// ReadsSeat notes whose input the call reads.
func (s *System) ReadsSeat(seat uint8) { s.streams.seat = seat }

// Random returns the stream of this call, or in a predicted system that of the seat whose input it read last.
func (s *System) Random() *detmath.Rand {
	store.Note(&s.used.Timeline)
	stream := &s.streams.own
	if s.task.predicted && s.w.SeatKey(s.streams.seat) != 0 {
		stream = s.seatStream()
	}
	if borrow.Checked {
		own := unsafe.Pointer(stream)
		return (*detmath.Rand)(s.World().Lender().Copy(borrow.UntilLoopEnds, own, own, int(unsafe.Sizeof(*stream)), true))
	}
	return stream
}

func (s *System) seatStream() *detmath.Rand {
	r := &s.streams
	if r.seats == nil {
		r.seats = new([store.MaxSeats]detmath.Rand)
	}
	if r.begun>>r.seat&1 == 0 {
		r.seats[r.seat], r.begun = detmath.Stream(uint64(s.w.SeatKey(r.seat)), r.part, s.task.key), r.begun|1<<r.seat
	}
	return &r.seats[r.seat]
}

// RandomFor returns an entity's stream in this system and tick.
func (s *System) RandomFor(e store.Entity) detmath.Rand {
	store.Note(&s.used.Timeline)
	w := s.World()
	if stream, keyed := s.task.keyedStream(e); keyed {
		return stream
	}
	stream := detmath.Stream(w.Seed(), w.Tick(), s.task.key)
	return detmath.Stream(stream.State(), 0, e.Bits())
}

func (t *task) keyedStream(e store.Entity) (stream detmath.Rand, keyed bool) {
	if !t.predicted {
		return stream, false
	}
	key := t.w.EntityKey(e)
	return detmath.Stream(uint64(key), 0, t.key), key != 0
}

// identify returns what a kernel hashes for each row of a piece: its handle, unless it has a key.
func (b *bench) identify(p *piece) unsafe.Pointer {
	handle := func(span store.Span, row int) *store.Entity {
		return (*store.Entity)(unsafe.Add(span.Column(nil, 0), uintptr(row)*unsafe.Sizeof(store.Entity{})))
	}
	keyed := b.predicted && b.w.HasEntityKeys()
	if !keyed && len(b.near) == 0 {
		return unsafe.Pointer(handle(p.span, p.lo))
	}
	ids := b.identities[:p.hi-p.lo]
	if len(b.near) == 0 {
		copy(ids, unsafe.Slice(handle(p.span, p.lo), len(ids)))
	} else {
		for i, r := range b.rows[p.lo:p.hi] {
			ids[i] = *handle(b.spans()[r.Span], int(r.Row))
		}
	}
	for i := 0; keyed && i < len(ids); i++ {
		if stream, ok := b.keyedStream(ids[i]); ok {
			// The kernel adds the tick's keys to the two halves, which this cancels.
			bits := stream.Uint64()
			ids[i] = store.EntityFromBits(uint64(uint32(bits>>32)-b.keys[1])<<32 | uint64(uint32(bits)-b.keys[0]))
		}
	}
	return unsafe.Pointer(&ids[0])
}
