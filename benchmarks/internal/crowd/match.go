package crowd

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

const (
	// Clients is how many a match has.
	Clients = 64
	// ViewRadius puts a fortieth of the movers in a view.
	ViewRadius = 89.2
	// UpdateTicks is how many ticks an update follows.
	UpdateTicks = 3

	side = 1000
)

// Viewpoint returns where a seat sees from.
func Viewpoint(seat ecs.Seat) detmath.Vec3 {
	return detmath.Vec3{X: float32(seat%8)*115 - 402, Y: float32(seat/8)*115 - 402}
}

// Movers returns entities that circle on a square kilometre.
func Movers(n int, r *rand.Rand) []Mover {
	movers := make([]Mover, n)
	for i := range movers {
		mover, yaw := DefaultMover(), r.Float32()*2*math.Pi
		mover.Place = Place{At: detmath.Vec2{X: (r.Float32() - 0.5) * side, Y: (r.Float32() - 0.5) * side}, Yaw: yaw}
		mover.Gait.Velocity = detmath.Vec2{X: detmath.Cos(yaw), Y: detmath.Sin(yaw)}.Scale(10 * r.Float32())
		movers[i] = mover
	}
	return movers
}

// A Match is a state-sync host and its clients, on a simulated network. Its methods panic if a session fails.
type Match struct {
	// World is the host's, and Views are the clients'.
	World *World
	Views []*World

	net     *simnet.Network
	host    *replicate.Session
	clients []*replicate.Session
}

// NewMatch returns a running match of some movers, with idle entities as densely around them up to a total.
func NewMatch(movers, total int) *Match {
	m := &Match{World: NewWorld(), net: simnet.New(1, simnet.Link{Latency: 50 * time.Millisecond})}
	r := rand.New(rand.NewPCG(1, 2))
	for _, mover := range Movers(movers, r) {
		m.World.SpawnMover(mover)
	}
	for width := float32(side * math.Sqrt(float64(total)/float64(movers))); m.World.Len() < total; {
		if at := (detmath.Vec2{X: (r.Float32() - 0.5) * width, Y: (r.Float32() - 0.5) * width}); max(at.X, -at.X, at.Y, -at.Y) > side/2 {
			m.World.SpawnIdler(Idler{Place: Place{At: at}})
		}
	}
	config := replicate.Config{
		Config:     session.Config{Players: Clients, Dedicated: true},
		ViewRadius: ViewRadius,
		Viewpoints: func(dst []detmath.Vec3, seat ecs.Seat) []detmath.Vec3 { return append(dst, Viewpoint(seat)) },
	}
	var err error
	m.host, err = replicate.Host(NewSchedule(m.World, nil), m.net.Host(), config)
	must(err)
	for range Clients {
		w := NewWorld()
		client, err := replicate.Join(NewSchedule(w, nil), m.net.Dial(), config)
		must(err)
		m.clients, m.Views = append(m.clients, client), append(m.Views, w)
	}
	for range 70 { // over a lap, which brings every buffer to its size
		m.RunHost()
		m.RunClients()
	}
	return m
}

// RunHost runs the ticks of one update, and sends it. It returns the time that the host took.
func (m *Match) RunHost() (spent time.Duration) {
	for range UpdateTicks {
		m.net.Advance(time.Second/60 + 1)
		start := time.Now()
		must(m.host.Update(m.net.Now()))
		spent += time.Since(start)
	}
	return spent
}

// RunClients lets each client show what has arrived, and answer.
func (m *Match) RunClients() {
	for _, c := range m.clients {
		must(c.Update(m.net.Now()))
	}
}

// InView returns how many entities the clients have together.
func (m *Match) InView() (n int) {
	for _, w := range m.Views {
		n += w.Len()
	}
	return n
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
