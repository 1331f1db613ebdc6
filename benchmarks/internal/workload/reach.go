package workload

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/benchmarks/internal/wild"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// reaching returns the cases of kernels that reach beyond their rows.
func reaching() []trial.Case {
	const plainGrid = "grid in plain Go"
	var cases []trial.Case
	for _, c := range []trial.Case{
		{Name: "Flock", Title: "flock", Against: plainGrid, Limit: 0.25, Baseline: flockPlain, Work: flock(false)},
		{Name: "Chase", Title: "chase", Against: plainLoop, Limit: 0.25, Baseline: chasePlain, Work: chase},
		{Name: "Burn", Title: "burn", Against: plainLoop, Limit: 0.5, Baseline: burnPlain, Work: burn},
	} {
		c.Size = hotSize
		portable := c
		c.Name, c.Title = c.Name+"Kernel", c.Title+", kernel"
		portable.Name, portable.Title, portable.Limit, portable.Portable = portable.Name+"Portable", portable.Title+", portable kernel", 1.3, true
		cases = append(cases, c, portable)
	}
	tenth := func(n int) trial.Side { return flock(false)(n / 10) }
	return append(cases,
		trial.Case{Name: "FlockGo", Size: hotSize, Title: "flock, Go system with `near`", Against: plainGrid, Limit: 1.3, Baseline: flockPlain, Work: flock(true)},
		trial.Case{Name: "FlockTenfold", Size: 10 * hotSize, Title: "flock, ten times as many", Against: "flock of a tenth as many", Limit: 13, Baseline: tenth, Work: flock(false)},
	)
}

// AgainstISPC returns the flock and the chase, without their baselines.
func AgainstISPC() []trial.Case {
	return []trial.Case{
		{Name: "FlockISPC", Size: hotSize, Title: "flock, kernel, against ISPC", Against: "ISPC", Limit: 1.25, Work: flock(false)},
		{Name: "ChaseISPC", Size: hotSize, Title: "chase, kernel, against ISPC", Against: "ISPC", Limit: 1.25, Work: chase},
	}
}

// A pack is wolves that each turn towards one of 1,024 lairs, on ground of 512 by 512 cells.
type pack struct {
	lairs  []detmath.Vec2
	wolves []wild.Wolf
	homes  []int32
	ground []float32
}

func newPack(n int) *pack {
	p, s := &pack{}, scatter(2)
	for range 1024 {
		p.lairs = append(p.lairs, s.point(512))
	}
	for range n {
		p.wolves, p.homes = append(p.wolves, wild.Wolf{At: s.point(512)}), append(p.homes, int32(s.next()*1024))
	}
	for range 512 * 512 {
		p.ground = append(p.ground, 1+s.next())
	}
	return p
}

func (p *pack) step() {
	for i := range p.wolves {
		w := &p.wolves[i]
		way := p.lairs[p.homes[i]].Sub(w.At)
		w.Heading += min(max(wild.Shortest(float32(math.Atan2(float64(way.Y), float64(way.X)))-w.Heading), -0.1), 0.1)
		stride := p.ground[int(w.At.Y)&511<<9+int(w.At.X)&511] * (1.0 / 60)
		sin, cos := math.Sincos(float64(w.Heading))
		w.At.X += float32(cos) * stride
		w.At.Y += float32(sin) * stride
	}
}

// CheckWolf returns an error unless the last of n wolves is about there after so many ticks.
func CheckWolf(n, ticks int, got detmath.Vec2) error {
	p := newPack(n)
	p.wolves, p.homes = p.wolves[n-1:], p.homes[n-1:]
	for range ticks {
		p.step()
	}
	want := p.wolves[0].At
	if got.Sub(want).Length() < min(0.001*float32(ticks), 2) { // the trigonometry differs
		return nil
	}
	return expect("the last wolf", got, want)
}

func chasePlain(n int) trial.Side {
	p := newPack(n)
	return trial.Side{Run: p.step, Check: func(runs int) error { return CheckWolf(n, runs, p.wolves[n-1].At) }}
}

func chase(n int) trial.Side {
	p, w := newPack(n), wild.NewWorld()
	var dens []ecs.Entity
	for _, at := range p.lairs {
		dens = append(dens, w.SpawnDen(wild.Den{Lair: wild.Lair{At: at}}))
	}
	var last ecs.Entity
	for i, wolf := range p.wolves {
		wolf.Home = dens[p.homes[i]]
		last = w.SpawnRoamer(wild.Roamer{Wolf: wolf})
	}
	copy(w.Ground(), p.ground)
	return trial.Side{Run: wild.NewSchedule(w, wild.Logic{}).Step, Check: func(runs int) error {
		got, _ := w.Wolf(last)
		return CheckWolf(n, runs, got.At)
	}}
}

// ember outlasts any measurement.
var ember = wild.Ember{Heat: 1e6, Loss: 1}

func burnPlain(n int) trial.Side {
	embers, random, glowing := slices.Repeat([]wild.Ember{ember}, n), detmath.NewRand(1), int32(0)
	run := func() {
		count := int32(0)
		for i := range embers {
			e := &embers[i]
			if e.Heat -= e.Loss * random.Float32(); e.Heat > 0 {
				count++
			}
		}
		glowing += count
	}
	return trial.Side{Run: run, Check: func(runs int) error { return expect("glowing", glowing, int32(n*runs)) }}
}

func burn(n int) trial.Side {
	w := wild.NewWorld()
	w.SpawnCoalBatch(wild.Coal{Ember: ember}, n)
	return trial.Side{Run: wild.NewSchedule(w, wild.Logic{}).Step, Check: func(runs int) error {
		return expect("glowing", w.Fire().Glowing, int32(n*runs))
	}}
}
