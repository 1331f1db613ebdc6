package replicate

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A family is what the host has looked up about attachments in this round, which is only
// what concerns entities in range. An entity is attached to its core.Parent unless it has a
// position of its own and no LocalTransform. Parents and children that are not replicated
// are passed over, so those here may be several steps apart in the world.
type family struct {
	// any is false while no entity has a Parent. Nothing else is then used.
	any  bool
	core *core.World
	// position is the fragment by which entities are in range, or nil.
	position *desc.Record
	// links is indexed by handle.
	links    []link
	children []uint32
	// ancestors may have come to hide or carry what is below them since the last round, or have ceased to.
	ancestors []ecs.Entity

	// Scratch memory.
	chain   []uint32
	pending []ecs.Entity
	along   []escort
}

type link struct {
	// parent is valid in parentRound, the span of family.children in childRound, and lineage in pass.
	parentRound, childRound, pass uint64
	parent, firstChild, endChild  uint32
	lineage
	// noted is the entity that stands for it in family.ancestors, or none.
	noted ecs.Entity
}

const noParent = math.MaxUint32

// A lineage is what an entity passes on to its children, for one client.
type lineage struct {
	// hidden says that the client may not see the entity, which a child would give away.
	hidden bool
	// carrier is the nearest that the client owns and may predict, or 0.
	carrier NetworkID
}

// An escort is an entry in view, and the one that was in range and so brought it there.
type escort struct{ entry, leader uint32 }

func (in *interest) refreshFamily() {
	f, s := &in.family, in.world.Schema()
	parent := s.Fragment("core.Parent")
	f.any, f.children = parent != nil && in.scan.Any(parent), f.children[:0]
	if f.any && f.core == nil {
		f.core = core.Bind(in.world)
		if m := s.Replication.Position; m != nil {
			f.position = s.Fragment(m.Fragment)
		}
	}
}

func (f *family) noteAncestor(e ecs.Entity) {
	if l := f.link(e.Index()); l.noted != e {
		l.noted, f.ancestors = e, append(f.ancestors, e)
	}
}

// touchDescendants counts the ancestors as written, and all that is below them.
func (in *interest) touchDescendants() {
	f := &in.family
	for done := 0; done < len(f.ancestors); { // the list grows
		e := f.ancestors[done]
		done++
		if i := e.Index(); int(i) < len(in.registry.entries) && in.registry.entries[i].entity == e {
			in.registry.touch(i)
		}
		if f.any {
			for child := range f.core.Children(e) {
				f.noteAncestor(child)
			}
		}
	}
	for _, e := range f.ancestors {
		f.links[e.Index()].noted = ecs.Entity{}
	}
	f.ancestors = f.ancestors[:0]
}

// link returns a pointer that the next call may outdate.
func (f *family) link(i uint32) *link {
	if missing := int(i) + 1 - len(f.links); missing > 0 {
		f.links = append(f.links, make([]link, missing)...)
	}
	return &f.links[i]
}

// attachedTo returns the entity that e is attached to, or none.
func (in *interest) attachedTo(e ecs.Entity) ecs.Entity {
	f := &in.family
	parent, _ := f.core.ParentEntity(e)
	if parent.IsZero() || f.core.HasLocalTransform(e) {
		return parent
	}
	placed := f.core.HasTransform(e)
	if !placed && f.position != nil {
		in.registry.codec.wire, placed = in.world.Dynamic().AppendFragment(in.registry.codec.wire[:0], e, f.position)
	}
	if placed {
		return ecs.Entity{}
	}
	return parent
}

func (in *interest) replicated(e ecs.Entity) bool {
	i := int(e.Index())
	return i < len(in.registry.entries) && in.registry.entries[i].entity == e && in.registry.capture(&in.registry.entries[i])
}

