package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// ignoring is what a Scan was told to ignore. fragment is nil for nothing.
type ignoring struct {
	fragment *desc.Record
	fields   []desc.Member
	applies  func(Entity) bool
}

// Ignore keeps an entity that has a fragment from counting as written, if applies says so and its marked
// fragments are unchanged but for some fields. Those are not packed. It comes before the first Changes.
func (s *Scan) Ignore(fragment *desc.Record, fields []desc.Member, applies func(Entity) bool) {
	s.ignoring = ignoring{fragment, fields, applies}
}

// watchRest returns what compares a table's handles and the marked columns that are not ignored, or nil if none is.
func (s *Scan) watchRest(t *table, marked []int) *scanned {
	if s.ignoring.fragment == nil || t.first(&s.w.fragments[s.ignoring.fragment.Index]) < 0 {
		return nil
	}
	columns := append([]int{0}, marked...)
	for _, m := range s.ignoring.fields {
		f := s.w.Fragment(m.Fragment)
		field, offset := f.record.At(m.Path)
		for i, in := range f.cells {
			if first := t.first(f); first >= 0 && offset <= in.offset && in.offset < offset+field.Size {
				columns = slices.DeleteFunc(columns, func(column int) bool { return column == first+i })
			}
		}
	}
	return &scanned{columns: columns, copies: make([][]byte, len(columns))}
}

// eachNotIgnored is eachWritten for a table that has ignored fields.
func (c *scanned) eachNotIgnored(t *table, applies func(Entity) bool, found func(Entity)) {
	c.rest.rows = c.rows
	c.rest.growCopies(t)
	written := c.written(t, c.marked)
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		for ; lo < hi; lo += track.Block {
			n := min(track.Block, hi-lo)
			changed := c.rest.compareBlock(t, lo, n)
			for row, e := range t.entities()[lo : lo+n] {
				if changed>>row&1 != 0 || !applies(e) {
					found(e)
				}
			}
		}
	}
}
