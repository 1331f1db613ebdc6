//go:build amd64 && !purego

package cpu

import "github.com/klauspost/cpuid/v2"

// AVX2 reports whether assembly may use AVX2.
var AVX2 = cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2)
