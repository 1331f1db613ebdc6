package store

import (
	"encoding/binary"
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An Origin is the template that an entity was spawned from, as its place in a [Catalog] from 1,
// or 0 if that is unknown. Saves hold it, so that the entity can gain what its template gains.
// No system can see it, so it is no part of a checksum.
type Origin uint16

// severalOrigins stands for a table whose rows differ.
const severalOrigins Origin = math.MaxUint16

// TemplateOf returns the ID of the template that e was spawned from, or 0 if e is dead or that is unknown.
func (w *World) TemplateOf(e Entity) uint32 {
	if !w.Alive(e) || w.slots[e.index].origin() == 0 {
		return 0
	}
	return desc.ID(w.catalog.Templates[w.slots[e.index].origin()-1].Name)
}

// An originBound is the origins that a table's rows may have: none yet, one, or several.
type originBound struct {
	origin Origin
	used   bool
}

func only(origin Origin) originBound { return originBound{origin, true} }

func (b originBound) mixed() bool { return b.origin == severalOrigins }

func (b originBound) with(other originBound) originBound {
	switch {
	case !b.used:
		return other
	case !other.used || b == other:
		return b
	default:
		return only(severalOrigins)
	}
}

// allowOrigins widens the bound of t, and of every table that an edge leads to from there. It is
// called when a way into t is made, so spawning and moving rows pay nothing for the bounds.
func (t *table) allowOrigins(origins originBound) {
	wider := t.origins.with(origins)
	if wider == t.origins {
		return
	}
	t.origins = wider
	for _, p := range t.plans {
		if p.from == t {
			p.to.allowOrigins(wider)
		}
	}
}

// AppendOrigins appends a snapshot's section of origins.
func (w *World) AppendOrigins(b []byte) []byte {
	for t := range w.used {
		if slots, entities := w.slots, t.entities(); t.origins.mixed() {
			b = AppendRowOrigins(b, t.len, func(row int) Origin { return slots[entities[row].index].origin() })
		} else {
			b = blit.AppendUint16(b, uint16(t.origins.origin))
		}
	}
	return b
}

// AppendRowOrigins appends the one origin of a table's rows, or else severalOrigins and each of them.
func AppendRowOrigins(b []byte, rows int, at func(row int) Origin) []byte {
	start, first, differences := len(b), at(0), Origin(0)
	b = blit.AppendUint16(b, uint16(severalOrigins))
	for row := range rows {
		origin := at(row)
		b, differences = blit.AppendUint16(b, uint16(origin)), differences|(origin^first)
	}
	if differences == 0 {
		return blit.AppendUint16(b[:start], uint16(first))
	}
	return b
}

// An originReader reads a snapshot's origins, table by table, as numbers of the world's catalog.
type originReader struct {
	r blit.Reader
	// present is false for version 1, whose origins are all unknown.
	present bool
	// count is that of the snapshot's templates. renumbered maps them to the world's, if those differ.
	count      int
	renumbered []Origin
}

func (w *World) readOrigins(s Sections) (originReader, error) {
	o := originReader{r: blit.NewReader(s.Origins), present: s.ListsTemplates(), count: len(w.catalog.Templates)}
	if !o.present || string(s.Templates) == string(w.catalog.encoded) {
		return o, nil
	}
	saved, err := w.layout.readCatalog(s.Templates)
	if err != nil {
		return o, err
	}
	o.count, o.renumbered = len(saved.Templates), []Origin{0}
	for _, t := range saved.Templates {
		o.renumbered = append(o.renumbered, w.catalog.numbers[desc.ID(t.Name)])
	}
	return o, nil
}

// tableOrigins are those of one table in a snapshot.
type tableOrigins struct {
	bound originBound
	// rows holds each row's, if they are mixed.
	rows       []byte
	renumbered []Origin
}

func (t *tableOrigins) at(row int) Origin {
	if t.rows == nil {
		return t.bound.origin
	}
	origin := Origin(binary.LittleEndian.Uint16(t.rows[2*row:]))
	if t.renumbered != nil {
		return t.renumbered[origin]
	}
	return origin
}

// next reads a table's origins. After a fault, which stays in the reader, they are unknown.
func (o *originReader) next(rows int) tableOrigins {
	if !o.present {
		return tableOrigins{bound: only(0)}
	}
	t := tableOrigins{bound: only(Origin(o.r.Uint16())), renumbered: o.renumbered}
	most := t.bound.origin
	if t.bound.mixed() {
		t.rows, most = o.r.Bytes(2*rows), 0
		for i := 0; i < len(t.rows); i += 2 {
			most = max(most, Origin(binary.LittleEndian.Uint16(t.rows[i:])))
		}
	}
	if int(most) > o.count || most == severalOrigins {
		o.r.Invalid("template number", uint64(most))
	}
	switch {
	case o.r.Err() != nil:
		return tableOrigins{bound: only(0)}
	case !t.bound.mixed() && o.renumbered != nil:
		t.bound.origin = o.renumbered[t.bound.origin]
	}
	return t
}
