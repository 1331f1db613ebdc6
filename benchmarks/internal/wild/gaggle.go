package wild

// Logic implements Systems.
type Logic struct{}

// Gaggle sums as the kernel Flock does.
func (Logic) Gaggle(s GaggleSystem) {
	for r := range s.Rows() {
		me, urge := r.Flyer(), Urge{}
		for o := range s.Others(r) {
			urge = Pushed(urge, me, o.Flyer())
		}
		r.SetUrge(urge)
	}
}

// Pushed adds one mate to an urge.
func Pushed(u Urge, me, mate Flyer) Urge {
	x, y := me.At.X-mate.At.X, me.At.Y-mate.At.Y
	k := 1 / (float32(x*x) + float32(y*y) + 0.01)
	u.Push.X += float32(x*k) + float32((mate.Motion.X-me.Motion.X)*0.1)
	u.Push.Y += float32(y*k) + float32((mate.Motion.Y-me.Motion.Y)*0.1)
	u.Mates++
	return u
}
