package schema

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A part identifies a declaration, or one field of a record.
type part struct {
	system      bool
	name, field string
}

// An item is a declaration and its entry.
type item struct {
	desc.Decl
	name       string // qualified
	key, value *source.Node
	state      state
	depth      int // of the structs inside a record
}

type state uint8

const (
	unread state = iota
	reading
	kept
	dropped
)

// A builder makes one attempt at a model.
type builder struct {
	*Model
	unit    *unit
	refused map[part]bool // by desc.Link, in earlier attempts
	errs    source.Errors
	scope   *source.Scope

	items    []*item
	byName   map[part]*item
	oldNames map[part]*source.Node
	defaults []pendingDefault // inner structs first
	input    string
	phases   []string
	// phasesLost says that the list of phases has a reported fault.
	phasesLost bool
	unplaced   map[string]bool // systems
	goSystems  int
	// resourceReads holds where this module's systems list the resources that they read.
	resourceReads map[resourceRead]source.Pos
}

func newBuilder(u *unit, refused map[part]bool) *builder {
	m := &desc.Module{Name: u.name, Imports: u.imports.direct}
	b := &builder{
		Model: &Model{
			Package: u.pkg, Module: m, Paths: u.imports.paths, keys: map[any]*source.Node{m: u.key},
			kernels: map[*desc.System]*source.Node{}, whens: map[*desc.System]*source.Node{}, functions: map[*desc.Function]*source.Node{},
		},
		unit: u, refused: refused, byName: map[part]*item{}, oldNames: map[part]*source.Node{}, unplaced: map[string]bool{},
		resourceReads: map[resourceRead]source.Pos{},
	}
	b.scope = source.NewScope(&b.errs, u.name, u.imports.modules...)
	b.scope.Incomplete = u.imports.failed
	return b
}

// build links twice, because values can be read only once their types are laid out.
func (b *builder) build() error {
	m := b.Module
	b.declare()
	m.Constants = collect(b, desc.ClassConstant, b.constant)
	m.Enums, m.Flags = collect(b, desc.ClassEnum, b.enum), collect(b, desc.ClassFlags, b.enum)
	m.Structs, m.Fragments = collect(b, desc.ClassStruct, b.record), collect(b, desc.ClassFragment, b.record)
	m.Singletons, m.Events = collect(b, desc.ClassSingleton, b.record), collect(b, desc.ClassEvent, b.record)
	m.Commands = collect(b, desc.ClassCommand, b.record)
	b.readInput()
	b.declareEdges()
	m.Buffers, m.Assets = collect(b, desc.ClassBuffer, b.buffer), collect(b, desc.ClassAsset, b.buffer)
	m.Resources = collect(b, desc.ClassResource, b.resource)
	if err := b.link(); err != nil {
		return err
	}
	b.readDefaults()
	b.readTemplates()
	m.Queries = collect(b, desc.ClassQuery, b.worldQuery)
	m.Functions = collect(b, desc.ClassFunction, b.function)
	b.readPhases()
	m.Systems = collect(b, desc.ClassSystem, b.system)
	b.dropUnplaced()
	b.readConstructor()
	b.readViews()
	if err := b.readReplication(); err != nil {
		return err
	}
	m.Requires = b.requirements()
	if err := b.checkSize(); err != nil {
		return err
	}
	if err := b.link(); err != nil {
		return err
	}
	b.checkResources()
	return nil
}

func (b *builder) link() (err error) {
	b.Schema, err = desc.Link(b.Module, b.unit.imports.modules...)
	return err
}

// collect reads the declarations of a class. A reader returns nil to drop one.
func collect[T any](b *builder, class desc.Class, read func(*item) *T) []*T {
	var out []*T
	for _, it := range b.items {
		if it.Class != class || it.state == dropped {
			continue
		}
		if decl := read(it); decl != nil {
			out, b.keys[decl] = append(out, decl), it.key
		} else {
			b.drop(it)
		}
	}
	return out
}

func (b *builder) drop(it *item) {
	it.state = dropped
	b.scope.Drop(it.name, it.Class)
}

// declare enters every name first, so that the order of declarations and files does not matter.
func (b *builder) declare() {
	for _, s := range sections {
		for _, f := range b.unit.files {
			entries, _ := f[s.key].Value.Entries(&b.errs)
			if s.class == desc.ClassInput && len(entries) > 0 {
				entries = []source.Entry{f[s.key]}
			}
			for _, e := range entries {
				b.declareEntry(s, e)
			}
		}
	}
}

