package projectile

import (
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The errors of [Spawn] and [Check] wrap one of these.
var (
	// ErrTemplate means that the template is nil, or is not a projectile's.
	ErrTemplate = errors.New("projectile: bad template")
	// ErrInvalid means that a number is NaN, infinite or out of range, or that the mode is unknown.
	ErrInvalid = errors.New("projectile: bad value")
	// ErrUnreachable means that no ballistic arc leads to the target.
	ErrUnreachable = errors.New("projectile: the target is out of reach: raise the speed, or set Farthest")
)

// Spawn makes a projectile from outside a system. It starts in the next Physics
// phase. at and params replace the template's Transform and Params, and t is not
// changed. After an error from [Check] the world is unchanged.
func Spawn(w *pd.World, t *ecs.Template, at core.Transform, params pd.Params) (ecs.Entity, error) {
	if err := Check(w, t, at, params); err != nil {
		return ecs.Entity{}, err
	}
	e := w.SpawnFrom(t)
	w.Core.SetTransform(e, at)
	w.SetLaunchParams(e, params)
	return e, nil
}

// Check returns the error that [Spawn] would, and changes nothing. It checks the
// values of all four modes.
func Check(w *pd.World, t *ecs.Template, at core.Transform, params pd.Params) error {
	if t == nil {
		return fmt.Errorf("%w: it is nil: check its qualified name, and that the world has its assets", ErrTemplate)
	}
	s := start{launch: new(pd.Launch)}
	if !s.read(t) {
		return fmt.Errorf("%w: %s lacks a projectile's fragments: start it from projectile.Ballistic", ErrTemplate, t.Name())
	}
	s.at, s.launch.Params = at, params
	if s.mode() > pd.ModeTracking {
		return fmt.Errorf("%w: the mode is %v: give one of the four", ErrInvalid, s.mode())
	}
	var c limits.Check
	checkAll(&c, t, &s)
	if faults := c.Take(); len(faults) > 0 {
		return fmt.Errorf("%w: %s", ErrInvalid, faults[0].String())
	}
	if s.mode() == pd.ModeBallistic {
		s.gravity, s.rate = w.Collision.Gravity().Acceleration, float64(w.TickRate())
		s.locate(w.Core.TransformPosition(params.TargetEntity))
		if s.throw() == pd.ReasonUnreachable && !s.launch.Ballistic.Farthest {
			return ErrUnreachable
		}
	}
	return nil
}

// read takes the values of a template, and reports whether it is a projectile's.
func (s *start) read(t *ecs.Template) bool {
	var has [5]bool
	s.at, has[0] = core.TransformKey.Get(t)
	*s.launch, has[1] = pd.LaunchKey.Get(t)
	s.shot, has[2] = pd.ShotKey.Get(t)
	s.flight, has[3] = pd.FlightKey.Get(t)
	_, has[4] = pd.ProgressKey.Get(t)
	return has == [5]bool{true, true, true, true, true}
}

// checkAll takes an absent fragment as zero, which breaks no limit.
func checkAll(c *limits.Check, t *ecs.Template, s *start) {
	c.Transform(&s.at)
	c.Body(&s.shot, &s.flight)
	c.Launch(s.launch, pd.ModeDefault)
	c.Pierce(valueOf(pd.PierceKey, t))
	c.Bounce(valueOf(pd.BounceKey, t))
	c.Blast(valueOf(pd.BlastKey, t))
	c.Beam(valueOf(pd.BeamKey, t))
	c.Offspring(valueOf(pd.OffspringKey, t))
}

func valueOf[T any](key ecs.FragmentKey[T], t *ecs.Template) T {
	value, _ := key.Get(t)
	return value
}
