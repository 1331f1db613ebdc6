//go:build !purego

package spatial

import "github.com/klauspost/cpuid/v2"

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.POPCNT, cpuid.BMI2) //ecsgen:allow intsize the assembly gives the results of the portable code

// setBits lists the positions of each byte's set bits, lowest first.
//
//nolint:unused // read by the assembly
var setBits = func() (positions [256][lanes]uint8) {
	for mask := range positions {
		n := 0
		for bit := range uint8(lanes) {
			positions[mask][n] = bit
			n += mask >> bit & 1
		}
	}
	return positions
}()

func (o *occupancy) keep(kept *[blockSize]int32, b *block) int {
	if hasAVX2 && len(b.radius)%lanes == 0 {
		return keepAVX2(o, kept, b, o.stride, o.mask)
	}
	return o.keepPortable(kept, b)
}

// keepAVX2 is keepPortable, for a positive multiple of eight rows.
//
//go:noescape
func keepAVX2(o *occupancy, kept *[blockSize]int32, b *block, stride, mask uint32) int

func (ix *Index) overlapping(probes []probe) uint32 {
	if hasAVX2 {
		return overlappingAVX2(probes, ix.grid.entries, ix.shapes)
	}
	return overlappingPortable(probes, ix.grid.entries)
}

// overlappingAVX2 is overlappingPortable, for one probe or more.
//
//go:noescape
func overlappingAVX2(probes []probe, entries []entry, shapes []shape) uint32
