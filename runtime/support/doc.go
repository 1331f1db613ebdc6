// Package support is called by generated code, and by nothing else. Its
// functions trust their arguments: a type parameter or an unsafe.Pointer stands
// for the Go type that ecsgen generated for the declaration in question.
package support

import "github.com/ecsgen/ecsgen/runtime/internal/cpu"

// GeneratedV1 exists while this runtime can run the code that refers to it.
// Code from a newer ecsgen refers to a later constant, and fails to compile.
const GeneratedV1 = true

// Vector reports whether kernels take their assembly path.
var Vector = cpu.AVX2 || cpu.NEON
