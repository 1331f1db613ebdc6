//go:build !amd64 || purego

package spatial

func (o *occupancy) keep(kept *[blockSize]int32, b *block) int { return o.keepPortable(kept, b) }

func overlapping(probes []probe, entries []entry) uint32 { return overlappingPortable(probes, entries) }
