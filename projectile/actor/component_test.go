package actor_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

func TestTheComponentsModeAndNotTheConfigsPicksTheSpawnPath(t *testing.T) {
	for _, mode := range []pd.Mode{pd.ModeStatic, pd.ModeInterped, pd.ModeBallistic, pd.ModeTracking} {
		p := newPeer(t)
		r := p.spawn("Local", towards(vec{X: 20}), func(c *actor.Component) { c.Params.Mode = mode })
		p.run(2)
		shot, _ := p.world.Projectile.Shot(r.Entity())
		equal(t, shot.Mode, mode)
		equal(t, p.place(r.Entity()).Position.X > 0, mode != pd.ModeStatic)
	}
}

func TestTheDefaultModeDiffersFromAConfigs(t *testing.T) {
	equal(t, actor.New(0).Params.Mode, pd.ModeStatic)
	equal(t, pd.DefaultShot().Mode, pd.ModeBallistic)
}

func TestAnUnknownModeOrABadNumberIsAnErrorAndSpawnsNothing(t *testing.T) {
	nan := float32(math.NaN())
	for _, spoil := range []func(*actor.Component, *ecs.Template){
		func(c *actor.Component, _ *ecs.Template) { c.Params.Mode = 9 },
		func(c *actor.Component, _ *ecs.Template) { c.Params.Target.X = nan },
		func(c *actor.Component, _ *ecs.Template) { c.Params.Multipliers.Static.Damage = float32(math.Inf(1)) },
		func(c *actor.Component, _ *ecs.Template) { c.Offset.Scale.Y = 0 },
		func(_ *actor.Component, t *ecs.Template) { hangar.PayloadKey.Set(t, hangar.Payload{Charge: nan}) },
	} {
		p := newPeer(t)
		r := p.spawn("Local", manual)
		template, err := r.Template()
		check(t, err)
		spoil(r.Component, template)
		equal(t, errors.Is(r.InitializeFrom(template), projectile.ErrInvalid), true)
		equal(t, !r.Initialized() && p.world.Len() == 0, true)
	}
}

func TestItsFieldsHoldTheSpawnParameters(t *testing.T) {
	p := newPeer(t)
	shooter, ignored, target := p.drum(vec{Z: 1}), p.drum(vec{X: 2, Z: 1}), p.drum(vec{X: 5, Z: 1})
	r := p.spawn("Local", func(c *actor.Component) {
		c.Params.Mode, c.Params.TargetEntity, c.Params.Direction, c.Params.Instigator = pd.ModeTracking, target, vec{X: 1}, shooter
		c.Params.Ignore.Append(ignored)
		c.Params.Multipliers.Tracking.Damage, c.Params.Multipliers.Static.Damage = 3, 7
	})
	p.run(20)
	equal(t, r.heard(), "initialized")
	p.run(20)
	equal(t, r.heard(), "initialized hit:3 died:Spent")
}

func TestAutoSpawnsAtBeginPlayAndManualWaits(t *testing.T) {
	p := newPeer(t)
	auto, waiting := p.spawn("Local"), p.spawn("Local", manual)
	near(t, p.place(auto.Entity()).Position, vec{Z: 1})
	p.run(3)
	equal(t, !waiting.Initialized() && p.projectiles() == 1, true)
	check(t, waiting.Initialize())
	equal(t, waiting.heard() == "initialized" && p.projectiles() == 2 && waiting.ID() != auto.ID(), true)
}

func TestItIsDormantWithoutAConfig(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local", func(c *actor.Component) { c.Config = 0 })
	p.run(3)
	equal(t, !r.Initialized() && p.warnings.Len() == 0, true)
	_, err := r.Template()
	equal(t, errors.Is(err, projectile.ErrTemplate) && errors.Is(r.Initialize(), projectile.ErrTemplate), true)
}

func TestAFailedAutoSpawnWarnsWithItsCause(t *testing.T) {
	p := newPeer(t)
	p.spawn("Local", func(c *actor.Component) { c.Params.Mode, c.Params.Target.X = pd.ModeBallistic, 1e4 })
	equal(t, strings.Contains(p.warnings.String(), "out of reach"), true)
}

func TestASecondInitializationWarnsAndSucceeds(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local")
	check(t, r.Initialize())
	equal(t, strings.Count(p.warnings.String(), "initialized already") == 1 && p.projectiles() == 1, true)
}

func TestItsMethodsFailOutsidePlay(t *testing.T) {
	c := actor.New(hangar.MissileTemplate)
	c.Unbind()
	c.Sync()
	equal(t, c.Initialize() != nil && c.Bind(ecs.Entity{}) != nil && c.Entity().IsZero(), true)
}

func TestATemplateMayBeChangedBeforeItSpawns(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local", manual)
	template, err := r.Template()
	check(t, err)
	hangar.PayloadKey.Set(template, hangar.Payload{Charge: 4})
	check(t, r.InitializeFrom(template))
	charge, _ := p.world.PayloadCharge(r.Entity())
	equal(t, charge == 4 && !p.world.HasPayload(p.spawn("Local").Entity()), true)
}

