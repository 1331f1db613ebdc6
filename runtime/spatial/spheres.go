package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// AddSpheres is [Index.AddSphere] for columns of equal length, and several times
// faster. It stops at the first row that it must refuse, and returns how many it added.
func (ix *Index) AddSpheres(ids []uint64, moves *Paths, layers []uint32) int {
	shapes, all := ix.room(len(ids), moves, layers)
	return ix.admit(fillSpheres(shapes, all, ids, moves, layers))
}

// AddSpheresIn is [Index.AddSpheres] for use in a system, with each entity's Bits as
// its ID. It shares the work among the world's workers.
func (ix *Index) AddSpheresIn(s *ecs.System, entities []ecs.Entity, moves *Paths, layers []uint32) int {
	b, parts := &ix.batch, batches(len(entities))
	if b.part == nil {
		b.part = b.fill
	}
	b.shapes, b.bounds = ix.room(len(entities), moves, layers)
	b.entities, b.moves, b.layers, b.filled = entities, *moves, layers, resize(b.filled, parts)
	support.Share(s, parts, b.part)
	added := 0
	for _, n := range b.filled {
		if added += n; n < batchRows {
			break
		}
	}
	return ix.admit(added)
}

// A batch is what the parts of AddSpheresIn share. part is fill, kept so that sharing it allocates once.
type batch struct {
	shapes   []shape
	bounds   []bounds
	entities []ecs.Entity
	moves    Paths
	layers   []uint32
	filled   []int // by part
	part     func(int)
}

func (b *batch) fill(part int) {
	lo, hi := rowsOf(part, len(b.entities))
	var ids [batchRows]uint64
	for i, e := range b.entities[lo:hi] {
		ids[i] = e.Bits()
	}
	moves := b.moves.slice(lo, hi)
	b.filled[part] = fillSpheres(b.shapes[lo:hi], b.bounds[lo:hi], ids[:hi-lo], &moves, b.layers[lo:hi])
}

// room returns the places of the next n shapes, which count once they are admitted.
func (ix *Index) room(n int, moves *Paths, layers []uint32) ([]shape, []bounds) {
	if moves.rows() != n || len(layers) != n {
		panic("spatial: the columns of the spheres differ in length; slice them all to the same rows")
	}
	ix.shapes, ix.bounds = memory.Grow(ix.shapes, n), memory.Grow(ix.bounds, n)
	first := len(ix.shapes)
	return ix.shapes[first : first+n], ix.bounds[first : first+n]
}

func (ix *Index) admit(n int) int {
	ix.shapes, ix.bounds, ix.stale = ix.shapes[:len(ix.shapes)+n], ix.bounds[:len(ix.bounds)+n], ix.stale || n > 0
	return n
}

// fillSpheresPortable writes rows up to the first that it must refuse, and counts them.
func fillSpheresPortable(shapes []shape, all []bounds, ids []uint64, moves *Paths, layers []uint32) int {
	part := Index{shapes: shapes[:0], bounds: all[:0]}
	for i, id := range ids {
		if move := moves.At(i, 0); !part.AddSphere(Sphere{id, move.From, move.To, move.Radius, Layers(layers[i])}) {
			return i
		}
	}
	return len(ids)
}
