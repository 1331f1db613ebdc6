package schedule

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Every record is one word, so that the code of any system can be made from its declaration.
const declarations = `
fragments:
  A: &word {fields: {V: uint32}}
  B: *word
  C: *word
  D: *word
  E: *word
  F: *word
  Switch: {toggle: true, fields: {V: uint32}}
  Left: {fields: {To: {type: entity, relation: clear}}}
  Right: {fields: {To: {type: entity, relation: clear}}}
singletons: {S: *word, T: *word, U: *word}
events: {Ping: *word, Pong: *word}
archetypes:
  Big: {fragments: [A, B, C, Switch]}
  Other: {fragments: [A, D, E]}
  Rare: {fragments: [B, C, D, E, F, Switch, Left, Right]}
systems:
`

func layoutOf(t *testing.T, systems string) *store.Layout {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(declarations + systems)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err, systems)
	}
	return store.NewLayout(model.Schema, nil)
}

// large is enough rows in each of two tables for every way of sharing and fusing them.
const large = kernelRows + 300

func newWorld(l *store.Layout, rows, workers int, concurrent bool) *store.World {
	return filled(store.New(l, store.Config{TickRate: 60, Workers: workers, Concurrent: concurrent}), rows)
}

func filled(w *store.World, rows int) *store.World {
	w.SpawnBatchInto(nil, w.Template(desc.ID("game.Rare")), 40)
	w.SpawnBatchInto(nil, w.Template(desc.ID("game.Big")), rows)
	w.SpawnBatchInto(nil, w.Template(desc.ID("game.Other")), rows)
	return w
}

// newSchedule gives each system the code of an actor, unless it has other code here.
func newSchedule(w *store.World, code map[string]func(*System)) *Schedule {
	var runners []Runner
	for _, d := range w.Layout().Schema().Systems {
		a := newActor(w, d)
		r := Runner{Name: d.Name, Run: a.run}
		if own := code[desc.Local(d.Name)]; own != nil {
			r.Run = own
		}
		if d.Kernel != "" {
			r.Kernel = a.kernel
		}
		if name, _, ok := strings.Cut(d.When, "."); ok {
			tested := (*uint32)(w.Singleton("game." + name))
			r.When = func() bool { return *tested%3 != 1 }
		}
		runners = append(runners, r)
	}
	return New(w, runners)
}

// An actor does all that a system declares: it hashes what it may read into what it may write.
type actor struct {
	*desc.System
	w         *store.World
	schema    *desc.Schema
	own       terms
	lookups   terms
	reads     []*uint32
	events    int
	relations []*store.Relation
}

type terms struct{ read, write []*store.Fragment }

func newActor(w *store.World, d *desc.System) *actor {
	a := &actor{System: d, w: w, schema: w.Layout().Schema()}
	fragments := func(names []string) (all []*store.Fragment) {
		for _, name := range names {
			if a.schema.Fragment(name).HasRelation() {
				a.relations = append(a.relations, store.RelationOf(w.Fragment(name), "To"))
			} else {
				all = append(all, w.Fragment(name))
			}
		}
		return all
	}
	if d.Query != nil {
		a.own = terms{fragments(d.Query.Read), fragments(d.Query.Write)}
	}
	a.lookups = terms{fragments(d.LookupRead), fragments(d.LookupWrite)}
	for _, name := range d.Read {
		if a.schema.Lookup(name).Class == desc.ClassEvent {
			a.events++
		} else {
			a.reads = append(a.reads, (*uint32)(w.Singleton(name)))
		}
	}
	return a
}

func mix(sum, v uint32) uint32 { return (sum^v)*2654435761>>3 + 1 }

func cell(f *store.Fragment, e store.Entity) *uint32 {
	columns, row := f.Find(e)
	if columns == nil {
		return nil
	}
	first := (*[2]unsafe.Pointer)(columns)[1] // after the marks
	return (*uint32)(unsafe.Add(first, 4*row))
}

func entityAt(columns unsafe.Pointer, row int) store.Entity {
	return *(*store.Entity)(unsafe.Add(*(*unsafe.Pointer)(columns), 8*row))
}

