package order

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func each[M ~map[int]int](m M) {
	for k := range m { // want "maporder"
		_ = k
	}
}

func Maps(_ *ecs.System, m map[int]int) (keys []int) {
	each(m)
	for k := range maps.Keys(m) { // want "maps.Keys"
		_ = k
	}
	for k := range m { // want "range over a map"
		keys = append(keys, k)
	}
	for k := range m {
		keys = append(keys, k)
	}
	slices.Sort(keys)
	keys = slices.AppendSeq(keys[:0], maps.Keys(m))
	sort.Ints(keys)
	for range m {
		_ = maps.Collect(maps.All(m))
	}
	return slices.Sorted(maps.Keys(m))
}

func Sorts(_ *ecs.System, n []int, e []ecs.Entity) {
	sort.Slice(n, func(i, j int) bool { return n[i]/2 < n[j]/2 })           // want "use sort.SliceStable"
	slices.SortFunc(n, func(a, b int) int { return cmp.Compare(a/2, b/2) }) // want "use slices.SortStableFunc"
	slices.SortStableFunc(n, func(a, b int) int { return a/2 - b/2 })
	slices.Sort(n)
	slices.SortFunc(e, ecs.Entity.Compare)
	slices.SortFunc(e, func(a, b ecs.Entity) int { return b.Compare(a) })
}
