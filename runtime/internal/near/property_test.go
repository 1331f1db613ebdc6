package near

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/cpu"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// field reads a float32 of an entity or a singleton through the store's look-up.
func (s *scene) field(e store.Entity, name string, offset int) float32 {
	r := s.schema.Fragment(name)
	if r == nil {
		return *(*float32)(unsafe.Add(s.Singleton(name), offset))
	}
	columns, row := s.Fragment(name).Find(e)
	if r.Packed {
		return *(*float32)(unsafe.Add(at[unsafe.Pointer](columns, 1), row*r.Type.Size+offset))
	}
	return at[float32](at[unsafe.Pointer](columns, 1+offset/4), row)
}

func (s *scene) position(e store.Entity, m desc.Member) (p [3]float32, ok bool) {
	ok = true
	for a, offset := range s.schema.PositionOffsets(m) {
		p[a] = s.field(e, m.Fragment, offset)
		ok = ok && math.Abs(float64(p[a])) <= float64(float32(1e18))
	}
	return p, ok
}

func isWithin(a, b [3]float32, reach float32) bool {
	dx, dy, dz := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return float32(dx*dx)+float32(dy*dy)+float32(dz*dz) <= reach
}

// allPairs returns the model of a search, which gives all of an entity's neighbours.
func (s *scene) allPairs(search *Search) func(store.Entity) map[store.Entity]bool {
	d := search.desc
	var others []store.Entity
	var places [][3]float32
	s.Entities(search.query, func(e store.Entity) bool {
		if p, ok := s.position(e, d.To); ok {
			others, places = append(others, e), append(places, p)
		}
		return true
	})
	return func(e store.Entity) map[store.Entity]bool {
		found, within := map[store.Entity]bool{}, d.Within
		if m := d.WithinField; m != nil {
			offset, _ := s.schema.DistanceOffset(*m)
			within = s.field(e, m.Fragment, offset)
		}
		p, ok := s.position(e, d.At)
		for i, other := range others {
			if ok && within >= 0 && other != e && isWithin(p, places[i], within*within) {
				found[other] = true
			}
		}
		return found
	}
}

// ranksByBatch does what a compiled kernel does for one row of a batch.
func ranksByBatch(t *testing.T, s *Search, b *Batch, i int) (ranks []uint32) {
	end := int32(0)
	for pairs := b.Ranges[b.Firsts[i/Group]:]; pairs[1] != 0; pairs = pairs[2:] {
		if pairs[0] < end || pairs[0] >= pairs[1] {
			t.Fatalf("the range %v follows one that ends at %d", pairs[:2], end)
		}
		end = pairs[1]
		for rank := pairs[0]; rank < end; rank++ {
			var p [3]float32
			for a := range s.desc.Axes() {
				p[a] = at[float32](s.Position(a), int(rank))
			}
			if uint32(rank) != b.Self[i] && isWithin([3]float32{b.X[i], b.Y[i], b.Z[i]}, p, b.Reach[i]) {
				ranks = append(ranks, uint32(rank))
			}
		}
	}
	if most := s.desc.Most; most > 0 && len(ranks) > most {
		return ranks[:most]
	}
	return ranks
}

// check compares a search with all pairs, and appends each row and then its neighbours to a trace.
func (s *scene) check(t *testing.T, trace []store.Entity, spans []store.Span, search *Search) []store.Entity {
	model, rows, handles, seen := s.allPairs(search), search.Rows(), search.Entities(), map[Row]bool{}
	var b Batch
	for i, r := range rows {
		const run = 61
		if i%run == 0 {
			search.Fill(&b, i, min(i+run, len(rows)))
		}
		span, row := spans[r.Span], int(r.Row)
		if seen[r] || !span.Matches(row) || len(rows) != store.Count(spans) {
			t.Fatalf("%v is not one of each matching row", r)
		}
		seen[r] = true
		e, ranks := at[store.Entity](span.Column(nil, 0), row), ranksByCursor(nil, search, span, row)
		if byBatch := ranksByBatch(t, search, &b, i%run); !slices.Equal(ranks, byBatch) {
			t.Fatalf("%v has %v in Go and %v in a kernel", e, ranks, byBatch)
		}
		want := model(e)
		if most := search.desc.Most; len(ranks) != len(want) && (most == 0 || len(ranks) != min(most, len(want))) {
			t.Fatalf("%v has %d neighbours of %d", e, len(ranks), len(want))
		}
		trace = append(trace, e)
		for _, rank := range ranks {
			other := at[store.Entity](handles, int(rank))
			if !want[other] {
				t.Fatalf("%v is no neighbour of %v, or came twice", other, e)
			}
			want[other], trace = false, append(trace, other)
		}
	}
	s.checkCopies(t, search)
	return trace
}

