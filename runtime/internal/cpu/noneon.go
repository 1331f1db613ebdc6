//go:build !arm64 || purego

package cpu

// NEON reports whether assembly may use NEON.
const NEON = false
