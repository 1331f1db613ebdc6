package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// extras are a chunk's optional fragments, each nil if it is absent.
type extras struct {
	pierces   ecs.ReadOnly[pd.Pierce]
	bounces   ecs.ReadOnly[pd.Bounce]
	offspring ecs.ReadOnly[pd.Offspring]
	blasts    []pd.Blast
	beams     []pd.Beam
}

func extrasOf(c views.LaunchChunk) (x extras) {
	x.pierces, _ = c.Pierce()
	x.bounces, _ = c.Bounce()
	x.offspring, _ = c.Offspring()
	x.blasts, _ = c.Blast()
	x.beams, _ = c.Beam()
	return x
}

func (x *extras) check(c *limits.Check, row int) {
	if x.pierces != nil {
		c.Pierce(x.pierces[row])
	}
	if x.bounces != nil {
		c.Bounce(x.bounces[row])
	}
	if x.offspring != nil {
		c.Offspring(x.offspring[row])
	}
	if x.blasts != nil {
		c.Blast(x.blasts[row])
	}
	if x.beams != nil {
		c.Beam(x.beams[row])
	}
}

func (x *extras) apply(row int, size, damage float32, heading vec) {
	if x.blasts != nil {
		b := &x.blasts[row]
		b.Damage, b.Radius, b.Inner = float32(b.Damage*damage), float32(b.Radius*size), float32(b.Inner*size)
	}
	if x.beams != nil {
		b := &x.beams[row]
		b.Damage, b.Radius, b.Direction = float32(b.Damage*damage), float32(b.Radius*size), heading
	}
}
