//go:build !amd64 || purego

package projectile

func skipSlow(_, _ *vecs, i int, _ float32) int { return i }
