package replicate

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// appendBlend appends now, with its interpolated lanes a part of the way from a to b, or
// beyond b. If any of them teleports in that many updates, it appends now as it is.
func (c *codec) appendBlend(dst, now, a, b state, part, updates float64) state {
	start := len(dst)
	dst = append(dst, now...)
	for at := 0; at < len(now); {
		p, lanes, end := c.next(dst[start:], at)
		if at = end; p.blended == nil || c.find(a, p) < 0 || c.find(b, p) < 0 {
			continue
		}
		from, to := c.lanesOf(a, p), c.lanesOf(b, p)
		for k := 0; k < len(p.blended); k++ {
			i := p.blended[k]
			switch l := &p.Lanes[i]; {
			case l.Interpolate == desc.InterpolateQuaternion:
				blendQuat(lanes[i:i+4], from[i:], to[i:], l.Max, part)
				k += 3
			case from[i] == to[i]:
			case l.Interpolate == desc.InterpolateAngle:
				lanes[i] = moved(l, from[i], apart(l, to[i], from[i])*part)
			case !blendLinear(&lanes[i], l, from[i], to[i], part, updates):
				return append(dst[:start], now...)
			}
		}
	}
	return dst
}

// blendLinear returns false for a teleport.
func blendLinear(lane *uint64, l *desc.Lane, from, to uint64, part, updates float64) bool {
	x, y, step := float64(from), float64(to), l.Step
	if step == 0 {
		x, y, step = exact(l, from), exact(l, to), 1
	}
	switch v := x + float64((y-x)*part); {
	case l.Teleport > 0 && math.Abs(y-x)*step > l.Teleport*updates:
		return false
	case l.Step != 0:
		*lane = nearest(v, l.Max)
	case math.IsNaN(v): // between infinities
	case l.Max == math.MaxUint32:
		*lane = uint64(math.Float32bits(float32(v)))
	default:
		*lane = math.Float64bits(v)
	}
	return true
}

func nearest(v float64, last uint64) uint64 { return uint64(min(max(math.Round(v), 0), float64(last))) }

// blendQuat takes the shorter way round. Restoring the lanes normalizes them.
func blendQuat(lanes, from, to []uint64, last uint64, part float64) {
	if [4]uint64(from) == [4]uint64(to) {
		return
	}
	var mixed [4]float64
	zero, dot := float64(last/2), 0.0
	for i := range mixed {
		dot += float64((float64(from[i]) - zero) * (float64(to[i]) - zero))
	}
	largest := zero
	for i := range mixed {
		x, y := float64(from[i])-zero, (float64(to[i])-zero)*math.Copysign(1, dot)
		mixed[i] = x + float64((y-x)*part)
		largest = max(largest, math.Abs(mixed[i]))
	}
	for i, v := range mixed {
		lanes[i] = nearest(zero+float64(v*zero/largest), last)
	}
}
