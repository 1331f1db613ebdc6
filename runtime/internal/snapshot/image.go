package snapshot

import (
	"encoding/binary"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// An Image is a snapshot's state taken apart, for migrating and comparing it.
// Its lists follow the schema's, and its values are wire bytes, one whole value
// after another whatever the fragment's layout.
type Image struct {
	Tick, Seed      uint64
	TickRate, Slots int
	// Dead holds the next handles in order, and then the retired slots.
	Dead                Handles
	Tables              []TableImage
	Singletons, Buffers []Run
	Events              []QueueImage
	// Removals is by fragment, and then as Layout.Mourners.
	Removals [][]LogImage
}

// Handles are entities as wire bytes.
type Handles []byte

// Len returns their number.
func (h Handles) Len() int { return len(h) / 8 }

// At returns the i-th.
func (h Handles) At(i int) store.Entity {
	return store.EntityFromBits(binary.LittleEndian.Uint64(h[8*i:]))
}

// A Run is Len values of one type.
type Run struct {
	Len  int
	Wire []byte
}

// A TableImage holds the entities that have one set of fragments, in row order.
type TableImage struct {
	Entities Handles
	// Origins is by row. Only ReadImage fills it in.
	Origins []store.Origin
	Parts   []PartImage
}

// A PartImage holds one fragment of every row of a table.
type PartImage struct {
	Record *desc.Record
	Values []byte
	// Off has a byte a row if the fragment is a toggle.
	Off []byte
	// Shadows is as Layout.Watchers.
	Shadows []ShadowImage
}

// A ShadowImage has a byte a row that is 1 once a system has seen the fragment,
// and for a Valued watcher the values that it saw.
type ShadowImage struct{ Seen, Values []byte }

// A QueueImage holds pending events. Presentation sees those from From to To.
type QueueImage struct {
	Run
	From, To int
	// Cursors is as Layout.Readers.
	Cursors []int
}

// A LogImage holds the removals that a system has yet to hear of.
type LogImage struct {
	Entities Handles
	Values   []byte
}

// Key sorts tables as a world does, and is equal for equal sets of fragments.
func (t *TableImage) Key() string {
	indexes := make([]int, len(t.Parts))
	for i, p := range t.Parts {
		indexes[i] = p.Record.Index
	}
	slices.Sort(indexes)
	key := make([]byte, 0, 2*len(indexes))
	for _, index := range indexes {
		key = binary.BigEndian.AppendUint16(key, uint16(index))
	}
	return string(key)
}

// ImageOf returns a copy of a world's state.
func ImageOf(w *store.World) *Image {
	return readImage(w.Layout(), w.AppendState(make([]byte, 0, w.MinEncodedSize())))
}

// ReadImage checks a snapshot as w's RestoreState does, and takes it apart. The image
// shares memory with the snapshot, and w is unchanged.
func ReadImage(w *store.World, s Snapshot, budget int64) (*Image, error) {
	originOf, err := w.Validate(s.Sections, budget)
	if err != nil {
		return nil, err
	}
	m := readImage(w.Layout(), s.State)
	for i := range m.Tables {
		t := &m.Tables[i]
		t.Origins = make([]store.Origin, t.Entities.Len())
		for row := range t.Origins {
			t.Origins[row] = originOf(t.Entities.At(row))
		}
	}
	return m, nil
}

// Cut takes the first n rows off t and returns them.
func (t *TableImage) Cut(n int) TableImage {
	cut := func(b *[]byte, size int) []byte {
		head := (*b)[:min(size, len(*b))] // a column that the fragment lacks is empty
		*b = (*b)[len(head):]
		return head
	}
	values := func(b *[]byte, typ *desc.Type) []byte {
		if len(*b) == 0 {
			return *b
		}
		r := blit.NewReader(*b)
		return cut(b, len(take(&r, typ, n)))
	}
	head := TableImage{Entities: t.Entities[:8*n], Origins: t.Origins[:n], Parts: make([]PartImage, len(t.Parts))}
	t.Entities, t.Origins = t.Entities[8*n:], t.Origins[n:]
	for i := range t.Parts {
		p := &t.Parts[i]
		head.Parts[i] = PartImage{Record: p.Record, Values: values(&p.Values, p.Record.Type), Off: cut(&p.Off, n)}
		for k := range p.Shadows {
			s := &p.Shadows[k]
			head.Parts[i].Shadows = append(head.Parts[i].Shadows, ShadowImage{cut(&s.Seen, n), values(&s.Values, p.Record.Type)})
		}
	}
	return head
}

// Snapshot returns the image as w's RestoreState reads it. Its tables must be in key order,
// and its origins numbered as in w's catalog.
func (m *Image) Snapshot(w *store.World) Snapshot {
	s := Snapshot{w.Layout().Schema().Encoded, store.Sections{Templates: w.Catalog().Encoded(), State: m.appendState(nil)}}
	for _, t := range m.Tables {
		s.Origins = store.AppendRowOrigins(s.Origins, len(t.Origins), func(row int) store.Origin { return t.Origins[row] })
	}
	return s
}
