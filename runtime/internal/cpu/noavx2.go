//go:build !amd64 || purego

package cpu

// AVX2 reports whether assembly may use AVX2.
var AVX2 = false
