package store

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// The kinds of state in this file count as always written: they are small, or change on every tick.

// clockKind is the tick, the seed and the tick rate.
type clockKind struct{}

func (clockKind) reset(w *World) { w.tick, w.seed, w.tickRate = 0, w.config.Seed, w.config.TickRate }

func (clockKind) copy(w, src *World, _ equalAt) {
	w.tick, w.seed, w.tickRate = src.tick, src.seed, src.tickRate
}

func (clockKind) save(w *World, tape *track.Tape, _ uint64) {
	tape.WriteUint(w.tick)
	tape.WriteUint(w.seed)
	tape.WriteInt(w.tickRate)
}

func (clockKind) load(w *World, r *track.Reader, _ *World) {
	w.tick, w.seed, w.tickRate = r.Uint(), r.Uint(), r.Int()
}

func (clockKind) encode(w *World, e *encoder) {
	e.b = blit.AppendUint64(blit.AppendUint64(e.b, w.tick), w.seed)
	e.count(w.tickRate)
}

func (clockKind) decode(w *World, r *blit.Reader) {
	w.tick, w.seed, w.tickRate = r.Uint64(), r.Uint64(), int(r.Uint32())
}

func (clockKind) measure(*World, *Memory) {}

// singletonsKind cannot be tracked, since a game may keep a pointer to one for good.
type singletonsKind struct{}

func (singletonsKind) reset(w *World) {
	for i := range w.singletons {
		w.singletons[i].copyFrom(&w.layout.singletons[i])
	}
}

func (singletonsKind) copy(w, src *World, _ equalAt) {
	for i := range w.singletons {
		w.singletons[i].copyFrom(&src.singletons[i])
	}
}

func (singletonsKind) save(w *World, tape *track.Tape, _ uint64) {
	for i := range w.singletons {
		tape.Write(w.singletons[i].bytes())
	}
}

func (singletonsKind) load(w *World, r *track.Reader, _ *World) {
	for i := range w.singletons {
		r.Read(w.singletons[i].bytes())
	}
}

func (singletonsKind) encode(w *World, e *encoder) {
	for i, r := range w.layout.schema.Singletons {
		if !e.digest || !r.Unchecked {
			e.values(w.singletons[i].codec, w.singletons[i].data, 1)
		}
	}
}

func (singletonsKind) decode(w *World, r *blit.Reader) {
	for i := range w.singletons {
		w.singletons[i].decode(r, 1)
	}
}

func (singletonsKind) measure(w *World, m *Memory) {
	for i := range w.singletons {
		m.Values.addArray(&w.singletons[i])
	}
}

// eventsKind is the queues of events, and how far each was read.
type eventsKind struct{}

func (eventsKind) reset(w *World) {
	for i := range w.events {
		w.events[i].reset()
	}
}

func (eventsKind) copy(w, src *World, _ equalAt) {
	for i := range w.events {
		q, from := &w.events[i], &src.events[i]
		q.items.copyFrom(&from.items)
		q.from, q.to = from.from, from.to
		copy(q.cursors, from.cursors)
	}
}

// places yields the numbers that a queue holds beside its events.
func (q *Events) places(yield func(*int) bool) {
	if !yield(&q.from) || !yield(&q.to) {
		return
	}
	for i := range q.cursors {
		if !yield(&q.cursors[i]) {
			return
		}
	}
}

func (eventsKind) save(w *World, tape *track.Tape, _ uint64) {
	for i := range w.events {
		w.events[i].items.save(tape)
		for n := range w.events[i].places {
			tape.WriteInt(*n)
		}
	}
}

func (eventsKind) load(w *World, r *track.Reader, _ *World) {
	for i := range w.events {
		w.events[i].items.load(r)
		for n := range w.events[i].places {
			*n = r.Int()
		}
	}
}

func (eventsKind) encode(w *World, e *encoder) {
	for i := range w.events {
		e.array(&w.events[i].items)
		for n := range w.events[i].places {
			e.count(*n)
		}
	}
}

func (eventsKind) decode(w *World, r *blit.Reader) {
	for i := range w.events {
		w.events[i].items.decode(r, int(r.Uint32()))
		for n := range w.events[i].places {
			*n = int(r.Uint32())
		}
	}
}

func (eventsKind) measure(w *World, m *Memory) {
	for i := range w.events {
		m.Queues.addArray(&w.events[i].items)
	}
}

// removalsKind is the logs of removals that systems have yet to hear of.
type removalsKind struct{}

func (removalsKind) reset(w *World) {
	for _, log := range w.logs {
		log.reset()
	}
}

func (removalsKind) copy(w, src *World, _ equalAt) {
	for i, log := range w.logs {
		log.entities.copyFrom(&src.logs[i].entities)
		log.values.copyFrom(&src.logs[i].values)
	}
}

func (removalsKind) save(w *World, tape *track.Tape, _ uint64) {
	for _, log := range w.logs {
		log.entities.save(tape)
		log.values.save(tape)
	}
}

func (removalsKind) load(w *World, r *track.Reader, _ *World) {
	for _, log := range w.logs {
		log.entities.load(r)
		log.values.load(r)
	}
}

func (removalsKind) encode(w *World, e *encoder) {
	for _, log := range w.logs {
		e.array(&log.entities)
		e.values(log.values.codec, log.values.data, log.values.len)
	}
}

func (removalsKind) decode(w *World, r *blit.Reader) {
	for _, log := range w.logs {
		log.entities.decode(r, int(r.Uint32()))
		log.values.decode(r, log.entities.len)
	}
}

func (removalsKind) measure(w *World, m *Memory) {
	for _, log := range w.logs {
		m.Queues.addArray(&log.entities)
		m.Queues.addArray(&log.values)
	}
}

// setLen leaves the values unspecified. It takes the room that a source has, so that a copy grows only when its source did.
func (a *Array) setLen(n, room int) {
	a.len = 0
	a.resize(room)
	a.len = n
}

func (a *Array) copyFrom(src *Array) {
	a.setLen(src.len, src.cap)
	copy(a.bytes(), src.bytes())
}

func (a *Array) save(tape *track.Tape) {
	tape.WriteInt(a.len)
	tape.WriteInt(a.cap)
	tape.Write(a.bytes())
}

func (a *Array) load(r *track.Reader) {
	a.setLen(r.Int(), r.Int())
	r.Read(a.bytes())
}

func (a *Array) decode(r *blit.Reader, n int) {
	a.setLen(n, n)
	a.codec.decode(r, a.data, n)
}
