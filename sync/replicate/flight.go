package replicate

import (
	"math"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// flights keeps the courses of the projectiles that some client sees. It checks them after every tick, so
// a client learns the very tick of a bounce or an end.
type flights struct {
	*courseCodec
	registry *registry
	world    *projectiledata.World
	rate     uint64
	// tick is the session's.
	tick uint64
	// tolerance is how far each number of a motion may be from its course: half a step, or any way if it is not sent.
	tolerance motion

	all []flyer
	// slots is indexed by handle.
	slots []flightSlot
}

type flyer struct {
	name
	// now is launch, flown to the present.
	now, launch course
	// erratic says that it changes course so often that its position is sent as any entity's. Each
	// change adds to busyUntil, which is a tick.
	erratic   bool
	busyUntil uint64
}

type flightSlot struct {
	// flyer is an index in flights.all plus 1, or 0.
	flyer int
	// ended had the slot, and was first missed at endStamp.
	ended    NetworkID
	endStamp uint64
}

const (
	// A projectile may change course burstOfTurns times at once, and turnsPerSecond after that. More
	// courses would take more bytes than its positions.
	burstOfTurns, turnsPerSecond = 12, 2
	// usualFlightSeconds is the time that a course is rounded for, if the projectile has no end in sight.
	usualFlightSeconds = 10
	// courseWeight is the least priority of news of a projectile that a client is flying the wrong way.
	courseWeight = 16
)

// newFlights returns nil if the codec has no courses.
func newFlights(g *registry) *flights {
	if g.codec.courses == nil {
		return nil
	}
	f := &flights{courseCodec: g.codec.courses, registry: g, world: projectiledata.Bind(g.world), rate: g.session.rate}
	for i := range f.tolerance {
		f.tolerance[i] = float32(math.Inf(1))
	}
	for _, l := range f.flown {
		f.tolerance[l.number] = float32(l.Step / 2)
	}
	return f
}

func (f *flights) slot(e ecs.Entity) *flightSlot {
	if missing := int(e.Index()) + 1 - len(f.slots); missing > 0 {
		f.slots = append(f.slots, make([]flightSlot, missing)...)
	}
	return &f.slots[e.Index()]
}

// remove moves the last flyer to i.
func (f *flights) remove(i int) {
	last := len(f.all) - 1
	f.slots[f.all[last].entity.Index()].flyer = i + 1
	f.slots[f.all[i].entity.Index()].flyer = 0
	f.all[i] = f.all[last]
	f.all = f.all[:last]
}

// followFlights is called after each tick, and before an update that follows none.
func (h *host) followFlights() {
	if f := h.registry.flights; f != nil {
		f.follow(updateTime{h.stamp, h.Tick()})
	}
}

func (f *flights) follow(now updateTime) {
	f.tick = now.tick
	for i := len(f.all) - 1; i >= 0; i-- {
		p := &f.all[i]
		p.now.flyTo(f.tick, f.dt)
		if f.keepsCourse(p) {
			continue
		}
		f.registry.touch(p.entity.Index())
		if !f.world.Alive(p.entity) {
			slot := f.slot(p.entity)
			slot.ended, slot.endStamp = p.id, now.stamp
		}
		if !f.changeCourse(p) {
			f.remove(i)
		}
	}
}

// keepsCourse reports whether a projectile is alive and on its course, and that has not run its time.
func (f *flights) keepsCourse(p *flyer) bool {
	near := func(i int, v float32) bool { return max(v-p.now.motion[i], p.now.motion[i]-v) <= f.tolerance[i] }
	at, ok := f.world.Core.TransformPosition(p.entity)
	if !ok || !near(0, at.X) || !near(1, at.Y) || !near(2, at.Z) {
		return false
	}
	if f.hasVelocity {
		if v, _ := f.world.FlightVelocity(p.entity); !near(3, v.X) || !near(4, v.Y) || !near(5, v.Z) {
			return false
		}
	}
	age := f.tick - p.launch.tick
	return age < f.rate || !p.erratic && age < longestCourse
}

// changeCourse reports whether the projectile still has one.
func (f *flights) changeCourse(p *flyer) bool {
	k, ok := f.courseOf(p.entity)
	if !ok {
		return false
	}
	cost := max(f.rate/turnsPerSecond, 1)
	if p.erratic && f.tick-p.launch.tick >= f.rate { // it has calmed down
		p.erratic, p.busyUntil = false, 0
	}
	p.busyUntil = max(p.busyUntil, f.tick) + cost
	p.erratic = p.erratic || p.busyUntil > f.tick+burstOfTurns*cost
	p.launch, p.now = k, k
	return true
}

// courseOf returns the course that system Fly would take an entity on from now, which for a held one is to stay.
func (f *flights) courseOf(e ecs.Entity) (k course, ok bool) {
	w := f.world
	at, placed := w.Core.TransformPosition(e)
	flight, flies := w.Flight(e)
	if !placed || !flies || w.HasLaunch(e) || w.HasGlide(e) || w.HasHoming(e) || w.Core.HasLocalTransform(e) {
		return k, false
	}
	k = course{tick: f.tick, motion: motion{at.X, at.Y, at.Z}}
	if !w.HasHeld(e) {
		v, gravity := flight.Velocity, w.Collision.Gravity().Acceleration
		k.motion[3], k.motion[4], k.motion[5] = v.X, v.Y, v.Z
		for axis, g := range [...]float32{gravity.X, gravity.Y, gravity.Z} {
			k.gain[axis] = float32(float32(g*f.dt)*flight.GravityScale) + 0 // which is never a negative zero
		}
	}
	unsent := func(i int) bool { return f.tolerance[i] > math.MaxFloat32 }
	for axis := range k.gain {
		if unsent(axis) {
			k.motion[axis] = 0
		}
		if unsent(axis) && unsent(3+axis) {
			k.motion[3+axis], k.gain[axis] = 0, 0
		}
	}
	return k, k.usable()
}

// flyerOf returns the flyer of an entry that is being captured, or nil. The game may have changed it since the last tick.
func (f *flights) flyerOf(en *entry) *flyer {
	slot := f.slot(en.entity)
	if i := slot.flyer - 1; i >= 0 {
		if p := &f.all[i]; p.name == en.name && (f.keepsCourse(p) || f.changeCourse(p)) {
			return p
		}
		f.remove(i)
	}
	exact, ok := f.courseOf(en.entity)
	if !ok || !exact.moves() {
		return nil
	}
	f.all, slot.flyer = append(f.all, flyer{name: en.name, launch: exact, now: exact}), len(f.all)+1
	p := &f.all[len(f.all)-1]
	if f.cell > 0 {
		ticks, _ := f.world.ProgressTicksLeft(en.entity)
		if ticks == 0 {
			ticks = usualFlightSeconds * uint32(f.rate)
		}
		p.now = f.round(exact, int(min(ticks, longestCourse)))
		if !f.keepsCourse(p) {
			p.now = exact
		}
		p.launch = p.now
	}
	return p
}

// addCourse completes the state of an entry that has an ID, if that is a projectile.
func (f *flights) addCourse(en *entry, s state) state {
	c := f.registry.codec
	en.courseTick, en.flying = 0, false
	if !f.world.HasFlight(en.entity) || c.find(s, f.flown[0].piece) < 0 {
		return s
	}
	s = append(append(s, f.piece.header), f.piece.defaults...)
	p := f.flyerOf(en)
	if p == nil || p.erratic {
		return s
	}
	p.launch.putIn(s[len(s)-courseLanes:])
	en.courseTick, en.flying = uint32(p.launch.tick)|1<<31, p.launch.moves()
	for _, l := range f.flown {
		if at := c.find(s, l.piece); at >= 0 {
			s[at+1+l.index] = c.lanesOf(c.templates[en.template].state, l.piece)[l.index]
		}
	}
	return s
}

// forgetUnseen drops the projectiles that no look has seen after a pass.
func (f *flights) forgetUnseen(pass uint64) {
	for i := len(f.all) - 1; i >= 0; i-- {
		if index := f.all[i].entity.Index(); f.registry.entries[index].seen <= pass {
			f.registry.touch(index)
			f.remove(i)
		}
	}
}

// ignoreFlight has the scan pass over the projectiles that have only flown. follow touches those that do more.
func (in *interest) ignoreFlight() {
	flown := []desc.Member{{Fragment: "core.Transform", Path: "Position"}, {Fragment: "projectile.Flight", Path: "Velocity"}}
	in.scan.Ignore(in.world.Schema().Fragment("projectile.Flight"), flown, func(e ecs.Entity) bool {
		return int(e.Index()) < len(in.registry.entries) && in.registry.entries[e.Index()].isOnCourse(e)
	})
}

// isOnCourse reports whether the entry is e's, and has a state that lasts while that only flies.
func (en *entry) isOnCourse(e ecs.Entity) bool {
	return en.captured && en.courseTick != 0 && en.entity == e
}
