// Package limits holds the range of every number of a projectile.
package limits

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

const (
	// Farthest bounds a position, so that its square is finite. The movers hold positions to it too.
	Farthest = 1e18
	// largest bounds every other number, so that one times its multiplier is within Farthest.
	largest = 1e9
)

// A rule is what a number must be.
type rule struct {
	lo, hi float32
	text   string
}

var (
	signed   = &rule{-largest, largest, "give a number from -1e9 to 1e9"}
	unsigned = &rule{0, largest, "give a number from 0 to 1e9"}
	share    = &rule{0, 1, "give a number from 0 to 1"}
	place    = &rule{-Farthest / 2, Farthest / 2, "give a number from -5e17 to 5e17"}
	pitch    = &rule{-89.999, 89.999, "give degrees between -90 and 90"}
	scale    = &rule{1e-9, largest, "give a number from 1e-9 to 1e9, and start from DefaultParams"}
)

// A Fault is a number that breaks its rule. NaN breaks them all.
type Fault struct {
	Field string // such as Launch.Ballistic.Speed
	value float32
	rule  *rule
}

func (f Fault) String() string {
	return fmt.Sprintf("%s has the value %v: %s", f.Field, f.value, f.rule.text)
}

// A Check collects faults without allocating. Of very many it keeps the last.
type Check struct {
	faults [16]Fault
	count  uint
}

// Take returns the faults, which are valid until the next check, and starts afresh.
func (c *Check) Take() []Fault {
	n := min(c.count, uint(len(c.faults)))
	c.count = 0
	return c.faults[:n]
}

func (c *Check) number(x float32, r *rule, field string) {
	if !(x >= r.lo && x <= r.hi) {
		c.faults[c.count%16] = Fault{field, x, r}
		c.count++
	}
}

func (c *Check) vector(v detmath.Vec3, r *rule, field string) {
	c.number(v.X, r, field)
	c.number(v.Y, r, field)
	c.number(v.Z, r, field)
}

// Transform checks a place.
func (c *Check) Transform(t *core.Transform) {
	c.vector(t.Position, place, "Transform.Position")
	c.vector(detmath.Vec3{X: t.Rotation.X, Y: t.Rotation.Y, Z: t.Rotation.Z}, signed, "Transform.Rotation")
	c.number(t.Rotation.W, signed, "Transform.Rotation")
	c.vector(t.Scale, signed, "Transform.Scale")
}

// Body checks what every projectile keeps in flight.
func (c *Check) Body(shot *pd.Shot, flight *pd.Flight) {
	c.number(shot.Damage, signed, "Shot.Damage")
	c.vector(flight.Velocity, signed, "Flight.Velocity")
	c.number(flight.Radius, unsigned, "Flight.Radius")
	c.number(flight.GravityScale, signed, "Flight.GravityScale")
}

// Launch checks the values that all modes share, and those of one mode. Default stands for all four.
func (c *Check) Launch(l *pd.Launch, mode pd.Mode) {
	p := &l.Params
	c.number(l.Lifespan, unsigned, "Launch.Lifespan")
	c.vector(p.Target, place, "Params.Target")
	c.vector(p.TargetVelocity, signed, "Params.TargetVelocity")
	c.vector(p.Direction, signed, "Params.Direction")
	all := mode == pd.ModeDefault
	if all || mode == pd.ModeStatic {
		c.number(p.Multipliers.Static.Scale, scale, "Params.Multipliers.Static.Scale")
		c.number(p.Multipliers.Static.Damage, signed, "Params.Multipliers.Static.Damage")
	}
	if all || mode == pd.ModeInterped {
		c.interped(&l.Interped, &p.Multipliers.Interped)
	}
	if all || mode == pd.ModeBallistic {
		c.ballistic(&l.Ballistic, &p.Multipliers.Ballistic)
	}
	if all || mode == pd.ModeTracking {
		c.tracking(&l.Tracking, &p.Multipliers.Tracking)
	}
}

