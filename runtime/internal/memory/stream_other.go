//go:build !amd64 || purego

package memory

// Stream is copy.
func Stream(dst, src []byte) { copy(dst, src) }

// StreamRepeat is Repeat.
func StreamRepeat(b []byte, size int) { Repeat(b, size) }
