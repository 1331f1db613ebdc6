//go:build !amd64 || purego

package memory

import "unsafe"

// Prefetch does nothing.
func Prefetch(unsafe.Pointer, int) {}
