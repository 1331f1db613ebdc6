package workload

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ecsgen/ecsgen/benchmarks/internal/crowd"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func stateSync() trial.Case {
	return trial.Case{
		Name: "StateSync", Size: 20_000, Title: "state-sync update to 64 clients, host alone", Against: "loop that only lists each view",
		Baseline: listViews, Work: updateClients,
	}
}

// updateClients leaves the clients' own work off the clock.
func updateClients(n int) trial.Side {
	m := crowd.NewMatch(n, n)
	first := m.World.Tick()
	return trial.Side{
		Before: m.RunClients,
		Run:    func() { m.RunHost() },
		Check: func(runs int) error {
			if err := expect("ticks", m.World.Tick()-first, uint64(runs*crowd.UpdateTicks)); err != nil {
				return err
			}
			return expectViews(m.InView(), n)
		},
	}
}

// listViews moves the same entities, and writes out those in each client's range as they are.
func listViews(n int) trial.Side {
	const recordBytes = 16
	movers := crowd.Movers(n, rand.New(rand.NewPCG(1, 2)))
	var messages [crowd.Clients][]byte
	return trial.Side{
		Run: func() {
			for range crowd.UpdateTicks {
				circle(movers)
			}
			for seat := range messages {
				messages[seat] = appendView(messages[seat][:0], movers, crowd.Viewpoint(ecs.Seat(seat)))
			}
		},
		Check: func(int) error {
			listed := 0
			for _, message := range messages {
				listed += len(message) / recordBytes
			}
			return expectViews(listed, n)
		},
	}
}

func circle(movers []crowd.Mover) {
	const cos, sin, turn = 0.99939083, 0.0348995, 0.034906585
	for i := range movers {
		place, v := &movers[i].Place, &movers[i].Gait.Velocity
		v.X, v.Y = v.X*cos-v.Y*sin, v.X*sin+v.Y*cos
		place.At, place.Yaw = place.At.Add(v.Scale(1.0/60)), place.Yaw+turn
	}
}

func appendView(b []byte, movers []crowd.Mover, from detmath.Vec3) []byte {
	for i := range movers {
		place := &movers[i].Place
		if x, y := place.At.X-from.X, place.At.Y-from.Y; x*x+y*y <= crowd.ViewRadius*crowd.ViewRadius {
			for _, word := range [...]uint32{uint32(i), math.Float32bits(place.At.X), math.Float32bits(place.At.Y), math.Float32bits(place.Yaw)} {
				b = binary.LittleEndian.AppendUint32(b, word)
			}
		}
	}
	return b
}

// expectViews checks that the views together hold about their share of n entities, a fortieth each.
func expectViews(got, n int) error {
	if want := crowd.Clients * n / 40; got < want*85/100 || got > want*115/100 {
		return fmt.Errorf("in view: got %d, want about %d", got, want)
	}
	return nil
}
