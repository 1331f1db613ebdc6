package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Layout is what all worlds of one schema share. It never changes.
type Layout struct {
	schema    *desc.Schema
	generated Generated
	codecs    codecs
	fragments []fragmentLayout
	// readers lists, for each event, the systems that read it.
	readers   [][]*desc.System
	commands  map[uint32]*desc.Record
	templates map[uint32]*Template
	// catalog is that of a world without data files.
	catalog *Catalog
	// singletons hold their defaults.
	singletons []Array
}

// Generated is the generated code that a layout was made for.
type Generated interface {
	// Descriptor returns the one that a module's code embeds, or "" for an unknown module.
	Descriptor(module string) string
}

// A fragmentLayout lists a fragment's columns: its values, its toggle byte if
// it has one, and then a shadow for each system that watches it.
type fragmentLayout struct {
	record  *desc.Record
	codec   *codec
	columns []*codec
	// cells locate the value columns in the fragment's Go struct.
	cells    []cell
	watchers []watcher
	// mourners are the systems that are told of its removal.
	mourners []*desc.System
}

type cell struct{ offset, size int }

// A watcher's shadow is a byte a row that is 1 once the system has seen the
// fragment, and, if valued, a copy of every value column as it saw them.
type watcher struct {
	system *desc.System
	seen   int
	valued bool
}

// NewLayout lays out a schema. Its worlds can be bound only to the generated code, which may be nil.
func NewLayout(s *desc.Schema, generated Generated) *Layout {
	l := &Layout{
		schema: s, generated: generated, codecs: codecs{}, readers: make([][]*desc.System, len(s.Events)),
		commands: map[uint32]*desc.Record{}, templates: map[uint32]*Template{},
	}
	for _, r := range s.Fragments {
		l.fragments = append(l.fragments, l.layOut(r))
	}
	for _, system := range s.Systems {
		l.addSystem(system)
	}
	for _, r := range s.Singletons {
		l.singletons = append(l.singletons, newArray(l.codecs.of(r.Type), 1))
	}
	for _, r := range s.Commands {
		l.commands[desc.ID(r.Name)] = r
	}
	for _, m := range s.Modules {
		for _, r := range m.Records() {
			l.codecs.of(r.Type)
		}
	}
	for _, b := range slices.Concat(s.Buffers, s.Assets) {
		l.codecs.of(b.Type)
	}
	for _, t := range s.Templates {
		l.templates[desc.ID(t.Name)] = l.newTemplate(t)
	}
	l.catalog = l.catalogOf(nil)
	return l
}

// Schema returns the schema that was laid out.
func (l *Layout) Schema() *desc.Schema { return l.schema }

// Generated returns what NewLayout was given.
func (l *Layout) Generated() Generated { return l.generated }

func (l *Layout) layOut(r *desc.Record) fragmentLayout {
	f := fragmentLayout{record: r, codec: l.codecs.of(r.Type)}
	for _, c := range r.Columns {
		f.columns = append(f.columns, l.codecs.of(c.Type))
		f.cells = append(f.cells, cell{c.Offset, c.Type.Size})
	}
	if r.Toggle {
		f.columns = append(f.columns, l.codecs.of(desc.Builtin("bool")))
	}
	return f
}

func (l *Layout) addSystem(system *desc.System) {
	var changed, added []string
	for _, q := range system.AllQueries() {
		changed, added = append(changed, q.Changed...), append(added, q.Added...)
	}
	for i, name := range slices.Concat(changed, added) {
		f := l.fragment(name)
		if f.watcher(system) != nil {
			continue
		}
		w := watcher{system: system, seen: len(f.columns), valued: i < len(changed)}
		f.watchers = append(f.watchers, w)
		f.columns = append(f.columns, l.codecs.of(desc.Builtin("bool")))
		if w.valued {
			f.columns = append(f.columns, f.columns[:len(f.cells)]...)
		}
	}
	for _, name := range system.Removed {
		if f := l.fragment(name); !slices.Contains(f.mourners, system) {
			f.mourners = append(f.mourners, system)
		}
	}
	for _, name := range system.Read {
		if d := l.schema.Lookup(name); d.Class == desc.ClassEvent && !slices.Contains(l.readers[d.Record.Index], system) {
			l.readers[d.Record.Index] = append(l.readers[d.Record.Index], system)
		}
	}
}

func (l *Layout) fragment(name string) *fragmentLayout {
	return &l.fragments[l.schema.Fragment(name).Index]
}

func (f *fragmentLayout) watcher(system *desc.System) *watcher {
	for i := range f.watchers {
		if f.watchers[i].system == system {
			return &f.watchers[i]
		}
	}
	return nil
}

// A Watcher is a system with an added term, or if Valued a changed term.
type Watcher struct {
	System *desc.System
	Valued bool
}

// Watchers returns the systems that have a shadow of the fragment.
func (l *Layout) Watchers(fragment *desc.Record) []Watcher {
	var all []Watcher
	for _, w := range l.fragments[fragment.Index].watchers {
		all = append(all, Watcher{w.system, w.valued})
	}
	return all
}

// Mourners returns the systems that are told of the fragment's removal.
func (l *Layout) Mourners(fragment *desc.Record) []*desc.System {
	return l.fragments[fragment.Index].mourners
}

// Readers returns the systems that read the event.
func (l *Layout) Readers(event *desc.Record) []*desc.System { return l.readers[event.Index] }
