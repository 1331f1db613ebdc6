package detmath

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x, within 2 ulps for every finite x.
func Sin[F float](x F) F { return F(sine(float64(x), 0)) }

// Cos returns the cosine of x, within 2 ulps for every finite x.
func Cos[F float](x F) F { return F(sine(float64(x), 1)) }

// Tan returns the tangent of x, within 4 ulps for every finite x.
func Tan[F float](x F) F { return F(tangent(float64(x))) }

// sine returns sin(x + quarters*π/2).
func sine(x float64, quarters uint64) float64 {
	quadrant, r := reduce(x)
	switch (quadrant + quarters) % 4 {
	case 0:
		return sinNearZero(r)
	case 1:
		return cosNearZero(r)
	case 2:
		return -sinNearZero(r)
	}
	return -cosNearZero(r)
}

func tangent(x float64) float64 {
	quadrant, r := reduce(x)
	if quadrant%2 == 0 {
		return float64(sinNearZero(r) / cosNearZero(r))
	}
	return float64(-cosNearZero(r) / sinNearZero(r))
}

// Taylor series, long enough for |r| <= π/4.
var (
	sinSeries = [...]float64{
		1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
		1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6,
	}
	cosSeries = [...]float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
		1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2,
	}
)

func sinNearZero(r float64) float64 {
	if r == 0 {
		return r // keeps the sign of zero
	}
	square := float64(r * r)
	return r + float64(r*float64(square*polynomial(square, sinSeries[:])))
}

func cosNearZero(r float64) float64 {
	square := float64(r * r)
	return 1 + float64(square*polynomial(square, cosSeries[:]))
}

// π/2 as a float64 and its remainder.
const (
	halfPiHigh = 0x1.921fb54442d18p+0
	halfPiLow  = math.Pi/2 - halfPiHigh
)

// reduce returns r in about [-π/4, π/4] such that x = quadrant*π/2 + r modulo 2π.
func reduce(x float64) (quadrant uint64, r float64) {
	switch size := math.Abs(x); {
	case size <= math.Pi/4:
		return 0, x
	case !IsFinite(x):
		return 0, math.NaN()
	case size >= 1<<20:
		quadrant, r = reduceLarge(size)
		if x < 0 {
			return -quadrant, -r
		}
		return quadrant, r
	}
	// Cody and Waite: the first three pieces of π/2 have 33 bits, so their
	// products with k are exact.
	k := roundEven(x * (2 / math.Pi))
	r, lost1 := twoSum(x-float64(k*0x1.921fb54400000p+0), -k*0x1.0b4611a600000p-34)
	r, lost2 := twoSum(r, -k*0x1.3198a2e000000p-69)
	//ecsgen:allow toint x is finite and smaller than 1<<20
	return uint64(int64(k)), r + (lost1 + lost2 - float64(k*0x1.b839a252049c1p-104))
}

// twoOverPi is 2/π in binary, with the point after the first word.
var twoOverPi = [...]uint64{
	0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
	0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
	0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
	0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// reduceLarge is Payne and Hanek's reduction. It multiplies x by just those 192
// bits of 2/π that give neither whole turns nor negligible fractions.
func reduceLarge(x float64) (quadrant uint64, r float64) {
	raw := math.Float64bits(x)
	mantissa := raw&(1<<52-1) | 1<<52
	first := raw>>52 - 1075 + 62 // the bit whose product with the mantissa counts half turns
	window := func(i uint64) uint64 {
		i += first / 64
		return twoOverPi[i]<<(first%64) | twoOverPi[i+1]>>(64-first%64)
	}
	carryLow, _ := bits.Mul64(mantissa, window(2))
	carryHigh, low := bits.Mul64(mantissa, window(1))
	low, carry := bits.Add64(low, carryLow, 0)
	high := mantissa*window(0) + carryHigh + carry

	quadrant = high >> 62
	high, low = high<<2|low>>62, low<<2
	sign := 1.0
	if high>>63 == 1 {
		quadrant, high, low, sign = quadrant+1, ^high, ^low, -1
	}
	// Three exact pieces of the 128-bit fraction of a quadrant.
	const piece = 1<<43 - 1
	fraction, lost := twoSum(float64(int64(high>>21))*0x1p-43, float64(int64((high<<22|low>>42)&piece))*0x1p-86)
	fraction, lost = twoSum(fraction, lost+float64(float64(int64(low&(piece>>1)))*0x1p-128))
	r, rest := twoProduct(fraction, halfPiHigh)
	return quadrant, float64(sign * (r + (rest + float64(fraction*halfPiLow) + float64(lost*halfPiHigh))))
}
