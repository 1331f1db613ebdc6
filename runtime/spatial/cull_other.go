//go:build !amd64 || purego

package spatial

func (o *occupancy) keep(kept *[blockSize]int32, b *block) int { return o.keepPortable(kept, b) }

func (ix *Index) overlapping(probes []probe) uint32 {
	return overlappingPortable(probes, ix.grid.entries)
}
