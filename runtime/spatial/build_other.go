//go:build !amd64 || purego

package spatial

func (ix *Index) addSpheres(ids []uint64, moves *Paths, layers []uint32) int {
	return ix.addSpheresPortable(ids, moves, layers)
}

func (o *occupancy) markSmall(all []bounds, p plane, margin float32) int {
	return o.markSmallPortable(all, p, margin)
}
