//go:build !purego

package collision

// skipSlow is a head start for nextFast, with the same arithmetic on four rows at a time.
//
//go:noescape
func skipSlow(from, to *vecs, i int, slow float32) int
