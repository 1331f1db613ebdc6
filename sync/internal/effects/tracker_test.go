package effects

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
)

// A rig runs ticks whose events the test chooses.
type rig struct {
	*Tracker
	w        *derby.World
	schedule *ecs.Schedule
	// saved has the world before each tick, as a ring.
	saved [64]*ecs.World
}

func newRig(drift int) *rig {
	w := derby.NewWorld()
	r := &rig{Tracker: New(w.Schema(), drift), w: w, schedule: derby.NewSchedule(w, derby.Rules{})}
	for i := range r.saved {
		r.saved[i] = w.Clone()
	}
	return r
}

func (r *rig) step(hits ...derby.Hit) {
	for _, hit := range hits {
		r.w.EmitHit(hit)
	}
	r.schedule.Step()
	r.Simulated(r.w.World)
	r.saved[r.w.Tick()%64].CopyFrom(r.w.World)
}

func (r *rig) runTo(tick uint64) {
	for r.w.Tick() < tick {
		r.step()
	}
}

func (r *rig) restore(tick uint64) { r.w.World.CopyFrom(r.saved[tick%64]) }

func (r *rig) rollback(tick uint64) {
	r.restore(tick)
	r.Rollback(tick)
}

// expect ends an update, and compares its news.
func (r *rig) expect(t *testing.T, want ...string) {
	t.Helper()
	r.CaughtUp()
	var got []string
	for e := range Read[derby.Hit](r.Tracker) {
		got = append(got, fmt.Sprintf("%d %v at %d, force %v, first %v", e.ID, e.Status, e.Tick, e.Event.Force, e.First))
	}
	if r.Clear(); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestMovedAndChangedEventIsShownOnce(t *testing.T) {
	r := newRig(3)
	r.step(derby.Hit{Force: 1})
	r.expect(t, "1 predicted at 0, force 1, first true")
	r.rollback(0)
	r.runTo(2)
	r.expect(t) // it may yet come
	r.runTo(3)
	r.step(derby.Hit{Force: 2})
	r.expect(t)
	r.Confirm(3)
	r.expect(t, "1 confirmed at 3, force 2, first false")
}

func TestEventMovedTooFarIsAnother(t *testing.T) {
	r := newRig(3)
	r.step(derby.Hit{})
	r.expect(t, "1 predicted at 0, force 0, first true")
	r.rollback(0)
	r.runTo(4)
	r.step(derby.Hit{})
	r.expect(t, "1 cancelled at 0, force 0, first false", "2 predicted at 4, force 0, first true")
	r.End()
	r.expect(t, "2 cancelled at 4, force 0, first false")
}

func TestEventThatWasNeverPredictedIsJustConfirmed(t *testing.T) {
	r := newRig(3)
	r.step(derby.Hit{Seat: 1})
	r.rollback(0)
	r.step(derby.Hit{Seat: 2, Force: 2})
	r.Confirm(0)
	r.expect(t, "1 confirmed at 0, force 2, first true")
	r.restore(0)
	r.Replaced(0)
	r.step(derby.Hit{Seat: 2, Force: 2})
	r.Confirm(0)
	r.expect(t)
}

func TestAllFieldsIdentifyWhereNoneAreDeclaredAndDuplicatesCount(t *testing.T) {
	r := newRig(0)
	fire := func(seats ...uint8) {
		for _, seat := range seats {
			r.w.EmitFired(derby.Fired{Seat: seat})
		}
		r.step()
	}
	fire(1, 1, 1)
	r.expect(t)
	r.rollback(0)
	fire(1, 2, 1)
	r.Confirm(0)
	r.CaughtUp()
	want := []Effect[derby.Fired]{
		{derby.Fired{Seat: 1}, 0, Confirmed, false, 1},
		{derby.Fired{Seat: 2}, 0, Confirmed, true, 4},
		{derby.Fired{Seat: 1}, 0, Confirmed, false, 2},
		{derby.Fired{Seat: 1}, 0, Cancelled, false, 3},
	}
	if got := slices.Collect(Read[derby.Fired](r.Tracker)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSteadyRollbacksAllocateNothing(t *testing.T) {
	r, seen := newRig(2), map[Status]int{}
	r.runTo(8)
	n := alloctest.Steady(func() {
		for range 1000 {
			head := r.w.Tick()
			r.Clear()
			r.rollback(head - 8)
			for tick := head - 8; tick <= head; tick++ {
				r.step(derby.Hit{Seat: 1}, derby.Hit{Seat: uint8(2 + head%4)})
			}
			r.Confirm(head - 8)
			r.CaughtUp()
			for e := range Read[derby.Hit](r.Tracker) {
				seen[e.Status]++
			}
		}
	})
	if n != 0 || len(seen) != 3 {
		t.Errorf("1,000 updates allocated %v times, and told %v", n, seen)
	}
}

// A model keeps one plain list, and searches all of it.
type model struct {
	events          []*modelEvent
	news            []Effect[derby.Hit]
	drift           uint64
	head, confirmed uint64
	lastID          uint64
}

type modelEvent struct {
	Effect[derby.Hit]
	doubted bool
}

func (m *model) step(hits []derby.Hit) {
	tick := m.head
	if m.head++; tick < m.confirmed {
		return
	}
	for _, hit := range hits {
		var best *modelEvent
		for _, e := range m.events {
			if e.doubted && e.Event.Seat == hit.Seat && e.Event.By == hit.By && max(e.Tick, tick)-min(e.Tick, tick) <= m.drift &&
				(best == nil || cmp.Or(cmp.Compare(e.Tick, best.Tick), cmp.Compare(e.ID, best.ID)) < 0) {
				best = e
			}
		}
		added := &modelEvent{Effect: Effect[derby.Hit]{Event: hit, Tick: tick}}
		if best != nil {
			added.ID = best.ID
		}
		m.events = append(slices.DeleteFunc(m.events, func(e *modelEvent) bool { return e == best }), added)
	}
}

func (m *model) doubt(from uint64) {
	m.events = slices.DeleteFunc(m.events, func(e *modelEvent) bool {
		e.doubted = e.doubted || e.Tick >= from
		return e.doubted && e.ID == 0
	})
}

func (m *model) tell(status Status, applies func(*modelEvent) bool) {
	m.events = slices.DeleteFunc(m.events, func(e *modelEvent) bool {
		if !applies(e) {
			return false
		}
		if e.Status, e.First = status, e.ID == 0; e.First {
			m.lastID++
			e.ID = m.lastID
		}
		m.news = append(m.news, e.Effect)
		return status != Predicted
	})
}

func TestTrackerAgreesWithAPlainModel(t *testing.T) {
	byID := func(a, b Effect[derby.Hit]) int { return cmp.Compare(a.ID, b.ID) }
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		r, m := newRig(int(seed%4)), model{drift: seed % 4}
		// Apart from the model: what is confirmed is what the sealed ticks held, and each ID ends once.
		timeline, open := map[uint64][]derby.Hit{}, map[uint64]bool{}
		var sealed, confirmed []derby.Hit
		for update := range 80 {
			for range random.IntN(8) {
				switch op := random.IntN(20); {
				case op < 12 && m.head < m.confirmed+30:
					hits := make([]derby.Hit, random.IntN(4))
					for i := range hits {
						hits[i] = derby.Hit{Seat: uint8(random.IntN(3)), Force: random.Float32(), By: ecs.EntityFromBits(uint64(random.IntN(2)))}
					}
					timeline[m.head] = hits
					r.step(hits...)
					m.step(hits)
				case m.head <= m.confirmed:
				case op < 17:
					r.Confirm(m.confirmed)
					m.tell(Confirmed, func(e *modelEvent) bool { return !e.doubted && e.Tick == m.confirmed })
					sealed = append(sealed, timeline[m.confirmed]...)
					m.confirmed++
				case op < 19:
					m.head = m.confirmed + random.Uint64N(m.head-m.confirmed)
					r.rollback(m.head)
					m.doubt(m.head)
				default:
					m.head = m.confirmed - min(m.confirmed, random.Uint64N(3))
					r.restore(m.head)
					r.Replaced(m.head)
					m.doubt(0)
				}
			}
			r.CaughtUp()
			m.tell(Cancelled, func(e *modelEvent) bool { return e.doubted && e.Tick+m.drift < m.head })
			m.tell(Predicted, func(e *modelEvent) bool { return e.ID == 0 })
			if update == 79 {
				r.End()
				m.tell(Cancelled, func(*modelEvent) bool { return true })
			}
			got := slices.Collect(Read[derby.Hit](r.Tracker))
			for _, e := range got {
				if waiting, known := open[e.ID]; known == e.First || known != waiting || known && e.Status == Predicted || !known && e.Status == Cancelled {
					t.Fatalf("seed %d: %+v is out of turn", seed, e)
				}
				if open[e.ID] = e.Status == Predicted; e.Status == Confirmed {
					confirmed = append(confirmed, e.Event)
				}
			}
			slices.SortStableFunc(got, byID)
			if slices.SortStableFunc(m.news, byID); !slices.Equal(got, m.news) {
				t.Fatalf("seed %d, update %d:\ngot  %v\nwant %v", seed, update, got, m.news)
			}
			r.Clear()
			m.news = nil
		}
		if slices.Contains(slices.Collect(maps.Values(open)), true) || !slices.Equal(confirmed, sealed) || len(sealed) == 0 {
			t.Fatalf("seed %d: a prediction is open, or %d events were confirmed and %d sealed", seed, len(confirmed), len(sealed))
		}
	}
}
