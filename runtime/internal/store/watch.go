package store

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A viewWatch is what a view needs for changed and added terms. A block is looked at again only
// once it was written: after the system has run, each of its rows equals its shadow or is hidden.
type viewWatch struct {
	// unchanged has a byte for each row, which is 0 if the row passes. hidden marks those that toggles ruled out.
	unchanged, hidden []byte
	// columns are all that those bytes depend on.
	columns []int
	// watched is the epoch that the bytes are of, and before is the one before that.
	watched, before uint64
}

// suspects returns the blocks in which anything that the view watches was written after an epoch.
func (v *view) suspects(after uint64) *track.Set {
	t := v.table
	t.collect()
	set := t.rowsAfter(after)
	for _, column := range v.columns {
		set.AddWritten(&t.tracks[column].stamps, after)
	}
	return set
}

// watch decides, before the query's system runs, which rows changed or are new. It narrows the
// spans to the blocks that have any, unless the system's parts are cut from them.
func (q *Query) watch() {
	q.rebuild()
	narrow := !q.system.Parallel || q.desc != q.system.Query
	if narrow {
		q.spans = q.spans[:0]
	}
	for _, v := range q.awake {
		set := v.suspects(v.watched)
		v.before, v.watched = v.watched, q.w.endEpoch()
		for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
			for ; lo < hi; lo += track.Block {
				if end := min(lo+track.Block, hi); q.watchBlock(v, lo, end) && narrow {
					q.addSpan(v, lo, end)
				}
			}
		}
	}
}

func (q *Query) addSpan(v *view, lo, hi int) {
	if last := len(q.spans) - 1; last >= 0 && q.spans[last].view == v && q.spans[last].Hi == lo {
		q.spans[last].Hi = hi
		return
	}
	q.spans = append(q.spans, Span{unsafe.Pointer(&v.bases[0]), lo, hi, v})
}

// reserveSpans makes room for the most spans that the query can have.
func (q *Query) reserveSpans(more int) {
	q.mostSpans += more
	q.spans = slices.Grow(q.spans, q.mostSpans-len(q.spans))
}

// watchBlock reports whether any of rows [lo, hi) passes.
func (q *Query) watchBlock(v *view, lo, hi int) bool {
	t, unchanged := v.table, v.unchanged[lo:hi]
	for row := range unchanged {
		unchanged[row] = 1
	}
	for i, f := range q.watched {
		columns, seen := t.columns[t.first(f):], f.watcher(q.system).seen
		for row, b := range columns[seen].rows(lo, hi-lo) {
			unchanged[row] &= b
		}
		if i < len(q.desc.Changed) {
			for k := range f.cells {
				compare(unchanged, lo, f.columns[k], columns[k], columns[seen+1+k])
			}
		}
	}
	if len(q.on)+len(q.off) > 0 {
		for row := lo; row < hi; row++ {
			if v.hidden[row] = 0; !v.toggles.passes(row) {
				v.hidden[row], v.unchanged[row] = 1, 1
			}
		}
	}
	return bytes.IndexByte(unchanged, 0) >= 0
}

// compare clears the byte of each row from lo on that differs between a column and its shadow.
func compare(unchanged []byte, lo int, c *codec, now, shadow column) {
	if now.equal(shadow, lo, len(unchanged)) {
		return
	}
	for i := range unchanged {
		if !sameValue(c, now.at(lo+i), shadow.at(lo+i)) {
			unchanged[i] = 0
		}
	}
}

func sameValue(c *codec, a, b unsafe.Pointer) bool {
	if c.flat && c.size == 4 {
		return *(*[4]byte)(a) == *(*[4]byte)(b)
	}
	return c.equal(a, b, 1)
}

// remember refreshes the shadows after the system has run. Rows that a toggle
// hid keep theirs, so a change made while hidden is reported later.
func (q *Query) remember() {
	for _, v := range q.awake {
		set := v.suspects(v.before)
		for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
			for lo < hi {
				end := min(lo|(track.Block-1)+1, hi)
				if hidden := bytes.IndexByte(v.hidden[lo:end], 1); hidden >= 0 {
					q.rememberRows(v.table, lo, hidden)
					lo += hidden + 1
				} else {
					q.rememberRows(v.table, lo, end-lo)
					lo = end
				}
			}
		}
	}
}

// rememberRows takes rows of one block. It stamps only what it changes, so that a block comes to rest.
func (q *Query) rememberRows(t *table, lo, n int) {
	if n == 0 {
		return
	}
	for _, f := range q.watched {
		first, watcher := t.first(f), f.watcher(q.system)
		at := first + watcher.seen
		if seen := t.columns[at].rows(lo, n); bytes.IndexByte(seen, 0) >= 0 {
			seen[0] = 1
			memory.Repeat(seen, 1)
			t.tracks[at].stamps.SetValue(lo, q.w.epoch)
		}
		for k := 0; watcher.valued && k < len(f.cells); k++ {
			if now, shadow := t.columns[first+k], t.columns[at+1+k]; !now.equal(shadow, lo, n) {
				copy(shadow.rows(lo, n), now.rows(lo, n))
				t.tracks[at+1+k].stamps.SetValue(lo, q.w.epoch)
			}
		}
	}
}

// watchedColumns returns the columns of t that decide which of its rows pass, or what their shadows become.
func (q *Query) watchedColumns(t *table) (columns []int) {
	for _, f := range q.watched {
		first, watcher := t.first(f), f.watcher(q.system)
		columns = append(columns, first+watcher.seen)
		for k := 0; watcher.valued && k < len(f.cells); k++ {
			columns = append(columns, first+k, first+watcher.seen+1+k)
		}
	}
	for _, f := range slices.Concat(q.on, q.off) {
		if first := t.first(f); first >= 0 {
			columns = append(columns, first+len(f.cells))
		}
	}
	return columns
}
