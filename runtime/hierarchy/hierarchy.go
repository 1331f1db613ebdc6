// Package hierarchy implements the systems of the built-in module core. The
// generated schedule of every schema that imports core runs them.
package hierarchy

import (
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy/internal/views"
)

// NewSystems returns core's systems.
func NewSystems() core.Systems { return views.Implement(systems{new(Placer)}) }

type systems struct{ placer *Placer }

func (m systems) PlaceChildren(s views.PlaceChildrenSystem) {
	for c := range s.Chunks() {
		Place(m.placer, coreTree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
}

type coreTree struct{ views.PlaceChildrenSystem }

func (t coreTree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}

// A Tree is a system with the look-ups of core's PlaceChildren, for a module that must
// place children earlier in the tick. It appends them because an iterator that is
// returned through an interface allocates.
type Tree interface {
	ParentEntity(ecs.Entity) (ecs.Entity, bool)
	AppendChildren(dst []ecs.Entity, parent ecs.Entity) []ecs.Entity
	LocalTransform(ecs.Entity) (core.LocalTransform, bool)
	Transform(ecs.Entity) (core.Transform, bool)
	SetTransform(ecs.Entity, core.Transform) bool
}

// A Placer is the memory that [Place] works in. Its zero value is ready.
type Placer struct {
	// waiting is a stack of entities to place.
	waiting []ecs.Entity
	// parents has an element for each parent that has children waiting.
	parents []parent
}

type parent struct {
	frame frame
	// first is where its children begin in waiting.
	first int
}

// Place descends from those of the entities whose parent is a root. Given every entity that
// has a Parent, it places a chain of any depth, whatever the order of its rows.
func Place[T Tree](p *Placer, tree T, entities []ecs.Entity) {
	for _, e := range entities {
		root, _ := tree.ParentEntity(e)
		if above, _ := tree.ParentEntity(root); root.IsZero() || !above.IsZero() {
			continue
		}
		at, ok := tree.Transform(root)
		if !ok {
			at = core.DefaultTransform()
		}
		p.waiting, p.parents = append(p.waiting[:0], e), append(p.parents[:0], parent{frame: frame{Transform: at}})
		for len(p.waiting) > 0 {
			placeNext(p, tree)
		}
	}
}

// placeNext passes its parent's frame on through an entity that has neither transform.
func placeNext[T Tree](p *Placer, tree T) {
	last, above := len(p.waiting)-1, &p.parents[len(p.parents)-1]
	e, f := p.waiting[last], above.frame
	if above.first == last {
		p.parents = p.parents[:len(p.parents)-1]
	}
	if local, ok := tree.LocalTransform(e); ok {
		f.descend(local)
		tree.SetTransform(e, f.Transform)
	} else if own, ok := tree.Transform(e); ok {
		f = frame{Transform: own}
	}
	p.waiting = tree.AppendChildren(p.waiting[:last], e)
	if len(p.waiting) > last {
		p.parents = append(p.parents, parent{f, last})
	}
}