func (b *builder) declareEntry(s section, e source.Entry) {
	local, ok := "Input", true
	if s.class != desc.ClassInput {
		local, ok = e.Key.Name(&b.errs)
	}
	if !ok {
		return
	}
	name := b.Module.Name + "." + local
	id := part{system: s.class == desc.ClassSystem, name: name}
	if first := b.byName[id]; first != nil {
		b.errs.Add(e.Key.Pos, "%s is taken by the %s %s at %s: rename one", local, first.Class, first.key.Text, first.key.Pos)
		if first.Class != s.class {
			b.drop(first) // or else each use of the second would seem to be of the wrong class
		} else if !id.system {
			b.scope.Flaw(name)
		}
		return
	}
	it := &item{Decl: newDecl(s, name), name: name, key: e.Key, value: e.Value}
	b.items, b.byName[id] = append(b.items, it), it
	b.scope.Declare(name, it.Decl)
	if b.refused[id] && !id.system {
		b.drop(it)
	}
}

func newDecl(s section, name string) desc.Decl {
	d := desc.Decl{Class: s.class}
	switch s.class {
	case desc.ClassConstant:
		d.Constant = &desc.Constant{Name: name}
	case desc.ClassEnum, desc.ClassFlags:
		d.Enum = &desc.Enum{Name: name}
	case desc.ClassBuffer, desc.ClassAsset:
		d.Buffer = &desc.Buffer{Name: name}
	case desc.ClassResource:
		d.Resource = &desc.Resource{Name: name}
	case desc.ClassTemplate:
		d.Template = &desc.Template{Name: name, Archetype: s.key == "archetypes"}
	case desc.ClassQuery:
		d.Query = &desc.Query{Name: name}
	case desc.ClassFunction:
		d.Function = &desc.Function{Name: name}
	case desc.ClassSystem:
		d.System = &desc.System{Name: name}
	default:
		d.Record = &desc.Record{Name: name}
	}
	return d
}

// fields returns the map of a declaration, which is flawed if that has a fault.
func (b *builder) fields(it *item) (source.Fields, bool) {
	f, ok := it.value.Fields(&b.errs, classKeys[it.Class]...)
	if !ok && it.Class != desc.ClassSystem {
		b.scope.Flaw(it.name)
	}
	return f, ok
}

// required returns the value of a key. It reports a missing one, unless the map had a fault.
func (b *builder) required(owner *source.Node, f source.Fields, ok bool, key, example string) *source.Node {
	if f[key].Value == nil && ok {
		b.errs.Add(owner.Pos, "%s has no %s: add one, such as %[2]s: %s", owner.Text, key, example)
	}
	return f[key].Value
}

// blame returns the part of this module that a fault of desc.Link is due to, if it has one.
func (b *builder) blame(fault *desc.Error) (part, source.Pos) {
	id := part{system: fault.Class == desc.ClassSystem, name: fault.Name}
	it := b.byName[id]
	if it == nil { // imported, but the message may name one of ours, as in a cycle
		for _, word := range strings.FieldsFunc(fault.Message, func(r rune) bool { return strings.ContainsRune(" (),:", r) }) {
			if id.name = word; b.byName[id] != nil {
				return id, b.byName[id].key.Pos
			}
		}
		return part{}, b.unit.key.Pos
	}
	if fault.Field != "" {
		id.field = fault.Field
		return id, b.Pos(it.Record.Field(fault.Field))
	}
	if strings.HasPrefix(fault.Message, "a world ") { // a limit of the whole world: every further one would fail alike
		return part{}, it.key.Pos
	}
	return id, it.key.Pos
}

// checkSize adds up the values before it encodes, because templates share theirs.
func (b *builder) checkSize() error {
	size := 0
	for _, t := range b.Module.Templates {
		for _, p := range t.Parts {
			size += len(p.Fragment) + len(p.Value)
		}
	}
	for _, d := range b.defaults {
		size += len(d.field.Default)
	}
	if size <= desc.MaxEncodedSize {
		size = 0
		for _, m := range slices.Concat(b.unit.imports.modules, []*desc.Module{b.Module}) {
			size += len(desc.EncodeModule(m))
		}
	}
	if size > desc.MaxEncodedSize {
		return &desc.Error{Message: "the schema and its imports take more than 16 MiB once encoded: move large values and templates to data files"}
	}
	return nil
}
