package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/cpu"

// KernelPath returns "avx2", "neon" or "portable": the code that kernels run in this
// process. All give the same bits. The build tag purego forces the last.
func KernelPath() string {
	switch {
	case cpu.AVX2:
		return "avx2"
	case cpu.NEON:
		return "neon"
	default:
		return "portable"
	}
}
