//go:build !purego

package spatial

import "slices"

func (ix *Index) addSpheres(ids []uint64, moves *Paths, layers []uint32) int {
	if !hasAVX2 || moves.Radius == nil || len(ids) == 0 {
		return ix.addSpheresPortable(ids, moves, layers)
	}
	n := len(ix.shapes)
	shapes, all := slices.Grow(ix.shapes, len(ids))[:n+len(ids)], slices.Grow(ix.bounds, len(ids))[:n+len(ids)]
	added := fillSpheresAVX2(&shapes[n], &all[n], ids, moves, &layers[0])
	ix.shapes, ix.bounds, ix.stale = shapes[:n+added], all[:n+added], ix.stale || added > 0
	return added
}

// fillSpheresAVX2 writes what AddSphere does, bit for bit, for one row or more.
//
//go:noescape
func fillSpheresAVX2(shapes *shape, all *bounds, ids []uint64, moves *Paths, layers *uint32) int

func (o *occupancy) markSmall(all []bounds, p plane, margin float32) int {
	if !hasAVX2 {
		return o.markSmallPortable(all, p, margin)
	}
	u, v, w := p.axes()
	return markSmallAVX2(o, all, u, v, w, margin, o.stride, o.mask)
}

// markSmallAVX2 is markSmallPortable, for one shape or more.
//
//go:noescape
func markSmallAVX2(o *occupancy, all []bounds, u, v, w int, margin float32, stride, mask uint32) int
