package actor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

// A Component binds its actor, the owner, to one projectile at a time. Make it with
// [New]. Its methods work from the owner's StageInitialize to its EndPlay.
type Component struct {
	// Config is the projectile's template. With none, the component waits for [Component.Bind].
	Config ecs.TemplateID
	// Manual has it wait for [Component.Initialize]. Otherwise it spawns when it begins play.
	Manual bool
	// Params are those of the spawn. Their Mode, and not the config's, says how the
	// projectile moves, unless it is set to ModeDefault.
	Params projectiledata.Params
	// Offset is where the projectile is relative to the owner. It is read when they are bound.
	Offset core.LocalTransform
	// Position, Rotation and Scale say which of the two sets the other's.
	Position, Rotation, Scale Flow
	// Receiver is the actor whose components hear of the launch, hits and death. If it is unset
	// when the projectile is bound, it becomes the owner.
	Receiver gameplay.Ref
	// OnInitialized, if set, is called when the component has found its projectile: after
	// a spawn, a bind or a reconnect, but not again after a rollback.
	OnInitialized func(*Component)
	// OnRebound, if set, is called when it has found the same projectile again: after a
	// rollback, a restore or a reconnect, or when the projectile comes back into view.
	OnRebound func(*Component)

	made     bool
	owner    *gameplay.Actor
	registry *registry
	slot     uint32

	// id is that of the binding. It is 0 if there is none, or only this peer knows of it.
	id uint64
	// dropped is the last that it unbound, which a session's world may still have.
	dropped uint64
	entity  ecs.Entity
	// announced is the last binding that OnInitialized was told of.
	announced       sighting
	offset          core.LocalTransform
	holding, warned bool
	// restores is the session's count when it last found the projectile, and missed says
	// that the world has lacked it since.
	restores uint64
	missed   bool
	// told says that it has heard this update's reports, ahead of the others.
	told bool
}

type sighting struct {
	id     uint64
	entity ecs.Entity
	epoch  int
}

// A HitWatcher on the receiving actor hears of each hit once, when no rollback can undo it.
type HitWatcher interface {
	ProjectileHit(a *gameplay.Actor, c *Component, hit projectiledata.Hit)
}

// A SpawnWatcher is a [HitWatcher] for the launch of a projectile that the component spawned.
type SpawnWatcher interface {
	ProjectileSpawned(a *gameplay.Actor, c *Component, spawned projectiledata.Spawned)
}

// A DeathWatcher is a [HitWatcher] for the projectile's end.
type DeathWatcher interface {
	ProjectileDied(a *gameplay.Actor, c *Component, died projectiledata.Died)
}

var errIdle = errors.New("actor: the component's owner is not initialized, or has ended: call this from BeginPlay on")

// New returns a component in mode Static, whose owner takes the projectile's position
// and rotation. config may be 0.
func New(config ecs.TemplateID) *Component {
	c := &Component{
		Config: config, Params: projectiledata.DefaultParams(), Offset: core.DefaultLocalTransform(),
		Position: EntityToActor, Rotation: EntityToActor, made: true,
	}
	c.Params.Mode = projectiledata.ModeStatic
	return c
}

// Of returns the component that is bound to an entity, or nil.
func Of(g *gameplay.Game, e ecs.Entity) *Component {
	if r, ok := gameplay.Find[*registry](g.Instance()); ok && !e.IsZero() {
		for _, c := range r.components {
			if c.entity == e && c.Entity() == e {
				return c
			}
		}
	}
	return nil
}

// Owner returns its actor, or nil outside the time in which its methods work.
func (c *Component) Owner() *gameplay.Actor { return c.owner }

// ID returns the unique ID by which every peer finds the projectile, or 0 if it has none.
func (c *Component) ID() uint64 { return c.id }

// Initialized reports whether it is bound, or has asked to be. The projectile's death
// does not change that: call [Component.Unbind] before the next.
func (c *Component) Initialized() bool { return c.id != 0 || !c.entity.IsZero() }

// Entity returns the projectile, or none while the world lacks it.
func (c *Component) Entity() ecs.Entity {
	if c.owner != nil {
		w := c.registry.world
		if b, _ := w.Binding(c.entity); w.Alive(c.entity) && (c.id == 0 || b.Key.ID == c.id) {
			return c.entity
		}
	}
	return ecs.Entity{}
}

