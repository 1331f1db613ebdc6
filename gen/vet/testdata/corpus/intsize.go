package corpus

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func DiffersIntProduct(in *Input) uint64 { return uint64(int32(int(in.I) * int(in.J) / 100)) }

func DiffersPercent(in *Input) uint64 {
	gold := int(in.I)
	gold *= 110
	return flag(gold > 0)
}

func DiffersAverage(in *Input) uint64 { return uint64(int32((int(in.I) + int(in.J)) / 2)) }

func DiffersTotal(in *Input) uint64 {
	total := 0
	for _, x := range []int32{in.I, in.J} {
		total += int(x)
	}
	return uint64(total)
}

func DiffersUint16Product(in *Input) uint64 { return flag(int(in.H)*int(in.K) > 0) }

func square(x int) int { return x * x }

func DiffersSquareInHelper(in *Input) uint64 { return flag(square(int(in.I)) > 1000) }

func isNear(dx, dy int) bool { return dx*dx+dy*dy < 1000 }

func DiffersComparedInHelper(in *Input) uint64 { return flag(isNear(int(in.I), int(in.J))) }

func scaled[T ~int | ~int32](x, by T) T { return x * by / 100 }

func DiffersGenericInt(in *Input) uint64 { return uint64(uint32(scaled(int(in.I), 150))) }

func DiffersHash(in *Input) uint64 {
	h := 17
	for _, b := range in.Bytes {
		h = h*31 + int(b)
	}
	return uint64(uint32(h % 1000))
}

func DiffersFactorial(in *Input) uint64 {
	f := 1
	for i := range in.N {
		f *= i + 1
	}
	return uint64(f)
}

func DiffersLargeFactor(in *Input) uint64 { return uint64(uint32(in.N * 73856093 % 1024)) }

func DiffersFromUint64(in *Input) uint64 { return uint64(uint32(int(in.L) % 7)) }

func DiffersFromUint32(in *Input) uint64 { return flag(int(in.U) > 5) }

func DiffersNegativeUint(in *Input) uint64 { return uint64(uint32(uint(in.I) % 7)) }

func DiffersInverted(in *Input) uint64 { return uint64(uint32(^uint(in.H) >> 8)) }

func DiffersShift(in *Input) uint64 { return flag(1<<in.N > in.N) }

func DiffersBitSet(in *Input) uint64 {
	set := 0
	set |= 1 << in.N
	return flag(set&(1<<in.N) != 0)
}

func DiffersPacked(in *Input) uint64 { return uint64(int(in.H)<<24 | int(in.K)) }

func DiffersText(in *Input) uint64 { return uint64(len(strconv.Itoa(int(in.I) * 1000))) }

func DiffersSortedByDifference(in *Input) uint64 {
	list := []int32{in.I, in.J}
	slices.SortStableFunc(list, func(a, b int32) int { return int(a) - int(b) })
	return uint64(list[0])
}

func DiffersMaxInt(in *Input) uint64 { return math.MaxInt }

const wordBits = 32 << (^uint(0) >> 63)

func DiffersConstant(in *Input) uint64 { return wordBits }

func DiffersUintSize(in *Input) uint64 { return bits.UintSize }

func DiffersLeadingZeros(in *Input) uint64 { return uint64(bits.LeadingZeros(uint(in.H))) }

func DiffersSizeof(in *Input) uint64 { return uint64(unsafe.Sizeof(in.N)) }

func DiffersRandInt(in *Input) uint64 { return uint64(rand.New(rand.NewPCG(in.L, 1)).Int()) }

func DiffersSaturated(in *Input) uint64 { return uint64(int32(detmath.ToInt[int](in.A * 1e12))) }

func SameSized(in *Input) uint64 { return uint64(int64(in.I) * int64(in.J) / 100) }

func SameTruncated(in *Input) uint64 { return uint64(uint32(int(in.I)*int(in.J) + int(in.L))) }

func SameMasked(in *Input) uint64 { return uint64((int(in.I)*73856093 ^ int(in.J)*19349663) & 1023) }

func SameReduced(in *Input) uint64 {
	r := in.L % 7
	return uint64(int(r) + int(in.L>>40) + int(in.U%uint32(len(in.Bytes))) + int(in.L&0xffff))
}

func SameCounters(in *Input) uint64 {
	n := 0
	for i := 0; i < len(in.Bytes); i += 2 {
		n += 2*i + int(in.Bytes[i])*3
	}
	return uint64((n + in.N*len(in.Bytes)) / 2)
}

func cell(x, y, width int) int { return y*width + x }

func SameGrid(in *Input) uint64 {
	i := cell(int(in.Small), int(in.Small), 8)
	if i < 0 || i >= len(in.Bytes) {
		return 0
	}
	return uint64(in.Bytes[i])
}

func SameLoopBound(in *Input) uint64 {
	n := 0
	for i := 0; i < int(uint32(in.Small)); i++ {
		n++
	}
	return uint64(n + int(in.Small) - 1)
}

func SameDoubling(in *Input) uint64 {
	size := 1
	for size < in.N {
		size *= 2
	}
	return uint64(size)
}

func SameSmallShift(in *Input) uint64 {
	set := 0
	for i := range 8 {
		set |= 1 << i
	}
	return uint64(set + 1<<(in.N&15))
}

func SameSearch(in *Input) uint64 {
	i, _ := slices.BinarySearch([]int{1, 5}, int(in.I))
	return uint64(i) + uint64(unsafe.Sizeof(in.I))
}

func SameDraw(in *Input) uint64 {
	r := detmath.NewRand(in.L)
	return uint64(r.IntN(100)*3 + rand.New(&r).IntN(1000))
}
