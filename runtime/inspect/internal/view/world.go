// Package view turns a world of any schema into the plain data that the inspector shows.
// Every value of the game's becomes text here, so that JSON and JavaScript round none.
// Only [World.Edit] changes a world.
package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A World is a state that stands still while it is read. Use it from one goroutine at a time.
type World struct {
	world  *ecs.World
	store  *store.World
	schema *desc.Schema
	tables []ecs.TableInfo
	memory store.Memory
	// fields and summary are made on demand.
	fields  []*field
	summary *Summary
	wire    []byte
	// spent is about the size of the nodes made for the present answer.
	spent int
}

// Of returns a view of state. It takes capacities from original, of which state may be a copy.
func Of(state, original *ecs.World) *World {
	return &World{
		world: state, store: (*store.World)(state), schema: state.Schema(),
		tables: original.Dynamic().Tables(), memory: (*store.World)(original).Memory(),
	}
}

// A Summary is all about a world but its values.
type Summary struct {
	Module      string   `json:"module"`
	Tick        uint64   `json:"tick,string"`
	Seed        uint64   `json:"seed,string"`
	TickRate    int      `json:"tickRate"`
	Fingerprint string   `json:"fingerprint"`
	Checksum    string   `json:"checksum"`
	Entities    int      `json:"entities"`
	Tables      []Table  `json:"tables"`
	Memory      []Usage  `json:"memory"`
	Globals     []Global `json:"globals"`
}

// A Table holds the entities that have one set of fragments. Its Name is a search for them.
type Table struct {
	Name      string   `json:"name"`
	Fragments []string `json:"fragments"`
	Rows      int      `json:"rows"`
	Capacity  int      `json:"capacity"`
	RowSize   int      `json:"rowSize"`
}

// A Usage is in bytes.
type Usage struct {
	Name     string `json:"name"`
	Used     int64  `json:"used"`
	Reserved int64  `json:"reserved"`
}

// A Global is a singleton, buffer, event or asset, and how many values it has.
type Global struct {
	Name  string     `json:"name"`
	Class desc.Class `json:"class"`
	Len   int        `json:"len"`
}

// Summary hashes the whole state, so its first call takes time. Do not change the result.
func (w *World) Summary() *Summary {
	if w.summary != nil {
		return w.summary
	}
	s := &Summary{
		Module: w.schema.Root.Name, Tick: w.world.Tick(), Seed: w.world.Seed(), TickRate: w.world.TickRate(), Entities: w.world.Len(),
		Fingerprint: fmt.Sprintf("%016x", w.schema.Fingerprint), Checksum: fmt.Sprintf("%016x", w.world.Checksum()),
	}
	for _, t := range w.tables {
		s.Tables = append(s.Tables, Table{w.tableName(t), w.names(t.Fragments), t.Len, t.Cap, t.RowSize})
	}
	for i, u := range []store.Usage{w.memory.Tables, w.memory.Handles, w.memory.Values, w.memory.Queues} {
		name := [...]string{"tables", "handles and relations", "singletons and buffers", "events and removals"}[i]
		s.Memory = append(s.Memory, Usage{name, u.Used, u.Reserved})
	}
	global := func(name string) {
		s.Globals = append(s.Globals, Global{name, w.schema.Lookup(name).Class, w.length(name)})
	}
	for _, r := range slices.Concat(w.schema.Singletons, w.schema.Events) {
		global(r.Name)
	}
	for _, b := range slices.Concat(w.schema.Buffers, w.schema.Assets) {
		global(b.Name)
	}
	w.summary = s
	return s
}

// short leaves the root module's name out, as its schema file does.
func (w *World) short(name string) string { return strings.TrimPrefix(name, w.schema.Root.Name+".") }

func (w *World) names(records []*desc.Record) []string {
	names := make([]string, len(records))
	for i, r := range records {
		names[i] = w.short(r.Name)
	}
	return names
}

func (w *World) tableName(t ecs.TableInfo) string {
	return "{" + strings.Join(w.names(t.Fragments), ", ") + "}"
}

// fragment returns wire bytes that are valid until the next call.
func (w *World) fragment(e ecs.Entity, r *desc.Record) []byte {
	w.wire, _ = w.world.Dynamic().AppendFragment(w.wire[:0], e, r)
	return w.wire
}
