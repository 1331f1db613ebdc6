package corpus

import (
	"bytes"
	"slices"
)

// grown returns a list whose capacity depends on the size of a pointer.
func grown(n int) (list []int) {
	for i := range n {
		list = append(list, make([]int, i%3)...)
	}
	return append(list, 0)
}

func DiffersCap(in *Input) uint64 {
	var list []int
	list = append(list, make([]int, in.N)...)
	return uint64(cap(list))
}

func DiffersFull(in *Input) uint64 {
	list := grown(in.N)
	return flag(len(list) == cap(list))
}

func DiffersResliced(in *Input) uint64 {
	list := slices.Clone(make([]*int, in.N))
	return uint64(len(list[:cap(list)]))
}

func DiffersSharedAppend(in *Input) uint64 {
	list := grown(in.N)
	a := append(list, 1)
	b := append(list, 2)
	return uint64(a[len(list)] + b[0])
}

func DiffersStalePointer(in *Input) uint64 {
	list := grown(in.N)
	first := &list[0]
	list = append(list, 1)
	*first = 7
	return uint64(list[0])
}

func FoundBufferCap(in *Input) uint64 {
	var b bytes.Buffer
	b.Write(in.Bytes[:in.N])
	return uint64(b.Cap())
}

func SameMade(in *Input) uint64 {
	list := make([]int, 0, in.N)
	return uint64(cap(list))
}

func SameRoom(in *Input) uint64 {
	list := grown(in.N)
	if cap(list) < 20 {
		list = make([]int, 20)
	}
	return uint64(len(list[:20]))
}

func SameAppended(in *Input) uint64 {
	list := grown(in.N)
	list = append(list, 1)
	longer := append(list, 2)
	return uint64(len(longer))
}
