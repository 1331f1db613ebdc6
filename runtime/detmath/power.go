package detmath

import "math"

// Exp returns e to the power x, within 1 ulp.
func Exp[F float](x F) F { return F(exponential(float64(x), 0)) }

// Log returns the natural logarithm of x, within 1 ulp: -Inf for 0, and NaN for
// a negative x.
func Log[F float](x F) F { return F(logarithm(float64(x))) }

// Pow returns x to the power y, within 2 ulps. Zeros, infinities, NaN and a
// negative x give what [math.Pow] gives.
func Pow[F float](x, y F) F { return F(power(float64(x), float64(y))) }

const (
	ln2High = 0x1.62e42feep-1 // short enough for its product with any exponent to be exact
	ln2Low  = math.Ln2 - ln2High

	// Beyond this, an exponential is zero or infinite.
	expLimit = 750
)

// expSeries is the Taylor series from r² on, long enough for |r| <= ln(2)/2.
var expSeries = [...]float64{
	1.0 / 87178291200, 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880,
	1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2,
}

// exponential returns e^(high+low).
func exponential(high, low float64) float64 {
	switch {
	case math.IsNaN(high):
		return high
	case high > expLimit:
		return math.Inf(1)
	case high < -expLimit:
		return 0
	}
	k := roundEven(high * math.Log2E)
	r, rLost := twoSum(high-float64(k*ln2High), low-float64(k*ln2Low))
	sum, lost := twoSum(1, r)
	tail := float64(float64(r*r) * polynomial(r, expSeries[:]))
	return float64(math.Ldexp(sum+(lost+float64(rLost*sum)+tail), int(k))) //ecsgen:allow toint expLimit bounds k
}

func logarithm(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case !IsFinite(x):
		return x
	}
	high, _ := extendedLog(x)
	return high
}

// atanhSeries is the Taylor series from s⁵ on, long enough for |s| <= 0.172.
var atanhSeries = [...]float64{
	1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5,
}

// extendedLog returns the logarithm of a positive, finite x to about 63 bits:
// a power magnifies its error up to 700 times.
func extendedLog(x float64) (high, low float64) {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = float64(m*2), exponent-1
	}
	// log(m) = 2 atanh(s) = 2 (s + s³/3 + s⁵/5 + ...), where s = (m-1)/(m+1).
	divisor, divisorLow := twoSum(m, 1)
	s := float64((m - 1) / divisor)
	back, backLow := twoProduct(s, divisor)
	sLow := float64((m - 1 - back - backLow - float64(s*divisorLow)) / divisor)

	square, squareLow := twoProduct(s, s)
	cube, cubeLow := twoProduct(square, s)
	third := float64(cube / 3)
	back, backLow = twoProduct(third, 3)
	thirdLow := float64((cube - back - backLow + cubeLow + float64(squareLow*s)) / 3)
	tail := float64(float64(cube*square) * polynomial(square, atanhSeries[:]))

	half, halfLow := twoSum(s, third)
	halfLow += float64(sLow/(1-square)) + thirdLow + tail
	high, low = twoSum(float64(exponent)*ln2High, 2*half)
	return twoSum(high, low+float64(2*halfLow)+float64(float64(exponent)*ln2Low))
}

func power(x, y float64) float64 {
	if x == 0 || y == 0 || x == 1 || !IsFinite(x) || !IsFinite(y) {
		return math.Pow(x, y) //ecsgen:allow math each of these cases is a constant
	}
	if x < 0 {
		if math.Trunc(y) != y {
			return math.NaN()
		}
		if half := y / 2; math.Trunc(half) != half {
			return -power(-x, y)
		}
		return power(-x, y)
	}
	logHigh, logLow := extendedLog(x)
	if rough := float64(y * logHigh); math.Abs(rough) > expLimit {
		return exponential(rough, 0)
	}
	high, low := twoProduct(y, logHigh)
	return exponential(high, low+float64(y*logLow))
}
