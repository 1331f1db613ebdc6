package schedule

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// lookUp fills a desc.NeedFound for the n rows on the bench. In a loop of their own the rows' loads overlap,
// whereas in the kernel all that follows a look-up would wait for its three in turn.
func (b *bench) lookUp(i int, need desc.Need, n int) {
	places, values := b.places[:n], b.columns[len(b.sizes)+i]
	if key := (lookUpKey{b.fragments[i], need.Handle}); b.located != key {
		b.located = key
		b.found[0] = 1
		memory.Repeat(b.found[:n], 1)
		key.fragment.Locate(unsafe.Slice((*store.Entity)(b.columns[key.handle]), n), places, unsafe.Slice((*bool)(unsafe.Pointer(&b.found)), n))
	}
	switch size := b.foundSize(need); {
	case need.Column < 0:
		copy(unsafe.Slice((*byte)(values), n), b.found[:n])
	case size == 1:
		copyFound[uint8](values, b.tables[i], places)
	case size == 2:
		copyFound[uint16](values, b.tables[i], places)
	case size == 4:
		copyFound[uint32](values, b.tables[i], places)
	default:
		copyFound[[8]byte](values, b.tables[i], places)
	}
}

// A lookUpKey is a fragment, and the place among the query's addresses of the handles that look it up.
type lookUpKey struct {
	fragment *store.Fragment
	handle   int
}

func (r *reach) foundSize(need desc.Need) int {
	if need.Column < 0 {
		return 1
	}
	return r.w.Layout().Schema().Fragment(need.Name).Columns[need.Column].Type.Size
}

// notFound stands for the column of table 0, in which are all entities that lack the fragment.
var notFound uint64

//go:noinline
func copyFound[T uint8 | uint16 | uint32 | [8]byte](to unsafe.Pointer, tables []unsafe.Pointer, places []store.Place) {
	values := unsafe.Slice((*T)(to), len(places))[:len(places)]
	byID := unsafe.Pointer(&tables[0])
	value := func(p *store.Place) T {
		column := *(*unsafe.Pointer)(unsafe.Add(byID, uintptr(p.Table)*unsafe.Sizeof(byID)))
		return *(*T)(unsafe.Add(column, uintptr(p.Row)*unsafe.Sizeof(values[0])))
	}
	k := 0
	for ; k < len(places)-3; k += 4 {
		v, p := (*[4]T)(unsafe.Pointer(&values[k])), (*[4]store.Place)(unsafe.Pointer(&places[k]))
		v[0], v[1], v[2], v[3] = value(&p[0]), value(&p[1]), value(&p[2]), value(&p[3])
	}
	for ; k < len(places); k++ {
		values[k] = value(&places[k])
	}
}
