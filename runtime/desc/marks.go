package desc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// Marks are what a module adds to a world's [Replication]. In a world without one they have no effect.
type Marks struct {
	Marks   []*Mark  `json:"marks,omitempty"`
	Extents []Member `json:"extents,omitempty"`
	Buffers []string `json:"buffers,omitempty"`
}

// Shape hashes the marks, which is what generated coders depend on.
func (r *Replication) Shape() uint64 {
	text, _ := json.Marshal(r.Marks) // plain data always encodes
	return max(xxh3.Hash(text), 1)
}

// A marking is one marks section, or the marks of the replicate section.
type marking struct {
	module string
	Marks
	replicate bool
}

// markings lists the sections of first and its imports, and then those of the other
// modules. Each module comes after those that it imports.
func (s *Schema) markings(first *Module) []marking {
	var list []marking
	seen := map[*Module]bool{nil: true}
	var visit func(m *Module)
	visit = func(m *Module) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, imported := range m.Imports {
			visit(s.Module(imported.Name))
		}
		if m.Marks != nil {
			list = append(list, marking{m.Name, *m.Marks, false})
		}
		if r := m.Replication; r != nil {
			list = append(list, marking{m.Name, Marks{r.Marks, r.Extents, r.Buffers}, true})
		}
	}
	visit(first)
	for _, m := range s.Modules {
		visit(m)
	}
	return list
}

// merge gives r one mark for each record, and each extent and buffer once.
func (s *Schema) merge(r *Replication, markings []marking) error {
	r.Marks, r.Extents, r.Buffers, r.Pieces = nil, nil, nil, nil
	index, markedBy := map[string]int{}, map[string]*marking{}
	for k := range markings {
		section := &markings[k]
		for _, extent := range section.Extents {
			if !slices.Contains(r.Extents, extent) {
				r.Extents = append(r.Extents, extent)
			}
		}
		for _, name := range section.Buffers {
			if !slices.Contains(r.Buffers, name) {
				r.Buffers = append(r.Buffers, name)
			}
		}
		for _, m := range section.Marks.Marks {
			if m == nil || slices.Contains(m.Fields, nil) {
				return errors.New("a mark is missing")
			}
			d, earlier := s.decls[m.Record], markedBy[m.Record]
			if earlier == section {
				return fmt.Errorf("%s is marked twice: remove one", m.Record)
			}
			// A module cannot know whether entities will have owners. If not, what it keeps to them goes to nobody.
			lacksOwner := section.replicate && r.Owner == nil && m.anyPrivate()
			err := m.checkNames(d)
			if err == nil && earlier != nil {
				m, err = m.over(r.Marks[index[m.Record]], d.Record, earlier.module)
			}
			if err == nil {
				err = m.checkAudience(d, lacksOwner)
			}
			if err != nil {
				return err
			}
			if earlier == nil {
				index[m.Record], r.Marks = len(r.Marks), append(r.Marks, nil)
			}
			r.Marks[index[m.Record]], markedBy[m.Record] = m, section
		}
	}
	return nil
}

// over returns m merged with base, the mark that a module has given the same record. No field
// reaches more clients than base lets it, unless its own mark in m says to whom it goes.
func (m *Mark) over(base *Mark, r *Record, module string) (*Mark, error) {
	out := &Mark{Record: m.Record, Private: m.Private || base.Private, Subject: cmp.Or(m.Subject, base.Subject), Always: m.Always || base.Always}
	if base.anyPrivate() && out.Subject != base.Subject {
		return nil, fmt.Errorf("module %s says whose %s is: remove subject", module, m.Record)
	}
	if len(m.Fields) == 0 {
		out.Fields = base.Fields
		return out, nil
	}
	for _, f := range m.Fields {
		merged, inherited := *f, base.markOf(f.Path)
		if !f.Public && !f.Private {
			t, _ := r.At(f.Path)
			if !base.sendsAll(t, f.Path) {
				return nil, fmt.Errorf("module %s does not send %s.%s: remove it, or send it all the same with to: everyone or to: owner", module, m.Record, f.Path)
			}
			merged.Private = base.Private || inherited != nil && inherited.Private
		}
		out.Private = out.Private && (m.Private || !f.Public)
		out.Fields = append(out.Fields, &merged)
	}
	for _, f := range base.Fields {
		if outer := m.markOf(f.Path); f.Private && outer != nil && outer.Path != f.Path && !outer.Public {
			out.Fields = append(out.Fields, f) // the owner's part of a struct that m sends
		}
	}
	return out, nil
}

// markOf returns the mark of the field at path, or else that of the nearest struct around it, or nil.
func (m *Mark) markOf(path string) (nearest *FieldMark) {
	for _, f := range m.Fields {
		if strings.HasPrefix(path+".", f.Path+".") && (nearest == nil || len(f.Path) > len(nearest.Path)) {
			nearest = f
		}
	}
	return nearest
}

// sendsAll reports whether m sends the whole of the field at path, whose type is t.
func (m *Mark) sendsAll(t *Type, path string) bool {
	if len(m.Fields) == 0 || m.markOf(path) != nil {
		return true
	}
	return t.Kind == KindStruct && !slices.ContainsFunc(t.Record.Fields, func(f *Field) bool { return !m.sendsAll(f.Type, path+"."+f.Name) })
}
