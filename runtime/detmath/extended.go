package detmath

// The elementary functions carry critical terms as an unevaluated sum of two
// float64, which holds about 106 bits.

// twoSum returns a+b rounded, and what the rounding lost (Knuth).
func twoSum(a, b float64) (sum, lost float64) {
	a, b = float64(a), float64(b)
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// twoProduct returns a*b rounded, and what the rounding lost (Dekker).
// The factors must be below 2^996.
func twoProduct(a, b float64) (product, lost float64) {
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	product = float64(a * b)
	return product, float64(a1*b1) - product + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)
}

// halves splits a into two numbers of 26 bits, whose products are exact.
func halves(a float64) (high, low float64) {
	a = float64(a)
	scaled := float64(a * (1<<27 + 1))
	high = scaled - (scaled - a)
	return high, a - high
}

// polynomial evaluates coefficients, highest power first, at x.
func polynomial(x float64, coefficients []float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// roundEven rounds x, which must be below 2^51, to a whole number.
func roundEven(x float64) float64 { return float64(float64(x)+0x1.8p52) - 0x1.8p52 }
