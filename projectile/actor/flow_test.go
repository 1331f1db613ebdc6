package actor_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func turned(position vec, degrees, scale float32) core.Transform {
	return core.Transform{Position: position, Rotation: detmath.QuatAxisAngle(vec{Z: 1}, degrees*math.Pi/180), Scale: vec{X: scale, Y: scale, Z: scale}}
}

func flows(position, rotation, scale actor.Flow) func(*actor.Component) {
	return func(c *actor.Component) { c.Position, c.Rotation, c.Scale = position, rotation, scale }
}

func same(t *testing.T, got, want core.Transform) {
	t.Helper()
	near(t, got.Position, want.Position)
	near(t, got.Rotation.Rotate(vec{X: 1}), want.Rotation.Rotate(vec{X: 1}))
	near(t, got.Scale, want.Scale)
}

func TestEachPartOfTheTransformFlowsItsOwnWayAtOnce(t *testing.T) {
	entity, owner := turned(vec{X: 1}, 30, 2), turned(vec{Y: 5}, 70, 3)
	for i := range actor.Flow(27) {
		p := newPeer(t)
		r := p.spawn("Local", flows(i%3, i/3%3, i/9))
		p.world.Core.SetTransform(r.Entity(), entity)
		r.actor.SetTransform(owner)
		r.Sync()
		mix := func(own, other core.Transform, takes actor.Flow) core.Transform {
			from := map[bool]core.Transform{false: own, true: other}
			return core.Transform{Position: from[r.Position == takes].Position, Rotation: from[r.Rotation == takes].Rotation, Scale: from[r.Scale == takes].Scale}
		}
		same(t, r.actor.Transform(), mix(owner, entity, actor.EntityToActor))
		same(t, p.place(r.Entity()), mix(entity, owner, actor.ActorToEntity))
	}
}

func TestTheOffsetThatItWasBoundWithIsKeptBothWays(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local", flows(actor.EntityToActor, actor.EntityToActor, actor.EntityToActor), func(c *actor.Component) {
		c.Offset = core.LocalTransform(turned(vec{X: 2}, 90, 2))
	})
	same(t, p.place(r.Entity()), turned(vec{X: 2, Z: 1}, 90, 2))
	r.Offset = core.DefaultLocalTransform()
	p.world.Core.SetTransform(r.Entity(), turned(vec{X: 10}, 180, 6))
	r.Sync()
	same(t, r.actor.Transform(), turned(vec{X: 10, Y: -6}, 90, 3))

	flows(actor.ActorToEntity, actor.ActorToEntity, actor.ActorToEntity)(r.Component)
	r.actor.SetTransform(turned(vec{}, -90, 1))
	r.Sync()
	same(t, p.place(r.Entity()), turned(vec{Y: -2}, 0, 2))
}

func TestDrivingThePositionClearsTheVelocityAndHoldsOffTheMover(t *testing.T) {
	for _, letGo := range []func(rig){func(r rig) { r.Position = actor.None }, func(r rig) { r.Unbind() }} {
		p := newPeer(t)
		r := p.spawn("Local", towards(vec{X: 50, Z: 1}))
		p.run(6)
		e := r.Entity()
		r.Position = actor.ActorToEntity
		r.Sync()
		velocity, _ := p.world.Projectile.FlightVelocity(e)
		equal(t, velocity, vec{})
		p.schedule.Step()
		near(t, p.place(e).Position, vec{X: 1, Z: 1})
		letGo(r)
		r.Sync()
		p.run(6)
		near(t, p.place(e).Position, vec{X: 2, Z: 1})
	}
}

func TestAnOwnerAtANaNNeverMovesItsProjectile(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local", flows(actor.ActorToEntity, actor.None, actor.None))
	r.actor.SetTransform(at(vec{X: float32(math.NaN())}))
	p.run(3)
	near(t, p.place(r.Entity()).Position, vec{Z: 1})
	equal(t, strings.Count(p.warnings.String(), "NaN"), 1)
}

func TestAMirroredOwnerIsFoundAgainFromItsProjectile(t *testing.T) {
	for degrees, scale := range map[float32]vec{30: {X: -1, Y: 1, Z: 1}, 90: {X: -2, Y: 1, Z: 3}} {
		p, owner := newPeer(t), turned(vec{X: 4}, 20, 1)
		r := p.spawn("Local", flows(actor.ActorToEntity, actor.ActorToEntity, actor.ActorToEntity), func(c *actor.Component) {
			c.Offset = core.LocalTransform(turned(vec{X: 2}, degrees, 2))
		})
		owner.Scale = scale
		r.actor.SetTransform(owner)
		r.Sync()
		r.actor.SetTransform(core.DefaultTransform())
		flows(actor.EntityToActor, actor.EntityToActor, actor.EntityToActor)(r.Component)
		r.Sync()
		same(t, r.actor.Transform(), owner)
	}
}
