// Package support is called by generated code, and by nothing else. Its
// functions trust their arguments: a type parameter or an unsafe.Pointer stands
// for the Go type that ecsgen generated for the declaration in question.
package support

import "github.com/ecsgen/ecsgen/runtime/internal/cpu"

// Version numbers what this package and generated code expect of each other. Generated code
// of any other version fails to compile. Raise it in each release that changes either side.
const Version = 2

// GeneratedV1 is what code of version 1 takes for a constant. The compiler's refusal quotes this type.
var GeneratedV1 struct {
	_ bool `remedy:"this code is from an older ecsgen: run go generate"`
}

// Vector reports whether kernels take their assembly path.
var Vector = cpu.AVX2 || cpu.NEON
