//go:build mips || mips64 || ppc64 || s390x

package store

// Columns are copied to and from snapshots as they lie in memory.
var _ = ecsgenNeedsALittleEndianCPU
