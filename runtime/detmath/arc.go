package detmath

import "math"

// Asin returns the arcsine of x, within 4 ulps; NaN outside [-1, 1].
func Asin[F float](x F) F { return F(angle(float64(x), otherLeg(float64(x)))) }

// Acos returns the arccosine of x, within 4 ulps; NaN outside [-1, 1].
func Acos[F float](x F) F { return F(angle(otherLeg(float64(x)), float64(x))) }

// Atan returns the arctangent of x, within 3 ulps.
func Atan[F float](x F) F { return F(angle(float64(x), 1)) }

// Atan2 returns the angle of the point (x, y) in [-π, π], within 3 ulps.
// Zeros and infinities give what [math.Atan2] gives.
func Atan2[F float](y, x F) F { return F(angle(float64(y), float64(x))) }

// otherLeg returns sqrt(1 - x²) without cancellation near ±1.
func otherLeg(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

func angle(y, x float64) float64 {
	if x == 0 || y == 0 || !IsFinite(x) || !IsFinite(y) {
		return math.Atan2(y, x) //ecsgen:allow math each of these cases is a constant
	}
	across, up := math.Abs(x), math.Abs(y)
	high, low := atanUpToOne(float64(min(across, up) / max(across, up)))
	var quarters float64
	if up > across {
		quarters, high, low = 1, -high, -low
	}
	if x < 0 {
		quarters, high, low = 2-quarters, -high, -low
	}
	sum, lost := twoSum(quarters*halfPiHigh, high)
	return math.Copysign(sum+(lost+float64(quarters*halfPiLow)+low), y)
}

// atanOfQuarters[i] is atan(i/4) as a float64 and its remainder.
var atanOfQuarters = [...][2]float64{
	{0, 0},
	{0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
	{0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
	{0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
	{0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
}

// atanSeries is the Taylor series, long enough for |t| <= 1/8.
var atanSeries = [...]float64{1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3}

// atanUpToOne returns the arctangent of x in [0, 1] as a sum.
func atanUpToOne(x float64) (high, low float64) {
	i := roundEven(x * 4)
	centre := float64(i / 4)
	t := float64((x - centre) / (1 + float64(x*centre)))
	square := float64(t * t)
	known := atanOfQuarters[int(i)] //ecsgen:allow toint i is 0 to 4
	high, low = twoSum(known[0], t)
	return high, low + known[1] + float64(t*float64(square*polynomial(square, atanSeries[:])))
}
