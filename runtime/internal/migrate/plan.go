// Package migrate carries a world's state from one schema to another.
//
// A [Plan] pairs the declarations of two schemas and lists every [Risk] of
// losing data. `ecsgen check` prints that list, and loading a save counts how
// often each risk comes true, so the two cannot disagree.
package migrate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Risk is one way in which data can be lost.
type Risk struct {
	// Name is qualified, and is that of the new schema as far as it has one.
	Name, Reason string
	// Count is how many values Apply lost this way.
	Count int
	// stray marks a risk that depends on what a save holds beyond its schema, which check cannot list.
	stray bool
	// Ambiguous marks a doubt about which template entities came from, in a save that does not say.
	Ambiguous bool
}

// A Plan converts one state. It is not safe for concurrent use.
type Plan struct {
	from, to *desc.Schema
	// The steps are by the index of the old declaration.
	fragments, singletons, buffers, events []step
	// heirs maps old systems to new ones.
	heirs map[*desc.System]*desc.System
	files DataFiles
	// templates maps IDs, old and new, to the new templates, and lostTemplates lists the old ones without an heir.
	templates     map[uint32]*desc.Template
	lostTemplates []string
	// goneTemplates holds their risks, once a field is found that could hold one.
	goneTemplates map[uint32]*Risk
	enums         map[[2]*desc.Enum]enumPair
	relations     []relation

	risks  []*Risk
	byName map[[2]string]*Risk
	// spawned is the template of the command that is being converted, if it names one.
	spawned *desc.Template
	// muted is set while converting copies of values, whose losses are none of the game's.
	muted bool
}

// A step converts the values of one declaration, or drops them.
type step struct {
	// to is the index of the new declaration, or -1.
	to      int
	convert converter
	// gone is the risk of dropping it, and off that of a toggle that is one no more.
	gone, off *Risk
}

// DataFiles holds the templates that the two builds have beside their schemas'.
type DataFiles struct {
	// Old names those of the old build, unless Unlisted: a save of version 1 does not say.
	Old      []string
	Unlisted bool
	New      []*desc.Template
}

// NewPlan pairs the declarations of two schemas.
func NewPlan(from, to *desc.Schema, files DataFiles) *Plan {
	p := &Plan{from: from, to: to, files: files, heirs: map[*desc.System]*desc.System{}, enums: map[[2]*desc.Enum]enumPair{}, byName: map[[2]string]*Risk{}}
	p.pairTemplates()
	p.fragments = p.steps(desc.ClassFragment, records(from.Fragments), records(to.Fragments))
	for i := range p.fragments {
		if s, old := &p.fragments[i], from.Fragments[i]; s.to >= 0 {
			now := to.Fragments[s.to]
			if old.Toggle && !now.Toggle {
				s.off = p.risk(now.Name, "it is no longer a toggle, so it cannot stay off")
			}
			p.planRelations(old, now)
		}
	}
	p.singletons = p.steps(desc.ClassSingleton, records(from.Singletons), records(to.Singletons))
	p.buffers = p.steps(desc.ClassBuffer, buffers(from.Buffers), buffers(to.Buffers))
	p.events = p.steps(desc.ClassEvent, records(from.Events), records(to.Events))
	for i, heir := range pair(systems(from.Systems), p.rerooted(systems(to.Systems))) {
		if heir >= 0 {
			p.heirs[from.Systems[i]] = to.Systems[heir]
		}
	}
	return p
}

// Risks returns the ways in which some state of the old schema would lose data.
func (p *Plan) Risks() []*Risk {
	return slices.DeleteFunc(slices.Clone(p.risks), func(r *Risk) bool { return r.stray })
}

// Losses returns the risks that came true in Apply.
func (p *Plan) Losses() []*Risk {
	return slices.DeleteFunc(slices.Clone(p.risks), func(r *Risk) bool { return r.Count == 0 })
}

func (p *Plan) risk(name, reason string) *Risk {
	key := [2]string{name, reason}
	if p.byName[key] == nil {
		p.byName[key] = &Risk{Name: name, Reason: reason}
		p.risks = append(p.risks, p.byName[key])
	}
	return p.byName[key]
}

func (p *Plan) lose(r *Risk) {
	if !p.muted {
		r.Count++
	}
}

func (p *Plan) steps(class desc.Class, old, now []member) []step {
	steps := make([]step, len(old))
	for i, heir := range pair(old, p.rerooted(now)) {
		s := &steps[i]
		if s.to = heir; heir < 0 {
			s.gone = p.risk(old[i].name, "the "+string(class)+" was removed")
		} else {
			s.convert = p.converter(now[heir].name, plain(old[i].typ), plain(now[heir].typ))
		}
	}
	return steps
}

func (p *Plan) pairTemplates() {
	all := slices.Concat(p.to.Templates, p.files.New)
	// Every old name counts, for a save may hold the ID of a template that it does not list.
	p.templates = map[uint32]*desc.Template{}
	for i, t := range p.rerooted(templates(all)) {
		for _, name := range t.was {
			p.templates[desc.ID(name)] = all[i]
		}
	}
	for _, t := range all {
		p.templates[desc.ID(t.Name)] = t
	}
	old := slices.Concat(templates(p.from.Templates), members(p.files.Old, func(name string) member { return member{name: name} }))
	for _, t := range old {
		if p.templates[desc.ID(t.name)] == nil {
			p.lostTemplates = append(p.lostTemplates, t.name)
		}
	}
}
