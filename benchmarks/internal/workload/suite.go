// Package workload holds the cases of the suite, each beside a baseline in plain Go.
package workload

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

const (
	// hotSize entities fit the second-level cache, or nearly.
	hotSize   = 16_384
	stateSize = 100_000

	plainLoop = "loop over slices"
	plainMap  = "Go map"
	plainCopy = "copy of as many bytes"
)

// All returns the targets and then the common workloads.
func All() []trial.Case { return slices.Concat(Targets(), Common()) }

// Targets returns the cases that are measured at one size, most of them with a limit.
func Targets() []trial.Case {
	move, fly := moveByKernel(oneTable), flyByKernel
	hot := []trial.Case{
		{Name: "MoveKernel", Title: "move, kernel", Against: plainLoop, Limit: 0.6, Baseline: movePlain, Work: move},
		{Name: "FlyKernel", Title: "fly, kernel", Against: plainLoop, Limit: 0.16, Baseline: flyPlain, Work: fly},
		{Name: "MovePortable", Title: "move, portable kernel", Against: plainLoop, Limit: 1.1, Portable: true, Baseline: movePlain, Work: move},
		{Name: "FlyPortable", Title: "fly, portable kernel", Against: plainLoop, Limit: 1.1, Portable: true, Baseline: flyPlain, Work: fly},
		{Name: "MoveChunks", Title: "move, by chunk", Against: plainLoop, Limit: 1.1, Baseline: movePlain, Work: moveByChunk(oneTable)},
		{Name: "MoveRows", Title: "move, by row", Against: plainLoop, Limit: 1.8, Baseline: movePlain, Work: moveByRow(oneTable)},
		{Name: "ReadByHandle", Title: "read by handle", Against: plainMap, Limit: 0.3, Baseline: readMap, Work: readByHandle},
		{Name: "ReadCell", Title: "read a cell of a 512 by 512 buffer", Against: "slice in a struct", Limit: 1.1, Baseline: readPlainCells, Work: readCells},
		{Name: "RemoveAdd", Title: "remove and add a fragment", Against: plainMap, Limit: 0.7, Baseline: churnMap, Work: removeAndAdd},
		{Name: "DespawnSpawn", Title: "despawn and spawn", Against: plainMap, Limit: 0.35, Baseline: churnMap, Work: despawnAndSpawn},
		{Name: "CopyFrom", Title: "CopyFrom, with nothing written", Against: plainCopy, Limit: 1.3, Baseline: copyState, Work: copyFrom(false)},
		{Name: "CopyFrom/written", Title: "CopyFrom, with everything written", Against: plainCopy, Limit: 1.3, Baseline: copyState, Work: copyFrom(true)},
		{Name: "Checksum", Title: "Checksum, with nothing written", Against: plainCopy, Limit: 1.2, Baseline: copyState, Work: checksum(false)},
		{Name: "Checksum/written", Title: "Checksum, with everything written", Against: plainCopy, Limit: 1.2, Baseline: copyState, Work: checksum(true)},
	}
	for i := range hot {
		hot[i].Size = hotSize
	}
	return slices.Concat(hot, []trial.Case{
		{Name: "Snapshot", Size: stateSize, Title: "snapshot to bytes", Against: plainCopy, Limit: 3, Baseline: copySnapshot, Work: snapshot},
		{Name: "Restore", Size: stateSize, Title: "restore from bytes", Against: plainCopy, Limit: 4, Baseline: copySnapshot, Work: restore},
		{
			Name: "Memory", Size: 1_000_000, Title: "memory, with capacity reserved", Against: "the fragments alone",
			Limit: (moverBytes + 24.0) / moverBytes, Memory: true, Grows: true, Baseline: holdPlain, Work: hold,
		},
	}, reaching(), projectiles(), idleMatches(), []trial.Case{stateSync()}, battles())
}

// Common returns the twelve workloads by which Go's ECS libraries are usually
// compared, in each of their forms and at each of three sizes.
func Common() []trial.Case {
	var cases []trial.Case
	add := func(c trial.Case) {
		for _, c.Size = range []int{1000, 16_000, 1_000_000} {
			cases = append(cases, c)
		}
	}
	for _, q := range []struct {
		name, title string
		scene       scene
	}{
		{"Query", "query", amongMarkers},
		{"Query32", "query over 32 tables", over32Tables},
		{"Query256", "query among 256 tables", among256Tables},
	} {
		add(trial.Case{Name: q.name + "/kernel", Title: q.title + ", kernel", Against: plainLoop, Baseline: movePlain, Work: moveByKernel(q.scene)})
		add(trial.Case{Name: q.name + "/chunks", Title: q.title + ", by chunk", Against: plainLoop, Baseline: movePlain, Work: moveByChunk(q.scene)})
		add(trial.Case{Name: q.name + "/rows", Title: q.title + ", by row", Against: plainLoop, Baseline: movePlain, Work: moveByRow(q.scene)})
	}
	add(trial.Case{Name: "Random", Title: "random access", Against: plainMap, Baseline: readMap, Work: readByHandle})
	for _, s := range structural() {
		c := trial.Case{Name: s.name + "/single", Title: s.title, Against: plainMap, Grows: s.grows, Baseline: s.plain, Work: s.single}
		add(c)
		c.Name, c.Title, c.Work = s.name+"/batch", s.title+", batch", s.batch
		add(c)
	}
	return append(cases, trial.Case{Name: "NewWorld", Size: 1, Title: "new world", Against: "Go map for 1,024", Grows: true, Baseline: newMap, Work: newWorld})
}

func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %v, want %v", what, got, want)
	}
	return nil
}
