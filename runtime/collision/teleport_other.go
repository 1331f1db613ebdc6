//go:build !amd64 || purego

package collision

func skipSlow(_, _ *vecs, i int, _ float32) int { return i }
