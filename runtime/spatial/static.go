package spatial

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// BuildStatic is [Index.Build] for shapes that are kept from step to step, for [Index.SetStatic]. They are never rewound.
func (ix *Index) BuildStatic() {
	for i := range ix.shapes {
		ix.shapes[i].static, ix.shapes[i].hasHistory = true, false
	}
	ix.Build(0)
}

// SetStatic has every query also see the shapes of another index, until the next Reset. Call it before Build,
// which tunes that index too. That one comes from [Index.BuildStatic], and has no static index of its own.
func (ix *Index) SetStatic(static *Index) {
	if ix.static = nil; static.searchable() {
		if !static.shapes[0].static {
			panic("spatial: SetStatic needs an Index that was built with BuildStatic")
		}
		ix.static = static
	}
}

// cover makes a static index's bitmap serve a reach. It has room to spare, so that few steps draw it again.
func (ix *Index) cover(reach float32) {
	if ix != nil && reach > 0 && (reach > ix.occupancy.reach || reach < ix.occupancy.reach/4) {
		ix.occupancy.build(ix.bounds, ix.builder.sampled, float32(reach*1.5))
	}
}

// ownerOf returns the index that a shape was added to.
func (ix *Index) ownerOf(s *shape) *Index {
	if s.static && ix.static != nil {
		return ix.static
	}
	return ix
}

func (ix *Index) axesOf(s *shape) *basis {
	if s.basis == ownBasis {
		return &(*rewound)(unsafe.Pointer(s)).axes
	}
	return &ix.ownerOf(s).bases[s.basis]
}

// cell returns the width of the finest cells that hold most of the shapes.
func (ix *Index) cell() float64 {
	if ix.static != nil && len(ix.static.shapes) > len(ix.shapes) {
		return ix.static.grid.cell
	}
	return ix.grid.cell
}

type ground struct {
	layers Layers
	normal vec
	height float64
}

// SetGround gives [Index.Overlap], [Index.Cast] and [Index.Visible] an endless ground until the next Reset: all points
// p for which dot(p, normal) is at most height. With a zero normal, or a number that is not finite, there is none.
func (ix *Index) SetGround(normal detmath.Vec3, height float32, layers Layers) {
	ix.ground = ground{}
	if up, length := widen(normal).unit(); length > 0 && normal.IsFinite() && abs(height) <= worldLimit {
		ix.ground = ground{layers, up, float64(float64(height) / length)}
	}
}
