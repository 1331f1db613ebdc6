package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/pool"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A World is all the state of one simulation. It has no exported field, so
// package ecs can define its own type on it.
type World struct {
	slots []slot
	free  uint32
	live  int
	// depth counts the loops and systems in progress. Above 0, changes are deferred.
	depth int
	// version counts structural changes, so that queries know when their spans are stale.
	version uint64
	tables  []*table // by id; id 0 is the table of the dead
	// links counts the relation fields that have a target.
	links     int
	relations []*Relation
	births
	slotsTrack slotTracking
	// awake holds the tables that may have rows, in key order, without staging tables.
	awake []*table
	tracking

	tick, seed uint64
	tickRate   int
	singletons []Array
	buffers    []Buffer
	events     []Events
	logs       []*Removals // by fragment, and then as its mourners
	frame

	layout     *Layout
	config     Config
	fragments  []Fragment
	sorted     []*table // without staging tables, in key order
	byKey      map[tableKey]*table
	queries    []*Query
	everything *Query // made on first use
	archetypes map[*shape]*Archetype
	systems    map[*desc.System]*Access
	assets     *Assets
	catalog    *Catalog
	assetData  []Array
	resources  []resource
	swaps      []func()    // each exchanges a resource with a spare
	keepers    []func()    // each brings a generated World's slice up to date
	views      map[any]any // each generated World, by a nil pointer of its type
	pool       *pool.Pool
	stepping   bool

	pending opQueue
	staging []*table
	// spawned holds the handles that systems have got from batch spawns in the latest step.
	spawned []Entity
	// newborn holds all that the latest step has spawned, in a world that tracks births.
	newborn []Entity
	ownership
	// watching holds the queries that have changed or added terms.
	watching []*Query
	// rolledBack is the epoch that the latest rollback ended.
	rolledBack uint64
	scratch
	lender *Lender
}

// scratch is memory that one operation at a time borrows.
type scratch struct {
	buffer, key []byte
	encoder     encoder
	reader      blit.Reader
	tapeReader  track.Reader
	memory      Memory
	value       unsafe.Pointer // room for any fragment
	spareSlots  []slot
	spareFree   uint32
	seen        []byte
	marks       []uint32
	related     []relationColumn
	restored    []originBound // of each table of the snapshot that was last validated
	handles     []Entity
	victims     []Entity
	rowCopy     rowCopy
	refill      refill
	// freed holds the slots of the last long run of despawns. It is a hint of the free list, for prefetching.
	freed    []uint32
	selected []*table
}

// A Config holds what a world is made with.
type Config struct {
	Seed     uint64
	TickRate int
	Workers  int
	// Concurrent lets independent systems run at the same time.
	Concurrent bool
	// Lengths overrides the schema's buffer lengths, by qualified name.
	Lengths map[string]int
	Assets  []*Assets
	// Bare leaves out reserved capacity and buffers, for a world that will be overwritten.
	Bare bool
}

// MaxTickRate bounds ticks a second.
const MaxTickRate = 100_000

// New returns an empty world. It panics if config does not fit the schema.
func New(l *Layout, config Config) *World {
	s := l.schema
	w := &World{
		layout: l, config: config, tracking: tracking{epoch: 1, id: worldIDs.Add(1)}, pool: pool.New(config.Workers),
		tables: []*table{{}}, byKey: map[tableKey]*table{}, archetypes: map[*shape]*Archetype{},
		fragments: make([]Fragment, len(s.Fragments)), singletons: make([]Array, len(s.Singletons)),
		buffers: make([]Buffer, len(s.Buffers)), events: make([]Events, len(s.Events)), assetData: make([]Array, len(s.Assets)),
	}
	if borrow.Checked {
		w.lender = &Lender{Loans: borrow.New(w), w: w}
	}
	for name := range config.Lengths {
		if s.Lookup(name).Class != desc.ClassBuffer {
			panic(fmt.Sprintf("ecs: an option sizes buffer %s, which this world lacks: import its module", name))
		}
	}
	for i := range w.fragments {
		w.fragments[i].init(w, i)
	}
	for i := range w.singletons {
		w.singletons[i].codec = l.singletons[i].codec
	}
	for i, b := range s.Buffers {
		w.buffers[i] = Buffer{w: w, values: Array{codec: l.codecs[b.Type]}}
	}
	for i, r := range s.Events {
		w.events[i] = Events{w: w, items: Array{codec: l.codecs[r.Type]}, cursors: make([]int, len(l.readers[i]))}
	}
	if s.Replication != nil {
		w.TrackBirths()
		w.initOwnership(s.Replication)
	}
	w.initFrame(l)
	w.resetState()
	w.setAssets(mergeAssets(l, config.Assets))
	if !config.Bare {
		w.reserveArchetypes()
	}
	return w
}

