package asset

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

type draft struct {
	source.Draft
	pos    source.Pos
	finish func(*desc.Template)
}

func declareTemplates(r *Reader, section *source.Node) {
	entries, _ := section.Entries(r.Errors)
	for _, e := range entries {
		fields, _ := e.Value.Fields(r.Errors, source.TemplateKeys()...)
		r.AddTemplate(e.Key, fields, nil)
	}
}

// AddTemplate declares the template that key names, from the [source.TemplateKeys]
// among fields. Call it in a Section's Declare.
//
// finish, unless nil, may then change the template's Parts. It runs when every
// name is known, and before any template that starts from this one is read. A
// part's Value may be shared, so replace it and do not write to it.
func (r *Reader) AddTemplate(key *source.Node, fields source.Fields, finish func(*desc.Template)) {
	if r.complete {
		panic("asset: AddTemplate after the templates were read: call it in a Section's Declare")
	}
	name, ok := r.Scope.Qualify(key)
	if !ok {
		return
	}
	// A refused template is still read, for the faults inside it.
	t := &desc.Template{Name: name}
	r.drafts = append(r.drafts, &draft{source.Draft{Template: t, Fields: fields}, key.Pos, finish})
	if r.mayDeclare(name, key) {
		r.Scope.Declare(name, desc.Decl{Class: desc.ClassTemplate, Template: t})
	}
}

func (r *Reader) mayDeclare(name string, key *source.Node) bool {
	if class := r.schema.Lookup(name).Class; class != "" {
		r.Errors.Add(key.Pos, "the schema has the %s %s already: choose another name", class, key.Text)
		return false
	}
	if !r.claim(name, key) {
		return false
	}
	switch id, module := desc.ID(name), desc.ModuleOf(name); {
	case key.Text == "none":
		r.Errors.Add(key.Pos, "none means no template: choose another name")
	case r.schema.Module(module) == nil:
		r.Errors.Add(key.Pos, "the schema has no module %s: import it, or name the template %s", module, desc.Local(name))
	case r.ids[id] != "":
		r.Errors.Add(key.Pos, "%s has the same ID as %s: rename one", key.Text, r.ids[id])
	default:
		r.ids[id] = name
	}
	return true
}

// completeTemplates reads each draft after the one that it starts from.
func (r *Reader) completeTemplates() []*desc.Template {
	r.complete = true
	r.readOldNames()
	waiting := make(map[*desc.Template]*draft, len(r.drafts))
	var templates []*desc.Template
	for _, d := range r.drafts {
		waiting[d.Template], templates = d, append(templates, d.Template)
	}
	for _, t := range templates {
		var chain []*draft
		for d := waiting[t]; d != nil; d = waiting[t] {
			delete(waiting, t)
			chain, t = append(chain, d), r.parent(d)
		}
		if slices.ContainsFunc(chain, func(d *draft) bool { return d.Template == t }) {
			r.reportCycle(chain)
			continue
		}
		for _, d := range slices.Backward(chain) {
			r.read(d)
		}
	}
	return templates
}

// readOldNames gives each old name one heir, so that a save loads in only one way.
func (r *Reader) readOldNames() {
	heirs := map[string]string{}
	for _, t := range r.schema.Templates {
		for _, name := range t.Was {
			heirs[name] = t.Name
		}
	}
	for _, d := range r.drafts {
		for _, n := range d.Fields["was"].Value.Items() {
			name, ok := r.Scope.Qualify(n)
			switch {
			case !ok:
			case r.Scope.Lookup(name).Template != nil:
				r.Errors.Add(n.Pos, "%s is still declared, so a save could mean either: rename it, or remove it from was", n.Text)
			case heirs[name] != "":
				r.Errors.Add(n.Pos, "%s is already an old name of %s: remove one was", n.Text, heirs[name])
			default:
				heirs[name], d.Template.Was = d.Template.Name, append(d.Template.Was, name)
			}
		}
	}
}

func (r *Reader) parent(d *draft) *desc.Template {
	from := d.Fields["from"].Value
	if from == nil {
		return nil
	}
	name, _ := r.Scope.Qualify(from)
	return r.Scope.Lookup(name).Template
}

// reportCycle relies on the scope to find the cycle among drafts that it gets together.
func (r *Reader) reportCycle(chain []*draft) {
	var drafts []source.Draft
	for _, d := range chain {
		drafts = append(drafts, d.Draft)
	}
	r.Scope.Templates(drafts...)
}

func (r *Reader) read(d *draft) {
	r.Scope.Templates(d.Draft)
	if d.finish != nil {
		d.finish(d.Template)
	}
	if err := r.schema.CheckTemplate(d.Template); err != nil {
		r.Errors.Add(d.pos, "%v", err)
		return
	}
	// Assets hold every fragment in full, defaults too.
	for _, p := range d.Template.Parts {
		if len(p.Value) == 0 {
			r.Scope.Spend(d.pos, r.schema.Fragment(p.Fragment).Type.MaxWire)
		}
	}
}
