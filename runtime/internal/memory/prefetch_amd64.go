//go:build !purego

package memory

import "unsafe"

// Prefetch asks for n bytes to be brought into the cache, and does not wait for them.
//
//go:noescape
func Prefetch(p unsafe.Pointer, n int)