// Clone returns a world with the same state, assets and options.
func (w *World) Clone() *World {
	config := w.config
	config.Bare, config.Assets = true, nil
	c := New(w.layout, config)
	c.config = w.config
	c.CopyFrom(w)
	return c
}

func (w *World) reserveArchetypes() {
	total := 0
	for _, t := range w.layout.schema.Templates {
		if t.Capacity > 0 {
			w.Archetype(t.Name).table().reserve(t.Capacity)
			total += t.Capacity
		}
	}
	w.reserveSlots(total)
}

// Reset returns the world to the state that it was made in, and keeps its memory.
func (w *World) Reset() {
	w.depth = 0
	w.setStepping(false)
	w.pending.reset()
	w.staging, w.handles = w.staging[:0], w.handles[:0]
	w.resetState()
	w.resetFrame()
	w.replaced()
}

// MustBeIdle panics if what is called inside a loop or system.
func (w *World) MustBeIdle(what string) {
	if w.depth > 0 {
		panic("ecs: " + what + " inside a loop or system: call it after the loop ends. If a panic left a loop, call Reset first")
	}
}

// Layout returns what the world shares with others of its schema.
func (w *World) Layout() *Layout { return w.layout }

// Len returns how many entities are alive.
func (w *World) Len() int { return w.live }

// Tick returns how many steps have finished.
func (w *World) Tick() uint64 { return w.tick }

// Seed returns the seed of all random streams.
func (w *World) Seed() uint64 { return w.seed }

// TickRate returns the ticks in a second.
func (w *World) TickRate() int { return w.tickRate }

// View returns the generated view of a module, which bind makes the first time.
// source is the descriptor that the module's code embeds.
func View[T any](w *World, module, source string, bind func() *T) *T {
	if v, ok := w.views[(*T)(nil)].(*T); ok {
		return v
	}
	if w.layout.generated == nil || w.layout.generated.Descriptor(module) != source {
		panic(fmt.Sprintf("ecs: this world was not made with module %s: import it in the schema, run go generate, and use that package's NewWorld", module))
	}
	v := bind()
	if w.views == nil {
		w.views = map[any]any{}
	}
	w.views[(*T)(nil)] = v
	return v
}

// Singleton returns the address of a singleton, which never changes.
func (w *World) Singleton(name string) unsafe.Pointer {
	return w.singletons[w.layout.schema.Lookup(name).Record.Index].data
}

// A TableInfo describes the entities that have one set of fragments.
type TableInfo struct {
	Fragments []*desc.Record
	// Len and Cap are in rows, and RowSize in bytes.
	Len, Cap, RowSize int
}

// Tables describes all tables, empty ones too, in iteration order.
func (w *World) Tables() []TableInfo {
	infos := make([]TableInfo, len(w.sorted))
	for i, t := range w.sorted {
		infos[i] = TableInfo{Fragments: slices.Collect(t.records), Len: t.len, Cap: t.cap, RowSize: t.width}
	}
	return infos
}

func (t *table) records(yield func(*desc.Record) bool) {
	for _, m := range t.fragments {
		if !yield(m.record) {
			return
		}
	}
}

// An Option changes how a world is made.
type Option func(*Layout, *Config)

// Configure applies options to the defaults.
func Configure[O ~func(*Layout, *Config)](l *Layout, options []O) Config {
	config := Config{TickRate: 60, Workers: 1}
	for _, apply := range options {
		apply(l, &config)
	}
	return config
}
