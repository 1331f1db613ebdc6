//go:build !amd64 || purego

package store

import "unsafe"

func prefetch(unsafe.Pointer, int) {}
