package store

import "unsafe"

// Unescaped returns *p, hidden from escape analysis. The caller must keep
// nothing of the result that may be on a stack.
func Unescaped[T any](p *T) T {
	address := uintptr(unsafe.Pointer(p))
	return **(**T)(unsafe.Pointer(&address))
}
