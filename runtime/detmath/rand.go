package detmath

import (
	"math"
	"math/bits"
)

// Rand is a splitmix64 generator. It is one word: a copy continues the same
// sequence on its own, and the zero value is NewRand(0). It is predictable, so
// it must not make secrets.
type Rand struct{ state uint64 }

const goldenGamma = 0x9e3779b97f4a7c15

// NewRand returns the generator that starts from seed.
func NewRand(seed uint64) Rand { return Rand{seed} }

// Stream returns a generator that depends on its three arguments alone. Give
// each use of randomness its own key: then no draw shifts anyone else's numbers,
// and there is no state to save or roll back.
func Stream(seed, tick, key uint64) Rand {
	return Rand{mix(mix(mix(seed+goldenGamma)+tick) + key)}
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// State returns the seed from which [NewRand] continues r's sequence, for
// keeping a generator in a uint64 field.
func (r *Rand) State() uint64 { return r.state }

// Uint64 returns the next 64 bits. With it, *Rand is a math/rand/v2 Source.
func (r *Rand) Uint64() uint64 {
	r.state += goldenGamma
	return mix(r.state)
}

// IntN returns an unbiased number in [0, n), the same on 32-bit and 64-bit CPUs.
// It panics unless n is positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("detmath: IntN needs n > 0; check for an empty range first")
	}
	// Lemire's method: redraw the 2^64 mod n values that would favour some results.
	bound := uint64(n)
	for {
		result, low := bits.Mul64(r.Uint64(), bound)
		if low >= bound || low >= -bound%bound {
			return int(result) //ecsgen:allow intsize it is less than n
		}
	}
}

// Float32 returns a multiple of 2^-24 in [0, 1).
func (r *Rand) Float32() float32 { return float32(float32(int32(r.Uint64()>>40)) * 0x1p-24) }

// Float64 returns a multiple of 2^-53 in [0, 1).
func (r *Rand) Float64() float64 { return float64(float64(int64(r.Uint64()>>11)) * 0x1p-53) }

// Range returns a number from lo up to but excluding hi, or lo if they are
// equal. It always takes one draw.
func (r *Rand) Range(lo, hi float32) float32 {
	// float64 holds the width of any range of float32.
	f := float32(Lerp(float64(lo), float64(hi), float64(r.Float32())))
	if f == hi {
		return math.Nextafter32(hi, lo)
	}
	return f
}
