package support

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/compiled"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Module is a generated package's descriptor, and those that it imports.
type Module struct {
	name, descriptor string
	imports          []*Module
	layout           func() *store.Layout
	coders           []delta.Coder
	serializers      atomic.Pointer[[]store.Serializer]
}

// NewModule does no work until a world or the schema is asked for.
func NewModule(name, descriptor string, imports ...*Module) *Module {
	m := &Module{name: name, descriptor: descriptor, imports: imports}
	m.layout = sync.OnceValue(func() *store.Layout {
		sources := map[string]string{}
		modules := m.decode(nil, sources)
		schema, err := desc.Link(modules[0], modules[1:]...)
		if err != nil {
			panic(fmt.Sprintf("ecs: module %s does not fit its imports; run go generate: %v", name, err))
		}
		compiled.Add(schema.Fingerprint)
		m.makeSerializers(schema)
		return store.NewLayout(schema, generated{sources, m.coders})
	})
	return m
}

// generated is the code of a module and its imports, as a store.Generated and a delta.CoderSource.
type generated struct {
	descriptors map[string]string
	coders      []delta.Coder
}

func (g generated) Descriptor(module string) string { return g.descriptors[module] }
func (g generated) Coders() []delta.Coder           { return g.coders }

// WithCoders gives m the coders of its replication, and returns it.
func (m *Module) WithCoders(coders []delta.Coder) *Module {
	m.coders = coders
	return m
}

func (m *Module) decode(modules []*desc.Module, sources map[string]string) []*desc.Module {
	if sources[m.name] == m.descriptor {
		return modules
	}
	sources[m.name] = m.descriptor
	decoded, err := desc.DecodeModule([]byte(m.descriptor))
	if err != nil {
		panic(fmt.Sprintf("ecs: module %s cannot be read; run go generate: %v", m.name, err))
	}
	modules = append(modules, decoded)
	for _, imported := range m.imports {
		modules = imported.decode(modules, sources)
	}
	return modules
}

// Schema returns the module linked with its imports.
func (m *Module) Schema() *desc.Schema { return m.layout().Schema() }

// NewWorld returns an empty world of the module and its imports.
func (m *Module) NewWorld(options []ecs.Option) *ecs.World {
	layout := m.layout()
	return (*ecs.World)(store.New(layout, store.Configure(layout, options)))
}

// Bind returns w's view for the module, which bind makes the first time.
func Bind[T any](m *Module, w *ecs.World, bind func(Binder) *T) *T {
	s := (*store.World)(w)
	return store.View(s, m.name, m.descriptor, func() *T { return bind(Binder{s}) })
}

// WithLength returns the option that sizes a buffer.
func WithLength(name string, n int) ecs.Option {
	return func(_ *store.Layout, c *store.Config) {
		if c.Lengths == nil {
			c.Lengths = map[string]int{}
		}
		c.Lengths[name] = n
	}
}

// WithAsset returns the option that gives a world a copy of values as an asset.
func WithAsset[T any](name string, values []T) ecs.Option {
	return func(l *store.Layout, c *store.Config) { c.Assets = append(c.Assets, store.AssetOf(l, name, values)) }
}
