package near

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

const declarations = `
fragments:
  Body: {fields: {At: vec2, High: vec3, Range: float32}}
  Pack: {layout: packed, fields: {Mark: uint32, At: vec3, Range: float32}}
  Load: {fields: {Byte: uint8, Short: uint16, Word: uint32, Long: uint64}}
  Hidden: {toggle: true}
  Tag: {}
singletons: {Rules: {fields: {Other: int32, Sight: float32}}}
archetypes:
  A: {fragments: [Body, Load]}
  B: {fragments: [Body, Load, Hidden, Tag]}
  C: {fragments: [Body, Pack, Load, Hidden]}
systems:
  Flock: {near: {N: {at: Body.At, within: 2, read: [Body, Load]}}}
  Same: {near: {N: {at: Body.At, within: 2, read: [Load, Body]}}, with: [Tag]}
  Two:
    near:
      N: {at: Body.High, within: Body.Range, read: [Load], without: [Hidden]}
      M: {at: Body.At, within: Rules.Sight, most: 5, read: [Load]}
    without: [Hidden]
  Mixed: {near: {N: {at: Body.At, within: Body.Range, most: 70, read: [Load], without: [Hidden]}}}
  Cross: {near: {N: {at: Body.High, to: Pack.At, within: 3, read: [Pack, Load]}}}
  Packed: {near: {N: {at: Pack.At, within: Pack.Range, read: [Load]}}}
  Changed: {near: {N: {at: Body.At, within: 2, read: [Body, Load]}}, changed: [Body]}
  Point: {near: {N: {at: Body.At, within: 0, read: [Load]}}}
`

type (
	body struct {
		at     [2]float32
		high   [3]float32
		within float32
	}
	pack struct {
		mark   uint32
		at     [3]float32
		within float32
	}
	load struct {
		b uint8
		s uint16
		w uint32
		l uint64
	}
)

// A scene is a world with the searches of all its systems.
type scene struct {
	*store.World
	schema   *desc.Schema
	searches map[string][]*Search
}

func newLayout(t testing.TB) *store.Layout {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(declarations)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	return store.NewLayout(model.Schema, nil)
}

func newScene(l *store.Layout, workers int) *scene {
	s := &scene{store.New(l, store.Config{TickRate: 60, Workers: workers}), l.Schema(), map[string][]*Search{}}
	var grids Grids
	for _, d := range s.schema.Systems {
		s.searches[d.Name] = grids.Searches(s.World, d)
	}
	return s
}

// run calls f as the code of a system, if that has rows.
func (s *scene) run(name string, f func(spans []store.Span, searches []*Search)) {
	access := s.Access(s.schema.System(name))
	access.Begin()
	for _, search := range s.searches[name] {
		search.Begin()
	}
	if spans := access.Queries[0].Spans(); store.Count(spans) > 0 {
		f(spans, s.searches[name])
	}
	access.End()
}

// A shape draws a coordinate, and a distance.
type shape func(rng *rand.Rand) (coordinate, distance float32)

func pick[T any](rng *rand.Rand, values ...T) T { return values[rng.IntN(len(values))] }

var shapes = map[string]shape{
	"even":    func(rng *rand.Rand) (float32, float32) { return rng.Float32()*14 - 9, 1 + rng.Float32() },
	"lattice": func(rng *rand.Rand) (float32, float32) { return float32(rng.IntN(9) - 4), float32(rng.IntN(4)) },
	"thin":    func(rng *rand.Rand) (float32, float32) { return float32(rng.IntN(30))*4 + rng.Float32()*3, 1.5 },
	"spot":    func(*rand.Rand) (float32, float32) { return 7, 0 },
	"tiny": func(rng *rand.Rand) (float32, float32) {
		return rng.Float32() * pick[float32](rng, 1e-22, -1e-40, 1e-15), pick[float32](rng, 0, 1e-23, 1e-16)
	},
	"far": func(rng *rand.Rand) (float32, float32) { return 3e7 + float32(rng.IntN(40)), 4 },
	"clumps": func(rng *rand.Rand) (float32, float32) {
		return pick[float32](rng, 0, 5000, -9e6) + rng.Float32()*5, pick[float32](rng, 0.5, 2, 2, 6000)
	},
	"hostile": func(rng *rand.Rand) (float32, float32) {
		odd := pick(rng, absent, infinity, -infinity, 1e18, -1e18, 1.1e18, math.MaxFloat32, 1e12, -1, float32(math.Copysign(0, -1)))
		return pick(rng, odd, rng.Float32()*6, rng.Float32()*6, rng.Float32()*6), pick(rng, odd, 2)
	},
}

func (s *scene) spawn(rng *rand.Rand, draw shape, archetype string, n int) []store.Entity {
	all := make([]store.Entity, n)
	s.SpawnBatchInto(all, s.Template(desc.ID("game."+archetype)), n)
	for _, e := range all {
		s.move(rng, draw, e)
		s.reload(rng, e)
		store.SetOn(s.Fragment("game.Hidden"), e, rng.IntN(4) == 0)
	}
	return all
}

func (s *scene) move(rng *rand.Rand, draw shape, e store.Entity) {
	v := func() float32 { v, _ := draw(rng); return v }
	_, within := draw(rng)
	s.Fragment("game.Body").Set(e, unsafe.Pointer(&body{[2]float32{v(), v()}, [3]float32{v(), v(), v()}, within}))
	s.Fragment("game.Pack").Set(e, unsafe.Pointer(&pack{rng.Uint32(), [3]float32{v(), v(), v()}, within}))
}

func (s *scene) reload(rng *rand.Rand, e store.Entity) {
	v := rng.Uint64()
	s.Fragment("game.Load").Set(e, unsafe.Pointer(&load{uint8(v), uint16(v), uint32(v), v}))
}

func at[T any](base unsafe.Pointer, i int) T {
	return *(*T)(unsafe.Add(base, uintptr(i)*unsafe.Sizeof(*new(T))))
}

// ranksByCursor returns a row's neighbours as a Go system gets them.
func ranksByCursor(ranks []uint32, s *Search, span store.Span, row int) []uint32 {
	var c Cursor
	c.Start(s, span.Columns, row)
	for found := c.Next(); len(found) > 0; found = c.Next() {
		ranks = append(ranks, found...)
	}
	return ranks
}

// candidates returns how many ranks a kernel would test, over all its groups.
func candidates(s *Search, b *Batch) (n int) {
	for lo, rows := 0, len(s.Rows()); lo < rows; lo += BatchRows {
		s.Fill(b, lo, min(lo+BatchRows, rows))
		for i := 0; i < len(b.Ranges); i += 2 {
			n += int(b.Ranges[i+1] - b.Ranges[i])
		}
	}
	return n
}