// Stage implements [gameplay.Stager].
func (c *Component) Stage(a *gameplay.Actor, stage gameplay.Stage) {
	if !c.made {
		panic("actor: the Component lacks its defaults: make it with New")
	}
	switch stage {
	case gameplay.StageInitialize:
		c.owner, c.registry = a, registryOf(a.Game())
		c.slot = uint32(slices.IndexFunc(a.Components(), func(other gameplay.Component) bool { return other == c }))
		c.registry.add(c)
	case gameplay.StageBeginDestroy:
		c.EndPlay(a, gameplay.Destroyed) // for an owner that never began
	default:
	}
}

// BeginPlay implements [gameplay.Beginner].
func (c *Component) BeginPlay(a *gameplay.Actor) {
	g := a.Game()
	if c.registry.adopt(c); c.owner == nil || c.Manual || c.Config == 0 || c.Initialized() || !c.decides() {
		return
	}
	if err := c.Initialize(); err != nil {
		g.Logger().Warn(err.Error(), "class", a.Class())
	}
}

// PreEndPlay implements [gameplay.PreEnder]. It tells the events that came with the owner's end.
func (c *Component) PreEndPlay(*gameplay.Actor) (ready bool) {
	if c.owner != nil {
		c.registry.tell(c)
		c.told = true
	}
	return true
}

// EndPlay implements [gameplay.Ender]. It despawns the projectile, in a session by the
// authority's command, and unbinds.
func (c *Component) EndPlay(*gameplay.Actor, gameplay.Reason) {
	if c.owner != nil {
		c.release(bindingdata.VerbDespawn)
		c.registry.remove(c)
		c.owner = nil
	}
}

// decides reports whether this peer may change the component's projectile.
func (c *Component) decides() bool {
	g := c.owner.Game()
	return g.Session() == nil || g.Authority() && c.owner.Replicated()
}

// Template returns a copy of Config's template, to change for [Component.InitializeFrom].
func (c *Component) Template() (*ecs.Template, error) {
	if c.owner == nil {
		return nil, errIdle
	}
	t := c.registry.world.Template(c.Config)
	if t == nil {
		return nil, fmt.Errorf("%w: the component's Config is unset or unknown: check its qualified name, and that the world has its assets", projectile.ErrTemplate)
	}
	return t, nil
}

// Initialize spawns the projectile from Config, at the owner. See [Component.InitializeFrom].
func (c *Component) Initialize() error {
	t, err := c.Template()
	if err != nil && !c.Initialized() {
		return err
	}
	return c.InitializeFrom(t)
}

// InitializeFrom spawns the projectile from a template, which it does not change. Offline
// that happens at once. In a session only the authority may, for a replicated owner: every
// peer spawns on the same tick, and binds in its next update.
//
// If the component is initialized already, it warns and returns nil.
func (c *Component) InitializeFrom(t *ecs.Template) error {
	switch {
	case c.owner == nil:
		return errIdle
	case c.Initialized():
		c.owner.Game().Logger().Warn("actor: the component is initialized already: unbind it first", "class", c.owner.Class())
		return nil
	case !c.owner.Game().Authority():
		return gameplay.ErrNotAuthority
	case !c.decides():
		return fmt.Errorf("actor: other peers lack the owner of this projectile: make class %s Replicated", c.owner.Class())
	}
	r, at := c.registry, hierarchy.Compose(c.owner.Transform(), c.Offset)
	if err := errors.Join(c.checkOffset(), projectile.Check(r.world.Projectile, t, at, c.Params)); err != nil {
		return err
	}
	made := new(ecs.Template)
	made.CopyFrom(t)
	launch, _ := projectiledata.LaunchKey.Get(t)
	launch.Params = c.Params
	projectiledata.LaunchKey.Set(made, launch)
	core.TransformKey.Set(made, at)
	bindingdata.BindingKey.Set(made, bindingdata.Binding{Own: true})
	overrides, err := r.world.AppendOverrides(nil, made)
	if err != nil {
		return fmt.Errorf("%w: %w", projectile.ErrInvalid, err)
	}
	o := bindingdata.Order{Verb: bindingdata.VerbSpawn, Template: t.ID()}
	if !o.Overrides.Assign(overrides...) {
		return fmt.Errorf("%w: its changed fragments take %d bytes, and %d fit: put them in the config", projectile.ErrTemplate, len(overrides), o.Overrides.Cap())
	}
	if r.game.Session() == nil {
		o.Projectile = r.world.SpawnFrom(made)
	}
	return c.claim(&o)
}

