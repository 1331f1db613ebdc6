package effects

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A ledger follows the events of one type.
type ledger struct {
	record *desc.Record
	// identifies has a flag for each field, or is nil if all of them identify.
	identifies []bool
	lastID     *uint64

	// open holds the events of the present timeline that are not confirmed, by tick.
	open []event
	// doubted holds predictions that were rolled back, by identity and then by tick.
	doubted []doubt
	news    []notice
	// data holds the bytes of all three, and garbage until the next clear.
	data, spare []byte
}

// An event has its value at data[start:end], and its identity at data[key:keyEnd].
type event struct {
	// id is 0 until presentation is told.
	tick, id                uint64
	start, end, key, keyEnd int
}

type doubt struct {
	event
	// passed, in the first of a run of equal identities, counts those of the run that
	// were found or are too old to be. So many equal events cost no quadratic search.
	passed int
	found  bool
}

type notice struct {
	event
	status Status
	first  bool
}

func newLedger(r *desc.Record, lastID *uint64) ledger {
	l := ledger{record: r, lastID: lastID}
	if len(r.Identity) > 0 {
		for _, f := range r.Fields {
			l.identifies = append(l.identifies, slices.Contains(r.Identity, f.Name))
		}
	}
	return l
}

func (l *ledger) wire(e event) []byte     { return l.data[e.start:e.end] }
func (l *ledger) identity(e event) []byte { return l.data[e.key:e.keyEnd] }

func (l *ledger) simulated(w ecs.Dynamic, tick, drift uint64) {
	for i := range w.Len(l.record.Name) {
		e := event{tick: tick, start: len(l.data), key: len(l.data)}
		l.data = w.AppendValue(l.data, l.record.Name, i)
		if e.end = len(l.data); l.identifies != nil {
			e.key = e.end
			l.appendIdentity(l.wire(e))
		}
		e.keyEnd = len(l.data)
		e.id = l.find(e, drift)
		l.open = append(l.open, e)
	}
}

func (l *ledger) appendIdentity(wire []byte) {
	r := blit.NewReader(wire)
	for i, f := range l.record.Fields {
		if value := f.Type.Next(&r); l.identifies[i] {
			l.data = append(l.data, value...)
		}
	}
}

// find returns the ID of the oldest prediction in doubt that e can be, or 0. Taking the
// oldest pairs as many as possible, since ticks only rise until the next rollback.
func (l *ledger) find(e event, drift uint64) uint64 {
	key := l.identity(e)
	first, ok := slices.BinarySearchFunc(l.doubted, key, func(d doubt, key []byte) int { return bytes.Compare(l.identity(d.event), key) })
	if !ok {
		return 0
	}
	for run := l.doubted[first:]; run[0].passed < len(run); {
		d := &run[run[0].passed]
		if d.tick > e.tick+drift || !bytes.Equal(l.identity(d.event), key) {
			break
		}
		if run[0].passed++; d.tick+drift >= e.tick {
			d.found = true
			return d.id
		}
	}
	return 0
}

// openBefore returns how many open events precede tick.
func (l *ledger) openBefore(tick uint64) int {
	n, _ := slices.BinarySearchFunc(l.open, tick, func(e event, tick uint64) int { return cmp.Compare(e.tick, tick) })
	return n
}

func (l *ledger) doubt(from uint64) {
	l.cancel(func(uint64) bool { return false })
	n := l.openBefore(from)
	for _, e := range l.open[n:] {
		if e.id != 0 {
			l.doubted = append(l.doubted, doubt{event: e})
		}
	}
	l.open = l.open[:n]
	slices.SortFunc(l.doubted, func(a, b doubt) int {
		return cmp.Or(bytes.Compare(l.identity(a.event), l.identity(b.event)), cmp.Compare(a.tick, b.tick), cmp.Compare(a.id, b.id))
	})
}

// cancel drops the doubts that were found, and cancels those whose tick has expired.
func (l *ledger) cancel(expired func(tick uint64) bool) {
	kept := l.doubted[:0]
	for _, d := range l.doubted {
		switch {
		case d.found:
		case expired(d.tick):
			l.tell(&d.event, Cancelled)
		default:
			kept = append(kept, doubt{event: d.event})
		}
	}
	l.doubted = kept
}

func (l *ledger) confirm(tick uint64) {
	n := l.openBefore(tick + 1)
	for i := range n {
		l.tell(&l.open[i], Confirmed)
	}
	l.open = slices.Delete(l.open, 0, n)
}

func (l *ledger) predict() {
	for i := range l.open {
		if l.open[i].id == 0 {
			l.tell(&l.open[i], Predicted)
		}
	}
}

func (l *ledger) tell(e *event, status Status) {
	first := e.id == 0
	if first {
		*l.lastID++
		e.id = *l.lastID
	}
	l.news = append(l.news, notice{*e, status, first})
}

// roomy gives s a capacity well beyond n once n comes near it. Append alone grows a large
// slice by a quarter, and would allocate at each small record of events in a tick.
func roomy[T any](s []T, n int) []T {
	if n > cap(s)/4*3 {
		return slices.Grow(s, 3*n-len(s))
	}
	return s
}

func (l *ledger) clear() {
	old, spare := l.data, l.spare
	l.open = roomy(l.open, len(l.open)+len(l.news))
	l.news, l.spare = roomy(l.news[:0], len(l.news)), roomy(old[:0], len(old))
	l.data = roomy(spare[:0], len(old))
	keep := func(e *event) {
		shift := len(l.data) - e.start
		l.data = append(l.data, old[e.start:e.keyEnd]...)
		e.start, e.end, e.key, e.keyEnd = e.start+shift, e.end+shift, e.key+shift, e.keyEnd+shift
	}
	for i := range l.open {
		keep(&l.open[i])
	}
	for i := range l.doubted {
		keep(&l.doubted[i].event)
	}
}
