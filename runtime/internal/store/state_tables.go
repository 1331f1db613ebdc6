package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// tablesKind is the rows of all tables.
type tablesKind struct{}

// used yields the tables that have rows, in key order.
func (w *World) used(yield func(*table) bool) {
	for _, t := range w.awake {
		if t.len > 0 && !yield(t) {
			return
		}
	}
}

func (w *World) countUsed() (n int) {
	for range w.used {
		n++
	}
	return n
}

// changed returns the blocks of a column that were written after an epoch, on top of some rows.
// The set is valid until the next call.
func (t *table) changed(column int, rows *track.Set, after uint64) *track.Set {
	stamps := &t.tracks[column].stamps
	if !stamps.After(after) {
		return rows
	}
	set := &t.w.columnSet
	set.CopyFrom(rows)
	set.AddWritten(stamps, after)
	return set
}

// rowsAfter returns the blocks in which whole rows were written after an epoch. The set is valid until the next call.
func (t *table) rowsAfter(epoch uint64) *track.Set {
	return writtenAfter(&t.w.rowSet, t.len, t.cap, &t.rowStamps, epoch)
}

// makeTables makes those of src that w lacks. A world never loses one, so it need not look while src has gained none.
func (w *World) makeTables(src *World) {
	if has := (tablesOf{src.id, len(src.tables)}); w.hasTables != has && w != src {
		w.hasTables = has
		for _, t := range src.tables[1:] {
			w.table(t.key)
		}
	}
}

// receive returns w's table of a key, after giving it the id, the length and the room that it has
// in a source. It keeps the rows that fit, and returns how many it had.
func (w *World) receive(key []byte, id tableID, n, room int) (t *table, had int) {
	if t = w.tables[id]; string(t.key) != string(key) {
		t = w.byKey[tableKey(key)]
		w.renumber(t, id)
	}
	if t.wake(); n > t.cap {
		t.reserve(room) // so that a copy grows only when its source did
	}
	had, t.len, t.received = t.len, n, w.epoch
	return t, had
}

// emptyOthers empties the tables that were not received in this epoch.
func (w *World) emptyOthers() {
	empty := 0
	for _, t := range w.awake {
		if t.received != w.epoch {
			t.len, empty = 0, empty+1
		}
	}
	w.restIfCrowded(empty, len(w.awake))
}

func (tablesKind) reset(w *World) {
	for _, t := range w.tables {
		t.len = 0
	}
	w.restIfCrowded(len(w.awake), len(w.awake))
}

func (tablesKind) copy(w, src *World, since equalAt) {
	w.makeTables(src)
	for from := range src.used {
		w.key = append(w.key[:0], from.key...)
		t, had := w.receive(w.key, from.id, from.len, from.cap)
		t.allowOrigins(from.origins)
		rows := &w.rowSet
		toCopy(rows, had, t.len, t.cap, &t.rowStamps, &from.rowStamps, since)
		t.rowStamps.SetEach(rows, w.epoch)
		for i, c := range t.columns {
			set, mine, theirs := rows, &t.tracks[i].stamps, &from.tracks[i].stamps
			if mine.After(since.mine) || theirs.After(since.theirs) {
				set = &w.columnSet
				set.CopyFrom(rows)
				set.AddWritten(mine, since.mine)
				set.AddWritten(theirs, since.theirs)
				mine.SetEach(set, w.epoch)
			}
			c.copyBlocks(from.columns[i], set, t.large())
		}
	}
	w.emptyOthers()
}

// These say on a tape whether a column has more blocks than those of whole rows.
const (
	onlyRows = iota
	moreBlocks
)

func (tablesKind) save(w *World, tape *track.Tape, after uint64) {
	tape.WriteInt(w.countUsed())
	for t := range w.used {
		for _, n := range [...]int{len(t.key), int(t.id), t.len, t.cap, int(t.origins.origin)} {
			tape.WriteInt(n)
		}
		w.key = append(w.key[:0], t.key...)
		tape.Write(w.key)
		rows := t.rowsAfter(after)
		tape.WriteSet(rows)
		for i, c := range t.columns {
			set := t.changed(i, rows, after)
			if set == rows {
				tape.WriteInt(onlyRows)
			} else {
				tape.WriteInt(moreBlocks)
				tape.WriteSet(set)
			}
			c.saveBlocks(tape, set, t.large())
		}
	}
}

func (tablesKind) load(w *World, r *track.Reader, saver *World) {
	w.makeTables(saver)
	for range r.Int() {
		keyLen, id, n, room, origin := r.Int(), tableID(r.Int()), r.Int(), r.Int(), Origin(r.Int())
		w.key = slices.Grow(w.key[:0], keyLen)[:keyLen]
		r.Read(w.key)
		t, _ := w.receive(w.key, id, n, room)
		t.allowOrigins(only(origin))
		rows := readSet(&w.rowSet, r, n, t.cap)
		t.rowStamps.SetEach(rows, w.epoch)
		for i, c := range t.columns {
			set := rows
			if r.Int() == moreBlocks {
				set = readSet(&w.columnSet, r, n, t.cap)
				t.tracks[i].stamps.SetEach(set, w.epoch)
			}
			c.loadBlocks(r, set)
		}
	}
	w.emptyOthers()
}

func (tablesKind) encode(w *World, e *encoder) {
	e.count(w.countUsed())
	for t := range w.used {
		e.count(len(t.fragments))
		e.b = append(e.b, t.key...)
		e.count(t.len)
		if e.digest {
			t.digest(e)
			continue
		}
		for i, c := range t.columns {
			e.values(t.codecs[i], c.base, t.len)
		}
	}
}

func (t *table) digest(e *encoder) {
	rows := t.rowsAfter(t.hashed)
	for i, c := range t.columns {
		e.pieces(&t.tracks[i].digest, t.changed(i, rows, t.hashed), t.codecs[i], c, t.cap)
	}
	t.hashed = t.w.synced
}

func (tablesKind) decode(w *World, r *blit.Reader) {
	for _, t := range w.awake {
		t.len = 0
	}
	for i := range r.Uint32() {
		key := r.Bytes(2 * r.Count(2))
		t := w.byKey[tableKey(key)]
		if t == nil {
			t = w.table(tableKey(key))
		}
		t.extend(int(r.Uint32()))
		for k, c := range t.columns {
			t.codecs[k].decode(r, c.base, t.len)
		}
		t.allowOrigins(w.restored[i])
	}
}

func (tablesKind) measure(w *World, m *Memory) {
	for _, t := range w.tables {
		m.Tables.add(t.len, t.cap, t.width)
	}
}
