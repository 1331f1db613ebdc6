package actor

import (
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

// A Flow is the direction in which one part of a transform is copied.
type Flow uint8

const (
	// None leaves each its own.
	None Flow = iota
	// EntityToActor has the owner follow the projectile.
	EntityToActor
	// ActorToEntity has the projectile follow the owner. For the position, that clears
	// its velocity and holds off its mover. It works offline and on a state-sync host,
	// whose clients have EntityToActor. Under lockstep it is None, and EntityToActor
	// while the session fast-forwards.
	ActorToEntity
)

// TickOrder implements [gameplay.Orderer]: after the actors that may move the owner, and
// before the camera. The owner has followed the projectile before any of them tick.
func (c *Component) TickOrder() int { return 100 }

// Tick implements [gameplay.Ticker].
func (c *Component) Tick(*gameplay.Actor, time.Duration) { c.Sync() }

// Sync copies between the two transforms now, as each tick does. Each is set once, and
// they keep their Offset.
func (c *Component) Sync() { c.sync(true) }

func (c *Component) sync(write bool) {
	e := c.Entity()
	if e.IsZero() {
		return
	}
	w, g := c.registry.world, c.registry.game
	entity, ok := w.Core.Transform(e)
	if !ok {
		return
	}
	drives := g.Session() == nil || g.Mirrored() && g.Authority()
	rules := !drives && (g.Mirrored() || g.Session().FastForwarding())
	follows := func(f Flow) bool { return f == EntityToActor || f == ActorToEntity && rules }
	actor := c.owner.Transform()
	if by := c.offset.Scale; follows(c.Scale) {
		scale := detmath.Vec3{X: entity.Scale.X / by.X, Y: entity.Scale.Y / by.Y, Z: entity.Scale.Z / by.Z}
		actor.Scale = turned(scale, c.offset.Rotation.Conjugate()).Scale
	}
	if follows(c.Rotation) {
		actor.Rotation = entity.Rotation.Mul(turned(actor.Scale, c.offset.Rotation).Rotation.Conjugate())
	}
	if follows(c.Position) {
		actor.Position = entity.Position.Sub(actor.Rotation.Rotate(c.offset.Position.Mul(actor.Scale)))
	}
	c.owner.SetTransform(actor)
	if write && drives {
		c.drive(e, entity, hierarchy.Compose(actor, c.offset))
	}
}

// turned returns what a rotation becomes under a scale, which may mirror it or swap its axes.
func turned(scale detmath.Vec3, rotation detmath.Quat) core.Transform {
	parent, local := core.DefaultTransform(), core.DefaultLocalTransform()
	parent.Scale, local.Rotation = scale, rotation
	return hierarchy.Compose(parent, local)
}

func (c *Component) drive(e ecs.Entity, entity, wanted core.Transform) {
	if c.Position == ActorToEntity {
		entity.Position = wanted.Position
	}
	if c.Rotation == ActorToEntity {
		entity.Rotation = wanted.Rotation
	}
	if c.Scale == ActorToEntity {
		entity.Scale = wanted.Scale
	}
	if finite(entity) {
		c.registry.world.Core.SetTransform(e, entity)
	} else if !c.warned {
		c.warned = true
		c.registry.game.Logger().Warn("actor: the owner is at a NaN or an infinity, so its projectile stays where it is", "class", c.owner.Class())
	}
	c.hold(e, c.Position == ActorToEntity)
}

// hold lets go only of what it held: a projectile that came to rest is Held too.
func (c *Component) hold(e ecs.Entity, held bool) {
	w := c.registry.world.Projectile
	if held {
		w.SetFlightVelocity(e, detmath.Vec3{})
		if !w.HasHeld(e) {
			w.AddHeld(e, projectiledata.Held{})
		}
	} else if c.holding {
		w.RemoveHeld(e)
	}
	c.holding = held
}

func finite(t core.Transform) bool {
	return t.Position.IsFinite() && t.Rotation.IsFinite() && t.Scale.IsFinite()
}

func (c *Component) checkOffset() error {
	if s := c.Offset.Scale; !finite(core.Transform(c.Offset)) || s.X == 0 || s.Y == 0 || s.Z == 0 {
		return fmt.Errorf("%w: the Offset is %v: give finite numbers, and no scale of 0", projectile.ErrInvalid, c.Offset)
	}
	return nil
}
