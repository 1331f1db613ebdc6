//go:build !amd64 || purego

package near

func extentOfVectors([]float32) (lo, hi float32, done int) { return infinity, -infinity, 0 }

func groupExtentsOfVectors([]interval, *[BatchRows]float32) (done int) { return 0 }

func placeVectors(_ []uint32, _, _, _ []float32, _ *[3]ruler, _ uint32) (done int) { return 0 }
