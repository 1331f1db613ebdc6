// Package kernelmath has the built-in functions of kernels as Go, with the same bits on every CPU.
// They work in float32 for speed: docs/kernels.md states their errors. Package detmath's are more exact, and differ.
package kernelmath

//go:generate go run ../../gen/internal/kernel/twins
