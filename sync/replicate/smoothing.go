package replicate

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A correction is how far a predicted entity is drawn from where it is predicted. When a replay moves the
// entity, the correction takes up the difference, and then fades. No replay ever sees it.
type correction struct {
	// offsets has an element for each interpolated lane of the schema, in that lane's units. Those of a
	// quaternion are the X, Y and Z of a rotation.
	offsets []float64
	// left is the share of the latest difference that has yet to fade, or 0 if there is no correction.
	left float64
}

const (
	// faded is the share of a correction that is left after CorrectionTime, and negligible the one at which it ends.
	faded      = 0.05
	negligible = 0.001
)

func (k *correction) clear() {
	if k.left != 0 {
		clear(k.offsets)
		k.left = 0
	}
}

func (k *correction) fade(share float64) {
	if k.left*share < negligible {
		k.clear()
		return
	}
	k.left *= share
	for i := range k.offsets {
		k.offsets[i] *= share
	}
}

// fadeCorrections lets the time pass that has since the last call.
func (c *client) fadeCorrections() {
	p, share := &c.prediction, 0.0
	if span := c.session.ticks(c.config.CorrectionTime); span > 0 {
		share = math.Pow(faded, p.elapsed/span)
	}
	p.elapsed = 0
	for _, r := range p.own {
		r.correction.fade(share)
	}
	for _, s := range p.spawns.all {
		s.shown.correction.fade(share)
	}
}

// addCorrection takes up the difference between two predictions of one tick. If that leads beyond a lane's
// teleport, it ends the whole correction.
func (c *codec) addCorrection(k *correction, before, now state) {
	if k.offsets == nil {
		k.offsets = make([]float64, c.blendedLanes)
	}
	for at := 0; at < len(now); {
		p, to, end := c.next(now, at)
		if at = end; p.blended == nil || c.find(before, p) < 0 {
			continue
		}
		from, offsets := c.lanesOf(before, p), k.offsets[p.firstBlended:]
		for n := 0; n < len(p.blended); n++ {
			i := p.blended[n]
			switch l := &p.Lanes[i]; {
			case l.Interpolate == desc.InterpolateQuaternion:
				if [4]uint64(from[i:]) != [4]uint64(to[i:]) {
					k.left = 1
					setRotation(offsets[n:], rotationIn(offsets[n:]).Mul(quatIn(from[i:], l)).Mul(quatIn(to[i:], l).Conjugate()))
				}
				n += 3
			case from[i] != to[i]:
				k.left, offsets[n] = 1, offsets[n]+apart(l, from[i], to[i])
				if size := math.Abs(offsets[n]) * unit(l); l.Teleport > 0 && size > l.Teleport || !(size <= math.MaxFloat32) {
					k.clear()
					return
				}
			}
		}
	}
}

// applyCorrection moves the interpolated lanes of s.
func (c *codec) applyCorrection(k *correction, s state) {
	for at := 0; at < len(s) && k.left != 0; {
		p, lanes, end := c.next(s, at)
		offsets := k.offsets[p.firstBlended:]
		for n := 0; n < len(p.blended); n++ {
			i := p.blended[n]
			switch l := &p.Lanes[i]; {
			case l.Interpolate == desc.InterpolateQuaternion:
				if [3]float64(offsets[n:]) != [3]float64{} {
					setQuat(lanes[i:], l, rotationIn(offsets[n:]).Mul(quatIn(lanes[i:], l)))
				}
				n += 3
			case offsets[n] != 0:
				lanes[i] = moved(l, lanes[i], offsets[n])
			}
		}
		at = end
	}
}

// unit returns the value of one of a lane's units, which is its step if it has one.
func unit(l *desc.Lane) float64 {
	if l.Step == 0 {
		return 1
	}
	return l.Step
}

// apart returns a minus b in a lane's units, and for an angle by the shorter way round.
func apart(l *desc.Lane, a, b uint64) float64 {
	switch {
	case l.Interpolate == desc.InterpolateAngle:
		return math.Remainder(float64(a)-float64(b), float64(l.Max+1))
	case l.Step == 0:
		return exact(l, a) - exact(l, b)
	default:
		return float64(a) - float64(b)
	}
}

// moved returns v plus some of its lane's units.
func moved(l *desc.Lane, v uint64, by float64) uint64 {
	switch {
	case l.Interpolate == desc.InterpolateAngle:
		turn := float64(l.Max + 1)
		return uint64(math.Mod(float64(v)+math.Round(by), turn)+turn) % (l.Max + 1)
	case l.Step != 0:
		return nearest(float64(v)+by, l.Max)
	case l.Max == math.MaxUint32:
		return uint64(math.Float32bits(float32(exact(l, v) + by)))
	default:
		return math.Float64bits(exact(l, v) + by)
	}
}

func quatIn(lanes []uint64, l *desc.Lane) detmath.Quat {
	zero := float32(l.Max / 2)
	return detmath.Quat{X: float32(lanes[0]) - zero, Y: float32(lanes[1]) - zero, Z: float32(lanes[2]) - zero, W: float32(lanes[3]) - zero}.Normalize()
}

func setQuat(lanes []uint64, l *desc.Lane, q detmath.Quat) {
	zero := float64(l.Max / 2)
	for i, part := range [...]float32{q.X, q.Y, q.Z, q.W} {
		lanes[i] = nearest(zero+float64(float64(part)*zero), l.Max)
	}
}

func rotationIn(offsets []float64) detmath.Quat {
	v := detmath.Vec3{X: float32(offsets[0]), Y: float32(offsets[1]), Z: float32(offsets[2])}
	return detmath.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float32(math.Sqrt(max(1-float64(v.Dot(v)), 0)))}
}

// setRotation keeps the shorter way round, whose W is not negative.
func setRotation(offsets []float64, q detmath.Quat) {
	sign := math.Copysign(1, float64(q.W))
	offsets[0], offsets[1], offsets[2] = sign*float64(q.X), sign*float64(q.Y), sign*float64(q.Z)
}
