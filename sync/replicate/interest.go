package replicate

import (
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An interest finds what each client sees. Entities at rest have an index that is seldom
// built, so that each update pays only for those that move or are in view.
type interest struct {
	registry *registry
	world    *ecs.World
	config   *Config
	// shot is the fragment that projectiles have, or nil.
	shot *desc.Record

	scan            *delta.Scan
	slots           delta.SlotScan
	resting, moving places
	// extents is indexed like entries, and valid for those that are extended.
	extents []extent
	family  family
	// restless lists the entries that moving holds, and special those that are owned or always in range.
	restless, special []uint32
	// waste is the work that building resting again would have saved.
	waste int

	everywhere []uint32
	owned      [ecs.MaxSeats][]uint32
	// eyes are the places of what each seat owns, or owned last, other than projectiles.
	eyes [ecs.MaxSeats][]detmath.Vec3

	// earlierPass is the last pass before the round.
	earlierPass uint64
	// pass counts the looks. The rest is of the last one.
	pass       uint64
	visible    []uint32
	viewpoints []detmath.Vec3
	unlimited  bool
	near       []neighbor
	// partial says that it looked only at what was written, for this seat. seenID then looks at the rest.
	partial bool
	seat    ecs.Seat
	// fetched keeps the compiler from dropping the reads of fetch.
	fetched uint64
	// looks counts the entities that all looks have dealt with.
	looks uint64
}

// calmRounds is how long an entity must not move to count as at rest.
const calmRounds = 10

// refresh begins a round, in which some client may see all.
func (in *interest) refresh(anySeesAll bool) {
	in.registry.round++
	in.collect()
	if f := in.registry.flights; f != nil && !anySeesAll {
		f.forgetUnseen(in.earlierPass)
	}
	if in.registry.regroup {
		in.group()
	}
	in.refreshFamily()
	in.touchDescendants()
	in.refreshEyes()

	if in.waste > 2*len(in.registry.entries) {
		in.settle()
	}
	in.moving.reset()
	kept := in.restless[:0]
	for _, i := range in.restless {
		en := &in.registry.entries[i]
		if en.restless = en.placed && !en.resting && in.world.Alive(en.entity); en.restless {
			if kept = append(kept, i); en.seen > in.earlierPass {
				in.registry.capture(en) // it is likely to be seen again, and here memory is read in order
			}
			in.add(&in.moving, i)
			if en.moved+calmRounds < in.registry.round {
				in.waste++
			}
		}
	}
	in.restless, in.earlierPass = kept, in.pass
	in.moving.build(in.config.ViewRadius)
}

// collect takes note of what was written to the world since the last call.
func (in *interest) collect() {
	in.scan.Changes(in.note, func(e ecs.Entity) { in.registry.touch(e.Index()) }, in.family.noteAncestor)
	in.slots.Changes(in.world, func(index uint32, e ecs.Entity) {
		if in.family.any && !e.IsZero() {
			in.family.noteAncestor(e)
		}
		if int(index) >= len(in.registry.entries) {
			return
		}
		en := &in.registry.entries[index]
		if en.isOnCourse(e) { // the scan and its flyer tell of all but a restore
			if birth, _ := delta.Origin(in.world, e); birth == en.birth {
				return
			}
		}
		en.identified = false
		if en.captured || en.id != 0 {
			in.registry.touch(index)
		}
		in.registry.regroup = in.registry.regroup || en.special && en.entity != e
	})
}

// isSpecial reports whether a view with a limit finds an entry other than by its place.
func (in *interest) isSpecial(en *entry) bool {
	return in.config.ViewRadius > 0 && (!en.placed || en.always || en.owner < ecs.MaxSeats)
}

// group sorts the special entries into everywhere and owned.
func (in *interest) group() {
	in.everywhere = in.everywhere[:0]
	for seat := range in.owned {
		in.owned[seat] = in.owned[seat][:0]
	}
	kept := in.special[:0]
	for _, i := range in.special {
		en := &in.registry.entries[i]
		en.special = in.world.Alive(en.entity) && in.isSpecial(en)
		if !en.special {
			continue
		}
		kept = append(kept, i)
		if !en.placed || en.always {
			in.everywhere = append(in.everywhere, i)
		}
		if en.owner < ecs.MaxSeats {
			in.owned[en.owner] = append(in.owned[en.owner], i)
		}
	}
	in.special, in.registry.regroup = kept, false
}

// refreshEyes serves absent players too, who return to where they last had something.
func (in *interest) refreshEyes() {
	if in.config.Viewpoints != nil {
		return
	}
	for seat := range in.owned {
		eyes := in.eyes[seat][:0]
		for _, i := range in.owned[seat] {
			if en := &in.registry.entries[i]; en.placed && !in.isProjectile(en.entity) && in.registry.capture(en) {
				eyes = append(eyes, en.at)
			}
		}
		if len(eyes) > 0 {
			in.eyes[seat] = eyes
		}
	}
}

func (in *interest) isProjectile(e ecs.Entity) bool {
	return in.shot != nil && in.world.Dynamic().On(e, in.shot)
}

// seatChanged keeps a new player from inheriting the last one's view.
func (in *interest) seatChanged(c syncdata.ChangeSeat) {
	if c.Change != syncdata.ChangeTimedOut && c.Change != syncdata.ChangeReturned && c.Seat < ecs.MaxSeats {
		in.eyes[c.Seat] = in.eyes[c.Seat][:0]
	}
}

func (in *interest) note(s *delta.Sighting) {
	en := in.registry.entryOf(s.Entity)
	placed := s.Placed && in.config.ViewRadius > 0
	if en.owner != ecs.Seat(s.Owner) && in.family.any {
		in.family.noteAncestor(s.Entity)
	}
	if en.special && (en.owner != ecs.Seat(s.Owner) || en.placed != placed || en.always != s.Always) {
		in.registry.regroup = true
	}
	if !en.isOnCourse(s.Entity) || en.owner != ecs.Seat(s.Owner) {
		in.registry.touch(s.Entity.Index())
	}
	en.at, en.owner = detmath.Vec3{X: s.At[0], Y: s.At[1], Z: s.At[2]}, ecs.Seat(s.Owner)
	en.placed, en.resting, en.moved = placed, false, in.registry.round
	en.always, en.extended = s.Always, en.placed && (s.Radius != 0 || s.HalfSize[0] != 0 || s.HalfSize[1] != 0 || s.HalfSize[2] != 0)
	if en.extended {
		in.noteExtent(s)
	}
	if en.placed && !en.restless {
		en.restless, in.restless = true, append(in.restless, s.Entity.Index())
	}
	if !en.special && in.isSpecial(en) {
		en.special, in.registry.regroup, in.special = true, true, append(in.special, s.Entity.Index())
	}
}

func (in *interest) settle() {
	in.resting.reset()
	for i := range in.registry.entries {
		en := &in.registry.entries[i]
		if en.resting = en.placed && en.moved+calmRounds < in.registry.round && in.world.Alive(en.entity); en.resting {
			in.add(&in.resting, uint32(i))
		}
	}
	in.resting.build(in.config.ViewRadius)
	in.waste = 0
}

// An entity's priority grows by its weight in each update that it waits.
const (
	ownWeight = 64
	// nearWeight is added at a viewpoint, and falls to nothing at the edge of the view.
	nearWeight = 3
)

func (in *interest) isUnlimited(seat ecs.Seat) bool {
	return in.config.ViewRadius == 0 || seat == ecs.Host && in.config.Viewpoints == nil
}

// seesAll reports whether a seat's view has neither a limit nor a rule of the game's.
func (in *interest) seesAll(seat ecs.Seat) bool {
	return in.isUnlimited(seat) && in.config.Visible == nil
}

func (in *interest) beginLook(seat ecs.Seat, partial bool) {
	in.pass++
	in.visible, in.viewpoints = in.visible[:0], in.viewpoints[:0]
	in.seat, in.partial, in.unlimited = seat, partial, in.isUnlimited(seat)
}

// lookAtWritten is look for only the entities that were written in this round. The seat must see all.
func (in *interest) lookAtWritten(seat ecs.Seat) {
	in.beginLook(seat, true)
	for _, w := range in.registry.written {
		in.admit(seat, w.index, 1)
	}
}

// look finds and captures the entities that a seat sees.
func (in *interest) look(seat ecs.Seat) {
	in.beginLook(seat, false)
	if in.unlimited {
		for i := range len(in.registry.entries) {
			in.admit(seat, uint32(i), 1)
		}
		return
	}
	if seat != ecs.Host {
		for _, i := range in.owned[seat] {
			in.admit(seat, i, 1)
		}
		in.viewpoints = append(in.viewpoints, in.eyes[seat]...)
	}
	for _, i := range in.everywhere {
		if in.registry.entries[i].always || in.parentOf(i) == noParent {
			in.admit(seat, i, 1)
		}
	}
	if custom := in.config.Viewpoints; custom != nil {
		in.viewpoints = custom(in.viewpoints, seat)
	}
	radius := in.config.ViewRadius
	for _, at := range in.viewpoints {
		in.near = in.resting.around(in.near[:0], at)
		atRest := len(in.near)
		in.near = in.moving.around(in.near, at)
		in.fetch(in.near)
		for k, n := range in.near {
			if en := &in.registry.entries[n.entry]; k < atRest && (!en.resting || !in.alive(en)) {
				in.waste++
			} else {
				in.admit(seat, n.entry, 1+float32(nearWeight*(1-n.distance/radius)))
			}
		}
	}
	if in.family.any {
		in.admitChildren(seat)
	}
}

// fetch brings entries into the cache. A loop that does nothing else waits for many of them at once.
func (in *interest) fetch(near []neighbor) {
	entries, sum := in.registry.entries, uint64(0)
	for _, n := range near {
		if s := entries[n.entry].state; len(s) > 0 {
			sum += s[0]
		}
	}
	in.fetched = sum
}

// alive spares a look at the world for an entity whose state is up to date.
func (in *interest) alive(en *entry) bool {
	return en.captured && len(en.state) > 0 || in.world.Alive(en.entity)
}

func (in *interest) admit(seat ecs.Seat, i uint32, weight float32) {
	en := &in.registry.entries[i]
	in.looks++
	if en.seen == in.pass || !in.alive(en) {
		return
	}
	var above lineage
	if in.family.any {
		above = in.lineageOf(seat, in.parentOf(i))
	}
	if in.allows(seat, i, above) {
		en = &in.registry.entries[i] // the game's rule may have asked for an ID, and moved the entries
		en.seen, en.weight = in.pass, weight
		in.visible = append(in.visible, i)
	}
}

// allows reports whether a seat may see a living entity that is in range, and if so captures it.
func (in *interest) allows(seat ecs.Seat, i uint32, above lineage) bool {
	owned := in.registry.entries[i].ownedBy(seat)
	if visible := in.config.Visible; !owned && (above.hidden || visible != nil && !visible(seat, in.registry.entries[i].entity)) {
		return false
	}
	en := &in.registry.entries[i]
	return in.registry.capture(en) && (en.public || owned)
}

func (en *entry) ownedBy(seat ecs.Seat) bool { return en.owner == seat && seat != ecs.Host }

// inRange reports whether the last look reached a place.
func (in *interest) inRange(at detmath.Vec3) bool {
	for _, from := range in.viewpoints {
		if from.Distance(at) <= in.config.ViewRadius {
			return true
		}
	}
	return in.unlimited
}

// seenID returns the ID of a handle's entity if the last look saw it, or else 0.
func (in *interest) seenID(handle uint64) uint64 {
	e := ecs.EntityFromBits(handle)
	if uint(e.Index()) < uint(len(in.registry.entries)) {
		if in.partial {
			in.admit(in.seat, e.Index(), 1)
		}
		if en := &in.registry.entries[e.Index()]; en.seen == in.pass && en.entity == e {
			return uint64(en.id)
		}
	}
	return 0
}