// Bind takes over a projectile that exists, as from a pool or another component. It does
// nothing if this one is initialized.
//
// In a session, the authority's call for a replicated owner binds on every peer. Any
// other only has the owner follow the handle on this peer, with no ID and no events.
func (c *Component) Bind(e ecs.Entity) error {
	switch {
	case c.owner == nil:
		return errIdle
	case c.Initialized():
		return nil
	case !c.registry.world.Projectile.HasShot(e):
		return fmt.Errorf("actor: %v is dead, or no projectile", e)
	}
	if err := c.checkOffset(); err != nil {
		return err
	}
	if !c.decides() {
		c.found(0, e)
		return nil
	}
	return c.claim(&bindingdata.Order{Verb: bindingdata.VerbBind, Projectile: e})
}

// claim gives the order's projectile a new binding to c.
func (c *Component) claim(o *bindingdata.Order) error {
	r := c.registry
	o.Number = r.next()
	o.Key = bindingdata.Key{ID: o.Number, Actor: c.owner.ID(), Slot: c.slot}
	if r.game.Session() == nil {
		r.world.Counters().Ordered = o.Number
		r.world.AddBinding(o.Projectile, bindingdata.Binding{Key: o.Key, Own: o.Verb == bindingdata.VerbSpawn})
		c.found(o.Number, o.Projectile)
		return nil
	}
	err := gameplay.Send(r.game, *o)
	if err == nil {
		c.take(o.Number)
	}
	return err
}

// take begins a binding, whose entity may be yet to come.
func (c *Component) take(id uint64) {
	delete(c.registry.byID, c.id)
	if c.id, c.offset, c.entity, c.holding = id, c.Offset, (ecs.Entity{}), false; id != 0 {
		c.registry.byID[id] = c
	}
	if c.Receiver == (gameplay.Ref{}) {
		c.Receiver = c.owner.Ref()
	}
}

func (c *Component) found(id uint64, e ecs.Entity) {
	if id != c.id || id == 0 {
		c.take(id)
	}
	now, restores := sighting{id, e, c.registry.epoch}, c.registry.restores()
	fresh := now != c.announced
	again := id != 0 && id == c.announced.id && (fresh || c.missed || restores != c.restores)
	c.entity, c.announced, c.restores, c.missed = e, now, restores, false
	if fresh || again {
		c.sync(false)
	}
	if fresh && c.OnInitialized != nil {
		c.OnInitialized(c)
	}
	if again && c.OnRebound != nil && c.id == id {
		c.OnRebound(c)
	}
}

// Unbind lets the projectile fly on by itself, on every peer if this one spawns for the
// owner. It sets the three flows to None, and unsets Receiver if that is the owner.
func (c *Component) Unbind() {
	if c.owner != nil {
		c.release(bindingdata.VerbUnbind)
	}
}

func (c *Component) release(verb bindingdata.Verb) {
	r, e := c.registry, c.Entity()
	switch online := r.game.Session() != nil; {
	case online && c.id != 0:
		c.hold(e, false)
		if c.dropped = c.id; c.decides() {
			if err := gameplay.Send(r.game, bindingdata.Order{Number: r.next(), Verb: verb, Key: bindingdata.Key{ID: c.id}}); err != nil {
				r.game.Logger().Warn(err.Error(), "class", c.owner.Class())
			}
		}
	case online:
		c.hold(e, false)
	case verb == bindingdata.VerbDespawn:
		r.world.Despawn(e)
	default:
		c.hold(e, false)
		r.world.RemoveBinding(e)
	}
	delete(r.byID, c.id)
	c.id, c.entity, c.announced, c.holding = 0, ecs.Entity{}, sighting{}, false
	c.Position, c.Rotation, c.Scale = None, None, None
	if c.Receiver == c.owner.Ref() {
		c.Receiver = gameplay.Ref{}
	}
}
