//go:build !amd64 || purego

package spatial

func fillSpheres(shapes []shape, all []bounds, ids []uint64, moves *Paths, layers []uint32) int {
	return fillSpheresPortable(shapes, all, ids, moves, layers)
}

func (o *occupancy) markSmall(all []bounds, p plane, margin float32) int {
	return o.markSmallPortable(all, p, margin)
}
