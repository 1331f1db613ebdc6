package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/cpu"

// KernelPath returns "avx2" or "portable": the code that kernels run in this
// process. Both give the same bits. The build tag purego forces the second.
func KernelPath() string {
	if cpu.AVX2 {
		return "avx2"
	}
	return "portable"
}
