package source

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// partCost is what a part counts against MaxValueBytes, beside its value.
const partCost = 256

// TemplateKeys returns the keys that every template takes. [Scope.Templates] reads all but "was".
func TemplateKeys() []string {
	return []string{"from", "without", "fragments", "defaults", "off", "on", "was"}
}

// A Draft is a named template, and the map that describes its parts.
type Draft struct {
	Template *desc.Template
	Fields   Fields
}

// Templates fills in the Parts of each draft from its [TemplateKeys], and leaves
// out those with a fault. Drafts that were given to [Scope.Declare] may start
// from each other, in any order.
func (s *Scope) Templates(drafts ...Draft) {
	waiting := make(map[*desc.Template]Fields, len(drafts))
	for _, d := range drafts {
		waiting[d.Template] = d.Fields
	}
	open := map[*desc.Template]bool{}
	var read func(t *desc.Template)
	read = func(t *desc.Template) {
		fields, ok := waiting[t]
		if !ok {
			return
		}
		delete(waiting, t)
		open[t], t.Parts = true, nil
		if from := fields["from"].Value; from != nil {
			_, parent, ok := s.Resolve(from, desc.ClassTemplate)
			if ok && open[parent.Template] {
				s.errs.Add(from.Pos, "%s starts from %s, which leads back to it in a cycle: remove one from", s.short(t.Name), from.Text)
			} else if ok {
				read(parent.Template)
			}
			if !ok || open[parent.Template] || !s.inherit(t, parent.Template, from.Pos) {
				s.Flaw(t.Name)
			}
		}
		s.parts(t, fields)
		delete(open, t)
	}
	for _, d := range drafts {
		read(d.Template)
	}
}

// inherit copies the parts, and reports whether those are all that parent was meant to have.
func (s *Scope) inherit(t, parent *desc.Template, pos Pos) bool {
	s.parents[parent] = true
	size := 0
	for _, p := range parent.Parts {
		size += partCost + len(p.Value)
	}
	if !s.Spend(pos, size) {
		return false
	}
	t.Parts = slices.Clone(parent.Parts)
	return !s.flawed[parent.Name]
}

// leaveOut removes the inherited parts that without names, and returns their names.
func (s *Scope) leaveOut(t *desc.Template, without *Node) map[string]bool {
	names := map[string]bool{}
	for _, item := range without.Items() {
		name, _, ok := s.Resolve(item, desc.ClassFragment)
		if !ok || !s.once(names, name, item, "without") {
			continue
		}
		if i := slices.IndexFunc(t.Parts, func(p desc.Part) bool { return p.Fragment == name }); i >= 0 {
			t.Parts = slices.Delete(t.Parts, i, i+1)
		} else if !s.flawed[t.Name] {
			s.errs.Add(item.Pos, "%s does not inherit %s: remove it from without", s.short(t.Name), item.Text)
		}
	}
	return names
}

func (s *Scope) parts(t *desc.Template, fields Fields) {
	leftOut := s.leaveOut(t, fields["without"].Value)
	index := make(map[string]int, len(t.Parts))
	for i, p := range t.Parts {
		index[p.Fragment] = i
	}
	listed := maps.Clone(leftOut)
	for _, item := range fields["fragments"].Value.Items() {
		name, _, ok := s.Resolve(item, desc.ClassFragment)
		where := "fragments"
		if leftOut[name] {
			where = "fragments and without"
		}
		if _, inherited := index[name]; !ok {
			s.Flaw(t.Name)
		} else if s.once(listed, name, item, where) && !inherited {
			index[name], t.Parts = len(t.Parts), append(t.Parts, desc.Part{Fragment: name})
		}
	}
	part := func(n *Node, seen map[string]bool, where string) (*desc.Part, *desc.Record) {
		name, d, ok := s.Resolve(n, desc.ClassFragment)
		i, has := index[name]
		if !has && leftOut[name] {
			s.errs.Add(n.Pos, "%s is without %s: remove it here, or from without", s.short(t.Name), n.Text)
		} else if ok && !has && !s.flawed[t.Name] {
			s.errs.Add(n.Pos, "%s does not have %s: add it to fragments", s.short(t.Name), n.Text)
		}
		if !has || !s.once(seen, name, n, where) {
			return nil, d.Record
		}
		return &t.Parts[i], d.Record
	}
	for i := range t.Parts {
		s.sign(&t.Parts[i], t.Name, cmp.Or(fields["fragments"].Value, fields["from"].Value).Pos)
	}
	defaults, _ := fields["defaults"].Value.Entries(s.errs)
	clear(listed)
	for _, e := range defaults {
		if p, r := part(e.Key, listed, "defaults"); p != nil {
			s.setValue(p, r, e.Value)
		} else if r != nil && r.Type != nil && s.flawed[t.Name] {
			s.Value(e.Value, r.Type, nil) // for the faults in it
		}
	}
	clear(listed)
	for _, key := range []string{"off", "on"} {
		for _, item := range fields[key].Value.Items() {
			if p, r := part(item, listed, "off and on"); p != nil && r.Toggle {
				p.Off = key == "off"
			} else if p != nil && !s.flawed[r.Name] {
				s.errs.Add(item.Pos, "%s cannot be switched %s: give it toggle: true", item.Text, key)
			}
		}
	}
}

// sign writes a template's ID into the fields of its part that default to self.
func (s *Scope) sign(p *desc.Part, template string, pos Pos) {
	r := s.Lookup(p.Fragment).Record
	if r == nil || r.Type == nil || !slices.ContainsFunc(r.Fields, func(f *desc.Field) bool { return f.Self }) || !s.Spend(pos, r.Type.MaxWire) {
		return
	}
	if len(p.Value) == 0 {
		p.Value = r.Type.AppendDefault(nil)
	}
	old := blit.NewReader(p.Value)
	p.Value = make([]byte, 0, len(p.Value)) // the old bytes may be the parent's
	for _, f := range r.Fields {
		if wire := f.Type.Next(&old); f.Self {
			p.Value = f.Type.AppendBits(p.Value, uint64(desc.ID(template)))
		} else {
			p.Value = append(p.Value, wire...)
		}
	}
}

func (s *Scope) once(seen map[string]bool, name string, n *Node, where string) bool {
	if seen[name] {
		s.errs.Add(n.Pos, "%s appears twice in %s: remove one", n.Text, where)
		return false
	}
	seen[name] = true
	return true
}

// setValue keeps Value empty for the default, so that equal templates encode equally.
func (s *Scope) setValue(p *desc.Part, r *desc.Record, n *Node) {
	if wire, ok := s.Value(n, r.Type, p.Value); ok {
		if p.Value = wire; bytes.Equal(wire, r.Type.AppendDefault(nil)) {
			p.Value = nil
		}
	}
}
