//go:build !amd64 || purego

package store

func stream(dst, src []byte) { copy(dst, src) }

func streamRepeat(b []byte, size int) { repeat(b, size) }
