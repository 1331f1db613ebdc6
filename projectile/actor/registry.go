package actor

import (
	"cmp"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A registry is the subsystem that finds each component's projectile and tells its
// events. The first component adds it to the game's instance.
type registry struct {
	game       *gameplay.Game
	world      *bindingdata.World
	components []*Component
	byID       map[uint64]*Component
	// number is that of the last order.
	number uint64

	session gameplay.Session
	// renewed says that the session is not the first, and has yet to bring its state.
	renewed bool
	// epoch counts the states that such sessions have brought.
	epoch int

	bound   []boundEntity
	reports []bindingdata.Report
}

type boundEntity struct {
	key    bindingdata.Key
	entity ecs.Entity
}

func registryOf(g *gameplay.Game) *registry {
	r, ok := gameplay.Find[*registry](g.Instance())
	if !ok {
		r = &registry{game: g, world: bindingdata.Bind(g.World()), byID: map[uint64]*Component{}, session: g.Session()}
		g.Instance().Add(r)
	}
	return r
}

func (r *registry) add(c *Component) { r.components = append(r.components, c) }

func (r *registry) remove(c *Component) {
	r.components = slices.DeleteFunc(r.components, func(other *Component) bool { return other == c })
}

func (r *registry) next() uint64 {
	r.number = max(r.number, r.world.Counters().Ordered) + 1
	return r.number
}

// TickOrder is after the game's subsystems and before its mode.
func (r *registry) TickOrder() int { return -350 }

// Tick looks for every projectile by its ID, so a restore needs no notice.
func (r *registry) Tick(*gameplay.Actor, time.Duration) {
	r.followSession()
	r.bound = r.bound[:0]
	for row := range r.world.Bindings().Rows() { // hooks may change the world, so they run after the loop
		r.bound = append(r.bound, boundEntity{row.Binding().Key, row.Entity()})
	}
	for _, b := range r.bound {
		if c := r.owner(b.key); c != nil && c.accepts(b.key.ID) && r.world.HasBinding(b.entity) {
			c.found(b.key.ID, b.entity)
		}
	}
	for _, c := range r.components {
		c.missed = c.missed || c.Entity().IsZero()
		c.sync(false)
	}
	r.tell(nil)
	for _, c := range r.components {
		c.told = false
	}
}

// followSession notes when a new session has brought its state.
func (r *registry) followSession() {
	s := r.game.Session()
	if s != r.session {
		r.session, r.renewed = s, r.session != nil
	}
	if r.renewed && (s == nil || s.Restores() > 0) {
		r.renewed = false
		r.epoch++
	}
}

func (r *registry) restores() uint64 {
	if s := r.game.Session(); s != nil {
		return s.Restores()
	}
	return 0
}

// adopt binds a new component to the projectile that the world has for it.
func (r *registry) adopt(c *Component) {
	var mine boundEntity
	for row := range r.world.Bindings().Rows() {
		if key := row.Binding().Key; key.Actor != 0 && key.Actor == c.owner.ID() && key.Slot == c.slot && key.ID > mine.key.ID {
			mine = boundEntity{key, row.Entity()}
		}
	}
	if mine.key.ID != 0 && c.accepts(mine.key.ID) {
		c.found(mine.key.ID, mine.entity)
	}
}

// owner returns the component that a binding is or was for, or nil.
func (r *registry) owner(key bindingdata.Key) *Component {
	if c := r.byID[key.ID]; c != nil && c.owner.ID() == key.Actor {
		return c
	}
	if a := r.game.Actor(key.Actor); a != nil && uint64(key.Slot) < uint64(len(a.Components())) {
		if c, ok := a.Components()[key.Slot].(*Component); ok && c.owner != nil && key.ID > c.dropped {
			return c
		}
	}
	return nil
}

// accepts reports whether a binding for c is its present one. Only a save can bring back an older one.
func (c *Component) accepts(id uint64) bool {
	return id >= c.id || c.registry.session == nil && c.Entity().IsZero()
}

// tell delivers the reports that are news in this update, in order: to one component, or
// with nil to all that have yet to hear them.
func (r *registry) tell(only *Component) {
	first, end := r.game.News()
	r.reports = r.reports[:0]
	for row := range r.world.Reports().Rows() {
		tick := row.ReportTick()
		r.game.Confirmed(tick) // asking has the authority confirm it
		if first <= tick && tick < end {
			r.reports = append(r.reports, row.Report())
		}
	}
	slices.SortFunc(r.reports, func(a, b bindingdata.Report) int { return cmp.Compare(a.Serial, b.Serial) })
	for i := range r.reports {
		if c := r.owner(r.reports[i].Key); c != nil && !c.told && (only == nil || c == only) {
			c.deliver(&r.reports[i])
		}
	}
}

func (c *Component) deliver(report *bindingdata.Report) {
	if c.registry.session != nil && c.accepts(report.Key.ID) && c.announced.id != report.Key.ID {
		c.found(report.Key.ID, report.Impact.Projectile) // it came and went between two frames
	}
	receiver := c.Receiver.Get()
	for i := 0; receiver.Playing() && i < len(receiver.Components()); i++ {
		part := receiver.Components()[i]
		if w, ok := part.(SpawnWatcher); ok && report.Spawned {
			w.ProjectileSpawned(receiver, c, projectiledata.Spawned(report.Impact))
		}
		if w, ok := part.(HitWatcher); ok && !report.Spawned && !report.Died {
			w.ProjectileHit(receiver, c, projectiledata.Hit(report.Impact))
		}
		if w, ok := part.(DeathWatcher); ok && report.Died {
			w.ProjectileDied(receiver, c, projectiledata.Died(report.Impact))
		}
	}
}