func TestAPooledComponentBindsToAnExistingEntityUnlessItIsBound(t *testing.T) {
	p := newPeer(t)
	r, e := p.spawn("Local", manual), p.world.Spawn(pd.StaticTemplate)
	equal(t, r.Bind(p.drum(vec{X: 9})) != nil, true)
	check(t, errors.Join(r.Bind(e), r.Bind(p.world.Spawn(pd.StaticTemplate))))
	equal(t, r.Entity() == e && r.Receiver.Get() == r.actor && r.Position == actor.EntityToActor, true)
	equal(t, r.heard(), "initialized")
}

func TestAnEntityLeadsToItsComponent(t *testing.T) {
	p := newPeer(t)
	equal(t, actor.Of(p.Game, p.drum(vec{X: 9})), nil)
	r := p.spawn("Local")
	e := r.Entity()
	equal(t, actor.Of(p.Game, e), r.Component)
	p.world.Despawn(e)
	for _, other := range []ecs.Entity{{}, e, p.world.Spawn(pd.StaticTemplate)} {
		equal(t, actor.Of(p.Game, other), nil)
	}
}

func TestUnbindingResetsTheComponentAndSparesTheProjectile(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local", towards(vec{X: 1}))
	e := r.Entity()
	r.Unbind()
	equal(t, p.world.Alive(e) && actor.Of(p.Game, e) == nil && !r.Initialized() && r.Receiver == gameplay.Ref{}, true)
	equal(t, [3]actor.Flow{r.Position, r.Rotation, r.Scale}, [3]actor.Flow{})
	p.run(20)
	check(t, r.Initialize())
	p.run(20)
	equal(t, r.heard(), "initialized initialized died:Arrival")
}

func TestUnbindingClearsOnlyWhatIsItsOwn(t *testing.T) {
	p := newPeer(t)
	first, second := p.spawn("Local"), p.spawn("Local", manual)
	e := first.Entity()
	first.Receiver = second.actor.Ref()
	check(t, second.Bind(e))
	first.Unbind()
	equal(t, actor.Of(p.Game, e) == second.Component && first.Receiver.Get() == second.actor, true)
}

func TestEventsGoToTheReceivingActor(t *testing.T) {
	p := newPeer(t)
	p.drum(vec{X: 1, Z: 1})
	listener := p.spawn("Local", manual)
	r := p.spawn("Local", towards(vec{X: 5, Z: 1}), func(c *actor.Component) { c.Receiver = listener.actor.Ref() })
	for range 30 { // no event is lost among many steps
		p.schedule.Step()
	}
	p.run(700)
	equal(t, r.heard(), "initialized")
	equal(t, listener.heard(), "hit:1 died:Spent")
	equal(t, p.world.Len(), 3) // the drum, and the human's state and its record
}

func TestADeathAtLaunchIsTold(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Local")
	p.world.Projectile.SetFlightRadius(r.Entity(), -1)
	p.run(1)
	equal(t, r.heard(), "initialized died:Invalid")
}

func TestEndingPlayOfflineDespawnsDirectly(t *testing.T) {
	p := newPeer(t)
	r, idle := p.spawn("Local"), p.spawn("Local", manual)
	check(t, errors.Join(idle.actor.Destroy(), r.actor.Destroy()))
	equal(t, p.world.Len() == 0 && !r.Initialized(), true)
}

func TestAfterARestoreItRetriesUntilItsEntityExistsAndKeepsItsFlows(t *testing.T) {
	p := newPeer(t)
	p.run(3)
	before := p.world.AppendSnapshot(nil)
	r := p.spawn("Local", towards(vec{X: 50}), func(c *actor.Component) { c.Rotation, c.Scale = actor.None, actor.EntityToActor })
	p.run(3)
	e, after := r.Entity(), p.world.AppendSnapshot(nil)
	check(t, p.world.Restore(before))
	equal(t, p.world.Spawn(pd.StaticTemplate), e) // a stranger with its handle
	p.run(3)
	equal(t, r.Entity().IsZero() && actor.Of(p.Game, e) == nil, true)
	check(t, p.world.Restore(after))
	p.run(1)
	equal(t, r.Entity(), e)
	equal(t, [3]actor.Flow{r.Position, r.Rotation, r.Scale}, [3]actor.Flow{actor.EntityToActor, actor.None, actor.EntityToActor})
	equal(t, r.actor.Transform().Position, p.place(e).Position)
}

func TestAComponentWhoseProjectileIsInTheWorldSpawnsNoOther(t *testing.T) {
	p := newPeer(t)
	r := p.spawn("Shared")
	p.run(3)
	loaded := newPeer(t)
	check(t, loaded.world.Load(p.world.AppendSnapshot(nil)))
	loaded.run(3)
	equal(t, rigOf(loaded.Actor(r.actor.ID())).Entity(), r.Entity())
	equal(t, loaded.projectiles(), 1)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	p := newPeer(t)
	follower := p.spawn("Shared", towards(vec{X: 1000}))
	p.spawn("Local", func(c *actor.Component) { c.Position = actor.ActorToEntity })
	p.run(10)
	equal(t, alloctest.Steady(func() { p.run(1000) }), 0)
	equal(t, follower.actor.Transform().Position.X > 250 && p.projectiles() == 2, true)
}
