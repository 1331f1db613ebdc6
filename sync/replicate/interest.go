package replicate

import (
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// An interest finds what each client sees. Entities at rest have an index that is seldom
// built, so that each update pays only for those that move or are in view.
type interest struct {
	registry *registry
	world    *ecs.World
	config   *Config

	scan            *delta.Scan
	resting, moving spatial.Index
	// extents is indexed like entries, and valid for those that are extended.
	extents []extent
	family  family
	// restless lists the entries that moving holds, and special those that are owned or always in range.
	restless, special []uint32
	// waste is the work that building resting again would have saved.
	waste int

	everywhere []uint32
	owned      [ecs.MaxSeats][]uint32
	// eyes are the places of what each seat owns, or owned last.
	eyes [ecs.MaxSeats][]detmath.Vec3

	// earlierPass is the last pass before the round.
	earlierPass uint64
	// pass counts the looks. The rest is of the last one.
	pass       uint64
	visible    []uint32
	viewpoints []detmath.Vec3
	unlimited  bool
	near       []spatial.Neighbor
}

// calmRounds is how long an entity must not move to count as at rest.
const calmRounds = 10

// refresh begins a round.
func (in *interest) refresh() {
	in.registry.round++
	in.registry.states = in.registry.states[:0]
	in.scan.Changes(in.note)

	in.everywhere = in.everywhere[:0]
	for seat := range in.owned {
		in.owned[seat] = in.owned[seat][:0]
	}
	kept := in.special[:0]
	for _, i := range in.special {
		en := &in.registry.entries[i]
		if en.special = in.world.Alive(en.entity) && (!en.placed || en.always || en.owner < ecs.MaxSeats); !en.special {
			continue
		}
		if kept = append(kept, i); !en.placed || en.always {
			in.everywhere = append(in.everywhere, i)
		}
		if en.owner < ecs.MaxSeats {
			in.owned[en.owner] = append(in.owned[en.owner], i)
		}
	}
	in.special = kept
	in.refreshEyes()
	in.refreshFamily()

	if in.waste > 2*len(in.registry.entries) {
		in.settle()
	}
	in.moving.Reset()
	kept = in.restless[:0]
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
	in.moving.Build(0)
}

// refreshEyes serves absent players too, who return to where they last had something.
func (in *interest) refreshEyes() {
	if in.config.Viewpoints != nil {
		return
	}
	for seat := range in.owned {
		eyes := in.eyes[seat][:0]
		for _, i := range in.owned[seat] {
			if en := &in.registry.entries[i]; en.placed && in.registry.capture(en) {
				eyes = append(eyes, en.at)
			}
		}
		if len(eyes) > 0 {
			in.eyes[seat] = eyes
		}
	}
}

// seatChanged keeps a new player from inheriting the last one's view.
func (in *interest) seatChanged(c syncdata.ChangeSeat) {
	if c.Change != syncdata.ChangeTimedOut && c.Change != syncdata.ChangeReturned && c.Seat < ecs.MaxSeats {
		in.eyes[c.Seat] = in.eyes[c.Seat][:0]
	}
}

func (in *interest) note(s delta.Sighting) {
	en := in.registry.entryOf(s.Entity)
	en.at, en.owner = detmath.Vec3{X: s.At[0], Y: s.At[1], Z: s.At[2]}, ecs.Seat(s.Owner)
	en.placed, en.resting, en.moved = s.Placed && in.config.ViewRadius > 0, false, in.registry.round
	en.always, en.extended = s.Always, en.placed && (s.Radius != 0 || s.HalfSize != [3]float32{})
	if en.extended {
		in.noteExtent(s)
	}
	if en.placed && !en.restless {
		en.restless, in.restless = true, append(in.restless, s.Entity.Index())
	}
	if (!en.placed || en.always || en.owner < ecs.MaxSeats) && !en.special {
		en.special, in.special = true, append(in.special, s.Entity.Index())
	}
}

func (in *interest) settle() {
	in.resting.Reset()
	for i := range in.registry.entries {
		en := &in.registry.entries[i]
		if en.resting = en.placed && en.moved+calmRounds < in.registry.round && in.world.Alive(en.entity); en.resting {
			in.add(&in.resting, uint32(i))
		}
	}
	in.resting.Build(0)
	in.waste = 0
}

// An entity's priority grows by its weight in each update that it waits.
const (
	ownWeight = 64
	// nearWeight is added at a viewpoint, and falls to nothing at the edge of the view.
	nearWeight = 3
)

// look finds and captures the entities that a seat sees.
func (in *interest) look(seat ecs.Seat) {
	in.pass++
	in.visible, in.viewpoints = in.visible[:0], in.viewpoints[:0]
	radius, custom := in.config.ViewRadius, in.config.Viewpoints
	in.unlimited = radius == 0 || seat == ecs.Host && custom == nil
	if seat != ecs.Host {
		for _, i := range in.owned[seat] {
			in.admit(seat, i, ownWeight)
		}
		in.viewpoints = append(in.viewpoints, in.eyes[seat]...)
	}
	for _, i := range in.everywhere {
		if in.unlimited || in.registry.entries[i].always || in.parentOf(i) == noParent {
			in.admit(seat, i, 1)
		}
	}
	if custom != nil && radius > 0 {
		in.viewpoints = custom(in.viewpoints, seat)
	}
	for i := 0; in.unlimited && radius > 0 && i < len(in.registry.entries); i++ {
		in.admit(seat, uint32(i), 1)
	}
	for _, at := range in.viewpoints {
		in.near = in.near[:0]
		collect := func(n spatial.Neighbor) { in.near = append(in.near, n) }
		in.resting.Around(at, radius, 1, collect)
		atRest := len(in.near)
		in.moving.Around(at, radius, 1, collect)
		for k, n := range in.near {
			if en := &in.registry.entries[n.ID]; k < atRest && (!en.resting || !in.alive(en)) {
				in.waste++
			} else {
				in.admit(seat, uint32(n.ID), 1+float32(nearWeight*(1-n.Distance/radius)))
			}
		}
	}
	if in.family.any && !in.unlimited {
		in.admitChildren(seat)
	}
}

// alive spares a look at the world for an entity that this round has captured.
func (in *interest) alive(en *entry) bool {
	return en.captured == in.registry.round && len(en.state) > 0 || in.world.Alive(en.entity)
}

func (in *interest) admit(seat ecs.Seat, i uint32, weight float32) {
	en := &in.registry.entries[i]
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
		if en := &in.registry.entries[e.Index()]; en.seen == in.pass && en.entity == e {
			return uint64(en.id)
		}
	}
	return 0
}
