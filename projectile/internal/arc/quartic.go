package arc

import "math"

// A quartic holds the coefficients of a polynomial in time, from the constant up.
type quartic [5]float64

// longest is the longest flight that counts, in seconds.
const longest = 1e9

func (q quartic) at(t float64) float64 {
	return q[0] + float64(t*(q[1]+float64(t*(q[2]+float64(t*(q[3]+float64(t*q[4])))))))
}

func (q quartic) slope() quartic {
	return quartic{q[1], float64(2 * q[2]), float64(3 * q[3]), float64(4 * q[4])}
}

// roots returns those above 0 and up to longest, ascending.
func (q quartic) roots() (roots [4]float64, n int) {
	if q[3] == 0 && (q[4] == 0 || q[1] == 0) {
		return q.easyRoots()
	}
	// Between two turning points there is at most one root.
	slope := q.slope()
	turns, count := slope.roots()
	lo := 0.0
	for i := range count + 1 {
		hi := longest
		if i < count {
			hi = turns[i]
		}
		if a, b := q.at(lo), q.at(hi); a < 0 && b >= 0 || a > 0 && b <= 0 {
			roots[n] = q.rootWithin(slope, lo, hi, a < 0)
			n++
		}
		lo = hi
	}
	return roots, n
}

// easyRoots is roots for a quadratic in t or in t².
func (q quartic) easyRoots() (roots [4]float64, n int) {
	a, b, c := q[2], q[1], q[0]
	if q[4] != 0 {
		a, b = q[4], q[2]
	}
	// This form loses no digits where one root is far the smaller. A division by zero gives no root.
	half := float64(-(b + math.Copysign(math.Sqrt(square(b)-float64(4*a*c)), b)) / 2)
	first, second := float64(c/half), float64(half/a)
	if second < first {
		first, second = second, first
	}
	for _, t := range [2]float64{first, second} {
		if q[4] != 0 {
			t = math.Sqrt(t)
		}
		if t > 0 && t <= longest {
			roots[n] = t
			n++
		}
	}
	return roots, n
}

// rootWithin takes Newton's step where it stays between lo and hi, and halves where not.
func (q quartic) rootWithin(slope quartic, lo, hi float64, rising bool) float64 {
	t := min(float64((lo+hi)/2), float64(2*lo)+1)
	for range 200 {
		value := q.at(t)
		if value < 0 == rising {
			lo = t
		} else {
			hi = t
		}
		next := t - float64(value/slope.at(t))
		if math.Abs(next-t) <= float64(t*1e-13) {
			break
		}
		if ceiling := float64(4*lo) + 1; !(next > lo && next < min(hi, ceiling)) {
			next = min(float64((lo+hi)/2), ceiling)
		}
		t = next
	}
	return t
}
