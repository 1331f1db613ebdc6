//go:build arm64 && !purego

package cpu

// NEON reports whether assembly may use NEON, which every arm64 processor has.
const NEON = true