func (s *scene) checkCopies(t *testing.T, search *Search) {
	for _, name := range search.desc.Query.Read {
		r, f := s.schema.Fragment(name), s.Fragment(name)
		for i, c := range r.Columns {
			value := func(base unsafe.Pointer, row int) string {
				return unsafe.String((*byte)(unsafe.Add(base, row*c.Type.Size)), c.Type.Size)
			}
			for rank := range search.grid.present {
				columns, row := f.Find(at[store.Entity](search.Entities(), rank))
				if value(search.Column(r, i), rank) != value(at[unsafe.Pointer](columns, 1+i), row) {
					t.Fatalf("column %d of %s is wrong at rank %d", i, name, rank)
				}
			}
		}
	}
}

// disturb makes one kind of change, so that a grid which missed it would be wrong.
func (s *scene) disturb(rng *rand.Rand, draw shape, all []store.Entity, past *store.World) []store.Entity {
	e := pick(rng, all...)
	switch rng.IntN(9) {
	case 0:
		s.move(rng, draw, e)
	case 1:
		s.reload(rng, e)
	case 2:
		hidden := s.Fragment("game.Hidden")
		store.SetOn(hidden, e, !hidden.On(e))
	case 3:
		s.Despawn(e)
	case 4:
		s.Despawn(e)
		all = append(all, s.spawn(rng, draw, pick(rng, "A", "B", "C"), 1)...)
	case 5:
		_, sight := draw(rng)
		*(*float32)(unsafe.Add(s.Singleton("game.Rules"), 4)) = sight
	case 6:
		s.CopyFrom(past)
	case 7:
		s.move(rng, draw, all[0])
		s.move(rng, draw, all[min(140, len(all)-1)])
	}
	return all
}

func TestSearchesAgreeWithAllPairsAndWithAFreshWorld(t *testing.T) {
	layout := newLayout(t)
	for name, draw := range shapes {
		t.Run(name, func(t *testing.T) {
			for seed, counts := range [][3]int{{1, 0, 0}, {150, 0, 0}, {0, 0, 40}, {30, 3, 25}, {12, 40, 0}} {
				rng, s := rand.New(rand.NewPCG(uint64(seed), uint64(name[0]))), newScene(layout, 1)
				all := slices.Concat(s.spawn(rng, draw, "A", counts[0]), s.spawn(rng, draw, "B", counts[1]), s.spawn(rng, draw, "C", counts[2]))
				past := s.Clone()
				for range 3 + 600/(len(all)+20) {
					fresh := newScene(layout, 1)
					fresh.CopyFrom(s.World)
					if !slices.Equal(s.checkAll(t), checkPortably(t, fresh)) {
						t.Fatal("a fresh copy of the world, without assembly, gives another order")
					}
					all = s.disturb(rng, draw, all, past)
				}
			}
		})
	}
}

func checkPortably(t *testing.T, s *scene) []store.Entity {
	defer func(was bool) { cpu.AVX2 = was }(cpu.AVX2)
	cpu.AVX2 = false
	return s.checkAll(t)
}

func (s *scene) checkAll(t *testing.T) (trace []store.Entity) {
	for _, d := range s.schema.Systems {
		s.run(d.Name, func(spans []store.Span, searches []*Search) {
			for _, search := range searches {
				trace = s.check(t, trace, spans, search)
			}
		})
	}
	return trace
}
