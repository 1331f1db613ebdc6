package benchmarks_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/benchmarks/internal/crowd"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

const (
	crowdClients = 64
	crowdMovers  = 20_000
	// crowdSide and crowdRadius put 500 of the movers in a view.
	crowdSide   = 1000
	crowdRadius = 89.2
)

// A crowdMatch has 20,000 entities that circle on a square kilometre, and idle ones as densely around it.
type crowdMatch struct {
	net     *simnet.Network
	host    *replicate.Session
	clients []*replicate.Session
	worlds  []*crowd.World
	// spent is the host's time, and mallocs its allocations while counting is set.
	spent    time.Duration
	counting bool
	mallocs  uint64
}

func newCrowdMatch(b *testing.B, entities int) *crowdMatch {
	m := &crowdMatch{net: simnet.New(1, simnet.Link{Latency: 50 * time.Millisecond})}
	w, r := crowd.NewWorld(), rand.New(rand.NewPCG(1, 2))
	for range crowdMovers {
		mover, yaw := crowd.DefaultMover(), r.Float32()*2*math.Pi
		mover.Place = crowd.Place{At: detmath.Vec2{X: (r.Float32() - 0.5) * crowdSide, Y: (r.Float32() - 0.5) * crowdSide}, Yaw: yaw}
		mover.Gait.Velocity = detmath.Vec2{X: detmath.Cos(yaw), Y: detmath.Sin(yaw)}.Scale(10 * r.Float32())
		w.SpawnMover(mover)
	}
	for side := float32(crowdSide * math.Sqrt(float64(entities)/crowdMovers)); w.Len() < entities; {
		if at := (detmath.Vec2{X: (r.Float32() - 0.5) * side, Y: (r.Float32() - 0.5) * side}); max(at.X, -at.X, at.Y, -at.Y) > crowdSide/2 {
			w.SpawnIdler(crowd.Idler{Place: crowd.Place{At: at}})
		}
	}
	config := replicate.Config{
		Config: session.Config{
			Players:   crowdClients,
			Dedicated: true,
		},
		ViewRadius: crowdRadius,
		Viewpoints: func(dst []detmath.Vec3, seat ecs.Seat) []detmath.Vec3 {
			return append(dst, detmath.Vec3{X: float32(seat%8)*115 - 402, Y: float32(seat/8)*115 - 402})
		},
	}
	var err error
	if m.host, err = replicate.Host(crowd.NewSchedule(w, nil), m.net.Host(), config); err != nil {
		b.Fatal(err)
	}
	for range crowdClients {
		w := crowd.NewWorld()
		client, err := replicate.Join(crowd.NewSchedule(w, nil), m.net.Dial(), config)
		if err != nil {
			b.Fatal(err)
		}
		m.clients, m.worlds = append(m.clients, client), append(m.worlds, w)
	}
	for range 70 { // over a lap, which brings every buffer to its size
		m.update(b)
	}
	return m
}

// update runs three ticks on the host, of which one sends, and then lets each client answer.
func (m *crowdMatch) update(b *testing.B) {
	var before, after runtime.MemStats
	if m.counting {
		runtime.ReadMemStats(&before)
	}
	for range 3 {
		m.net.Advance(time.Second/60 + 1)
		start := time.Now()
		if err := m.host.Update(m.net.Now()); err != nil {
			b.Fatal(err)
		}
		m.spent += time.Since(start)
	}
	if m.counting {
		runtime.ReadMemStats(&after)
		m.mallocs += after.Mallocs - before.Mallocs
	}
	for _, c := range m.clients {
		if err := c.Update(m.net.Now()); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReplicate times the host for one update to 64 clients, with the three ticks
// before it, on 20,000 entities and on 200,000 by turns.
func BenchmarkReplicate(b *testing.B) {
	matches := []*crowdMatch{newCrowdMatch(b, crowdMovers), newCrowdMatch(b, 10*crowdMovers)}
	debug.FreeOSMemory()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that no other thread's allocation is counted
	for _, m := range matches {
		m.spent, m.counting = 0, true
	}
	for b.Loop() {
		for _, m := range matches {
			m.update(b)
		}
	}
	for i, m := range matches {
		size, seen := []string{"20k", "200k"}[i], 0
		for _, w := range m.worlds {
			seen += w.Len()
		}
		b.ReportMetric(m.spent.Seconds()*1000/float64(b.N), fmt.Sprint("host-ms/update-", size))
		b.ReportMetric(float64(m.mallocs), fmt.Sprint("host-mallocs-", size))
		b.ReportMetric(float64(seen)/crowdClients, fmt.Sprint("in-view-", size))
	}
	b.ReportMetric(float64(matches[1].spent)/float64(matches[0].spent), "tenfold-ratio")
}
