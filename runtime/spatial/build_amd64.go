//go:build !purego

package spatial

func fillSpheres(shapes []shape, all []bounds, ids []uint64, moves *Paths, layers []uint32) int {
	if !hasAVX2 || moves.Radius == nil || len(ids) == 0 {
		return fillSpheresPortable(shapes, all, ids, moves, layers)
	}
	return fillSpheresAVX2(&shapes[0], &all[0], ids, moves, &layers[0])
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
