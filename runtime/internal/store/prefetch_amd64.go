//go:build !purego

package store

import "unsafe"

// prefetch asks for n bytes to be brought into the cache, and does not wait for them.
//
//go:noescape
func prefetch(p unsafe.Pointer, n int)