func (t terms) visit(sum uint32, e store.Entity) uint32 {
	for _, f := range t.read {
		if v := cell(f, e); v != nil {
			sum = mix(sum, *v)
		}
	}
	for _, f := range t.write {
		if v := cell(f, e); v != nil {
			sum = mix(sum, *v)
			*v = sum
			store.SetOn(f, e, sum%8 != 0)
		}
	}
	return sum
}

func (a *actor) singletons() (sum uint32) {
	for _, v := range a.reads {
		sum = mix(sum, *v)
	}
	return sum
}

func (a *actor) kernel(columns unsafe.Pointer, lo, hi int, _ float32, _ float64) {
	for sum := a.singletons(); lo < hi; lo++ {
		e := entityAt(columns, lo)
		a.own.visit(sum+e.Index(), e)
	}
}

func (a *actor) run(s *System) {
	sum := mix(a.singletons(), uint32(s.Random().Uint64()))
	for i := range a.events {
		for _, v := range store.Unread[uint32](s.Access(), i) {
			sum = mix(sum, v)
		}
	}
	for i := range a.Removed {
		_, values := store.Removed[uint32](s.Access(), i)
		for _, v := range values {
			sum = mix(sum, v)
		}
	}
	for i := range a.Queries {
		for _, span := range s.Access().Queries[len(s.Access().Queries)-1-i].Spans() {
			sum = terms{read: []*store.Fragment{a.w.Fragment(a.Queries[i].Read[0])}}.visit(sum, entityAt(span.Columns, span.Hi-1))
		}
	}
	for _, span := range s.Spans() {
		for row := span.Lo; row < span.Hi; row++ {
			if span.Matches(row) {
				sum = a.own.visit(sum, entityAt(span.Columns, row))
			}
		}
	}
	for range 8 {
		sum = a.reach(s, sum, store.EntityFromBits(1<<32|uint64(sum%uint32(40<<(sum>>9%10)))))
	}
	for _, name := range a.Write {
		v := (*uint32)(a.w.Singleton(name))
		*v = mix(*v, sum)
	}
}

// reach does what the system may do to any entity.
func (a *actor) reach(s *System, sum uint32, e store.Entity) uint32 {
	w := a.w
	if w.Alive(e) {
		sum++
	}
	sum = a.lookups.visit(sum, e)
	for _, r := range a.relations {
		for source := range r.Sources(s.Handles(), e) {
			sum = mix(sum, source.Index())
		}
	}
	for _, name := range a.LookupWrite {
		if target := store.EntityFromBits(1<<32 | uint64(sum%40)); a.schema.Fragment(name).HasRelation() {
			w.Fragment(name).Set(e, unsafe.Pointer(&target))
		}
	}
	value := [16]uint32{sum}
	p, queue := unsafe.Pointer(&value), s.Effects()
	for _, name := range a.Emit {
		if a.Parallel {
			queue.Emit(w.Events(name), p)
		} else {
			w.Events(name).Emit(p)
		}
	}
	if a.Parallel {
		a.change(queue.Spawn, queue.Add, queue.Remove, queue.Despawn, e, p)
	} else {
		a.change(func(a *store.Archetype, p unsafe.Pointer) { sum = mix(sum, a.Spawn(p).Index()) },
			func(f *store.Fragment, e store.Entity, p unsafe.Pointer) { f.Add(e, p) },
			func(f *store.Fragment, e store.Entity) { f.Remove(e) }, func(e store.Entity) { w.Despawn(e) }, e, p)
	}
	return mix(sum, e.Index())
}

func (a *actor) change(
	spawn func(*store.Archetype, unsafe.Pointer), add func(*store.Fragment, store.Entity, unsafe.Pointer),
	remove func(*store.Fragment, store.Entity), despawn func(store.Entity), e store.Entity, value unsafe.Pointer,
) {
	for _, name := range a.Spawn {
		spawn(a.w.Archetype(name), value)
	}
	for _, name := range a.Add {
		add(a.w.Fragment(name), e, value)
	}
	for _, name := range a.Remove {
		remove(a.w.Fragment(name), e)
	}
	if a.Despawn {
		despawn(e)
	}
}

// inTurn makes a schedule run each system by itself, as an observer does.
func inTurn(s *Schedule) *Schedule {
	s.Observe(func(*desc.System) {})
	return s
}

func hasStage(s *Schedule, kind desc.StageKind) bool {
	return slices.ContainsFunc(s.stages, func(st stage) bool { return st.Kind == kind })
}
