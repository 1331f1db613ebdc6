//go:build !amd64 || purego

package cpu

// AVX2 reports whether kernels take their assembly path.
var AVX2 = false
