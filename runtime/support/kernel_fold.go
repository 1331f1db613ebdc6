package support

import "unsafe"

// Each of these joins n terms, of which there is at least one. A bool is joined as a uint8.

type kernelNumber interface {
	kernelInteger | ~float32 | ~float64
}

// FoldSum adds every fourth term into one of four sums, and the last few into the first. It then adds those in pairs.
func FoldSum[T kernelNumber](result, terms unsafe.Pointer, n int) {
	var a, b, c, d T
	rest := unsafe.Slice((*T)(terms), n)
	for ; len(rest) > 32; rest = rest[32:] { // unrolled, since stepping through the slice costs more than four sums
		t := (*[32]T)(rest)
		a = a + t[0] + t[4] + t[8] + t[12] + t[16] + t[20] + t[24] + t[28]
		b = b + t[1] + t[5] + t[9] + t[13] + t[17] + t[21] + t[25] + t[29]
		c = c + t[2] + t[6] + t[10] + t[14] + t[18] + t[22] + t[26] + t[30]
		d = d + t[3] + t[7] + t[11] + t[15] + t[19] + t[23] + t[27] + t[31]
	}
	for ; len(rest) >= 4; rest = rest[4:] {
		a, b, c, d = a+rest[0], b+rest[1], c+rest[2], d+rest[3]
	}
	for _, term := range rest {
		a += term
	}
	*(*T)(result) = (a + b) + (c + d)
}

func fold[T any](result, terms unsafe.Pointer, n int, join func(a, b T) T) {
	all := unsafe.Slice((*T)(terms), n)
	joined := all[0]
	for _, term := range all[1:] {
		joined = join(joined, term)
	}
	*(*T)(result) = joined
}

// FoldMin finds the least term.
func FoldMin[T kernelNumber](result, terms unsafe.Pointer, n int) {
	fold(result, terms, n, func(a, b T) T { return min(a, b) })
}

// FoldMax finds the greatest term.
func FoldMax[T kernelNumber](result, terms unsafe.Pointer, n int) {
	fold(result, terms, n, func(a, b T) T { return max(a, b) })
}

// FoldOr joins the terms with |.
func FoldOr[T kernelInteger](result, terms unsafe.Pointer, n int) {
	fold(result, terms, n, func(a, b T) T { return a | b })
}

// FoldAnd joins the terms with &.
func FoldAnd[T kernelInteger](result, terms unsafe.Pointer, n int) {
	fold(result, terms, n, func(a, b T) T { return a & b })
}

// FoldXor joins the terms with ^.
func FoldXor[T kernelInteger](result, terms unsafe.Pointer, n int) {
	fold(result, terms, n, func(a, b T) T { return a ^ b })
}