// parentOf returns the entry that an entry is attached to, or noParent.
func (in *interest) parentOf(i uint32) uint32 {
	f := &in.family
	if !f.any {
		return noParent
	}
	parent := uint32(noParent)
	if !in.alive(&in.registry.entries[i]) { // its handle's link may be another's
		return parent
	}
	f.pending = f.pending[:0]
	for e := in.registry.entries[i].entity; !e.IsZero(); {
		if l := f.link(e.Index()); l.parentRound == in.registry.round {
			parent = l.parent
			break
		}
		f.pending = append(f.pending, e)
		e = in.attachedTo(e)
		if !e.IsZero() && in.replicated(e) {
			parent = e.Index()
			break
		}
	}
	for _, e := range f.pending {
		l := f.link(e.Index())
		l.parent, l.parentRound = parent, in.registry.round
	}
	return parent
}

// childrenOf returns the entries that are attached to an entry.
func (in *interest) childrenOf(i uint32) []uint32 {
	f := &in.family
	if l := f.link(i); l.childRound == in.registry.round {
		return f.children[l.firstChild:l.endChild]
	}
	first := len(f.children)
	f.pending = slices.AppendSeq(f.pending[:0], f.core.Children(in.registry.entries[i].entity))
	for k := 0; k < len(f.pending); k++ {
		switch e := f.pending[k]; {
		case in.attachedTo(e).IsZero():
		case in.replicated(e):
			f.children = append(f.children, e.Index())
		default:
			f.pending = slices.AppendSeq(f.pending, f.core.Children(e))
		}
	}
	l := f.link(i)
	l.childRound, l.firstChild, l.endChild = in.registry.round, uint32(first), uint32(len(f.children))
	return f.children[first:]
}

// lineageOf returns what an entry, or noParent, passes on. It visits each ancestor once a pass.
func (in *interest) lineageOf(seat ecs.Seat, i uint32) (passed lineage) {
	f := &in.family
	for f.chain = f.chain[:0]; i != noParent; i = in.parentOf(i) {
		if l := f.link(i); l.pass == in.pass {
			passed = l.lineage
			break
		}
		f.chain = append(f.chain, i)
	}
	predicts := len(in.world.Schema().Replication.Predict) > 0
	for _, i := range slices.Backward(f.chain) {
		passed.hidden = !in.allows(seat, i, passed)
		if en := &in.registry.entries[i]; predicts && en.ownedBy(seat) && f.core.HasTransform(en.entity) {
			passed.carrier = en.id
		}
		l := f.link(i)
		l.pass, l.lineage = in.pass, passed
	}
	return passed
}

// carrierOf returns the nearest entity above an entry that a seat owns, or 0.
func (in *interest) carrierOf(seat ecs.Seat, i uint32) NetworkID {
	if !in.family.any {
		return 0
	}
	return in.lineageOf(seat, in.parentOf(i)).carrier
}

// escortWeight returns the weight of what comes into view with a leader.
func escortWeight(seat ecs.Seat, leader *entry) float32 {
	if leader.ownedBy(seat) {
		return 1 + nearWeight
	}
	return leader.weight
}

// admitChildren adds what is attached to the entities in view. A child with a position comes along only within
// ViewRadius of the entity that was in range, or else a level's root would show the whole level.
func (in *interest) admitChildren(seat ecs.Seat) {
	f := &in.family
	f.along = f.along[:0]
	for _, i := range in.visible {
		f.along = append(f.along, escort{i, i})
	}
	for k := 0; k < len(f.along); k++ {
		from := f.along[k]
		for _, i := range in.childrenOf(from.entry) {
			child, leader := &in.registry.entries[i], &in.registry.entries[from.leader]
			if child.seen == in.pass || child.placed && !(leader.placed && leader.at.Distance(child.at) <= in.config.ViewRadius) {
				continue
			}
			in.admit(seat, i, escortWeight(seat, leader))
			if in.registry.entries[i].seen == in.pass {
				f.along = append(f.along, escort{i, from.leader})
			}
		}
	}
}