func (c *Check) interped(m *pd.InterpedMotion, by *pd.InterpedMultipliers) {
	c.number(m.Speed, unsigned, "Launch.Interped.Speed")
	for i := range m.Up {
		c.number(m.Forward[i], signed, "Launch.Interped.Forward")
		c.number(m.Side[i], signed, "Launch.Interped.Side")
		c.number(m.Up[i], signed, "Launch.Interped.Up")
	}
	c.vector(m.Spread, unsigned, "Launch.Interped.Spread")
	c.number(by.Scale, scale, "Params.Multipliers.Interped.Scale")
	c.number(by.Damage, signed, "Params.Multipliers.Interped.Damage")
	c.number(by.Speed, unsigned, "Params.Multipliers.Interped.Speed")
	c.vector(by.Offset, signed, "Params.Multipliers.Interped.Offset")
}

func (c *Check) ballistic(m *pd.BallisticMotion, by *pd.BallisticMultipliers) {
	c.number(m.Speed, unsigned, "Launch.Ballistic.Speed")
	c.number(m.Pitch, pitch, "Launch.Ballistic.Pitch")
	c.number(m.TopSpeed, unsigned, "Launch.Ballistic.TopSpeed")
	c.number(by.Scale, scale, "Params.Multipliers.Ballistic.Scale")
	c.number(by.Damage, signed, "Params.Multipliers.Ballistic.Damage")
	c.number(by.Speed, unsigned, "Params.Multipliers.Ballistic.Speed")
	c.number(by.Gravity, signed, "Params.Multipliers.Ballistic.Gravity")
	c.number(by.Pitch, signed, "Params.Multipliers.Ballistic.Pitch")
	if m.Solver == pd.SolverPitch {
		c.number(m.Pitch*by.Pitch, pitch, "Launch.Ballistic.Pitch times its multiplier")
	}
}

func (c *Check) tracking(m *pd.TrackingMotion, by *pd.TrackingMultipliers) {
	c.number(m.Speed, unsigned, "Launch.Tracking.Speed")
	c.number(m.Acceleration, unsigned, "Launch.Tracking.Acceleration")
	c.number(m.TopSpeed, unsigned, "Launch.Tracking.TopSpeed")
	c.number(m.Lateral, unsigned, "Launch.Tracking.Lateral")
	c.number(by.Scale, scale, "Params.Multipliers.Tracking.Scale")
	c.number(by.Damage, signed, "Params.Multipliers.Tracking.Damage")
	c.number(by.Speed, unsigned, "Params.Multipliers.Tracking.Speed")
	c.number(by.Acceleration, unsigned, "Params.Multipliers.Tracking.Acceleration")
	c.number(by.Lateral, unsigned, "Params.Multipliers.Tracking.Lateral")
}

// Pierce checks that fragment.
func (c *Check) Pierce(p pd.Pierce) { c.number(p.Cooldown, unsigned, "Pierce.Cooldown") }

// Bounce checks that fragment.
func (c *Check) Bounce(b pd.Bounce) {
	c.number(b.Restitution, share, "Bounce.Restitution")
	c.number(b.Friction, share, "Bounce.Friction")
}

// Blast checks that fragment.
func (c *Check) Blast(b pd.Blast) {
	c.number(b.Damage, signed, "Blast.Damage")
	c.number(b.Radius, unsigned, "Blast.Radius")
	c.number(b.Inner, unsigned, "Blast.Inner")
	c.number(b.Falloff, share, "Blast.Falloff")
}

// Beam checks that fragment.
func (c *Check) Beam(b pd.Beam) {
	c.number(b.Damage, signed, "Beam.Damage")
	c.number(b.Length, unsigned, "Beam.Length")
	c.number(b.Radius, unsigned, "Beam.Radius")
}

// Offspring checks that fragment.
func (c *Check) Offspring(o pd.Offspring) {
	for _, child := range o.Children.Slice() {
		c.vector(child.Spread, unsigned, "Offspring.Children.Spread")
		c.number(child.Range, unsigned, "Offspring.Children.Range")
	}
}
