package gallery

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// step is the precision of a position's mark.
const step = 1.0 / 512

// shell spawns a projectile that has no owner.
func (m *match) shell(template ecs.TemplateID, at, velocity detmath.Vec3) ecs.Entity {
	e := m.w.Spawn(template)
	m.w.RemoveLuck(e)
	m.w.RemoveOwner(e)
	m.w.Core.SetTransformPosition(e, at)
	m.w.Projectile.SetFlightVelocity(e, velocity)
	return e
}

// lob fires a shell from anywhere on 400 m square of ground, at 40 m/s in any direction and for 4 to 6 seconds.
func (m *match) lob(r *rand.Rand) {
	up, turn := 9.8*(2+r.Float32()), 2*math.Pi*r.Float32()
	along := detmath.Sqrt(40*40 - up*up)
	at := detmath.Vec3{X: 400*r.Float32() - 200, Y: 400*r.Float32() - 200, Z: 1 + r.Float32()}
	m.shell(projectiledata.BallisticTemplate, at, detmath.Vec3{X: along * detmath.Cos(turn), Y: along * detmath.Sin(turn), Z: up})
}

// barrage keeps about 2,000 shells in the air.
func (m *match) barrage(r *rand.Rand, frames int) {
	for frame := range frames {
		for range 6 + min(frame%3, 1) {
			m.lob(r)
		}
		m.run(1)
	}
}

// withoutEvents has the host tell nobody of projectiles' ends, and not mind.
var withoutEvents = replicate.Config{BytesPerSecond: 1 << 20, VisiblePlace: func(ecs.Seat, detmath.Vec3) bool { return false }}

func TestShellsInViewCostOnlyTheirLaunchesAndEnds(t *testing.T) {
	m, r := newMatch(t, 1, steady, 1, withoutEvents), rand.New(rand.NewPCG(1, 2))
	p := m.players[0]
	m.barrage(r, 360)
	_, before := p.link.Traffic()
	m.barrage(r, 60)
	_, after := p.link.Traffic()
	perSecond := int(after.Bytes - before.Bytes + 60*(after.Packets-before.Packets))
	t.Logf("%d shells take %d bytes a second", m.w.Len()-1, perSecond)
	const asPositions = 120_948 // what the same shells take when each update has their positions
	if perSecond > asPositions/10 || min(m.w.Len(), p.w.Len()) < 2000 || m.host.Stats().Deferred > 0 {
		t.Errorf("the client has %d of %d entities, for %d bytes a second", p.w.Len(), m.w.Len(), perSecond)
	}
}

// A log has the host's positions of each projectile, by the ticks that had run.
type log map[replicate.NetworkID]map[uint64]detmath.Vec3

func (l log) note(m *match) {
	for e := range m.w.Entities(nil) {
		if id := m.host.NetworkID(e); m.w.Projectile.HasShot(e) {
			if l[id] == nil {
				l[id] = map[uint64]detmath.Vec3{}
			}
			l[id][m.w.Tick()] = position(m.w, e)
		}
	}
}

// miss returns how far a projectile is drawn from where the host had it at a moment, on its worst axis. alive is false if it had ended.
func (l log) miss(id replicate.NetworkID, moment float64, drawn detmath.Vec3) (miss float32, alive bool) {
	from, alive := l[id][uint64(moment)]
	to, goesOn := l[id][uint64(moment)+1]
	if !goesOn {
		to = from
	}
	// A moment is rounded down to 1/256 of the time between two updates.
	miss = math.MaxFloat32
	for part := moment - math.Floor(moment); part <= moment-math.Floor(moment)+6.0/256; part += 1.0 / 2048 {
		off := from.Lerp(to, float32(part)).Sub(drawn)
		miss = min(miss, max(off.X, -off.X, off.Y, -off.Y, off.Z, -off.Z))
	}
	return miss, alive
}

type viewer interface {
	Moment() float64
	NetworkID(ecs.Entity) replicate.NetworkID
}

// compare counts the projectiles that are drawn, and those of them that are off by more than a step or have ended.
func (l log) compare(v viewer, w *World) (drawn, wrong int) {
	for e := range w.Entities(nil) {
		if w.Projectile.HasShot(e) {
			drawn++
			if miss, alive := l.miss(v.NetworkID(e), v.Moment(), position(w, e)); !alive || miss > 1.1*step {
				wrong++
			}
		}
	}
	return drawn, wrong
}

// meddle fires shells and grenades near a wall, and now and then turns, moves, holds or despawns one. It
// leaves each alone for a few ticks after that, since an update has only the last change.
func (m *match) meddle(r *rand.Rand, live *[]ecs.Entity) {
	if r.IntN(6) == 0 {
		template := []ecs.TemplateID{projectiledata.BallisticTemplate, GrenadeTemplate, RocketTemplate}[r.IntN(3)]
		at, velocity := detmath.Vec3{X: -20 * r.Float32(), Y: 9 * r.Float32(), Z: 4}, detmath.Vec3{X: 5 + 25*r.Float32(), Y: r.Float32(), Z: 9 * r.Float32()}
		*live = append(*live, m.shell(template, at, velocity))
	}
	if m.w.Tick()%6 != 0 || len(*live) < 8 {
		return
	}
	switch e := (*live)[len(*live)-2-r.IntN(6)]; r.IntN(6) {
	case 0:
		m.w.Projectile.SetFlightVelocity(e, detmath.Vec3{Y: -9, Z: 9})
	case 1:
		m.w.Core.SetTransformPosition(e, position(m.w, e).Add(detmath.Vec3{Z: 1}))
	case 2:
		m.w.Projectile.AddHeld(e, projectiledata.Held{})
	case 3:
		m.w.Projectile.RemoveHeld(e)
	case 4:
		m.w.Despawn(e)
	}
}

func TestAShellIsDrawnWhereTheHostHadItUntilItsLastTick(t *testing.T) {
	for name, c := range map[string]struct {
		link   simnet.Link
		config replicate.Config
		// wrong is the most that may be, in thousandths.
		wrong int
	}{
		"steady":      {steady, replicate.Config{KeepRecent: 3 * time.Second}, 1},
		"in and out":  {steady, replicate.Config{ViewRadius: 12}, 1},
		"with losses": {distant, replicate.Config{}, 3},
	} {
		m, r, host := newMatch(t, 1, c.link, 1, c.config), rand.New(rand.NewPCG(1, 2)), log{}
		p := m.players[0]
		m.w.Core.SetTransformPosition(m.w.Spawn(BarrierTemplate), ahead.Scale(9))
		var live []ecs.Entity
		drawn, wrong, flying := 0, 0, 0
		for frame := range 600 {
			paused := frame/20 == 15
			m.must(m.host.SetPaused(paused))
			if !paused {
				m.meddle(r, &live)
			}
			m.run(1)
			host.note(m)
			d, w := host.compare(p, p.w)
			drawn, wrong, flying = drawn+d, wrong+w, flying+m.w.Len()-2
		}
		t.Logf("%s: %d of %d are drawn, and %d of those wrongly", name, drawn, flying, wrong)
		if 1000*wrong > c.wrong*drawn || drawn < flying/4 || c.config.ViewRadius == 0 && drawn < flying*9/10 {
			t.Errorf("%s: too few are right", name)
		}
		if c.config.KeepRecent == 0 {
			continue
		}
		second := newWorld()
		cam, err := p.PlayRecent(second.World)
		m.must(err)
		drawn, wrong = 0, 0
		for frame := range 180 {
			m.must(cam.Update(m.net.Now().Add(time.Duration(frame) * frameTime * 9 / 10)))
			d, w := host.compare(cam, second)
			drawn, wrong = drawn+d, wrong+w
		}
		if 1000*wrong > 2*drawn || drawn < 1000 {
			t.Errorf("a kill-cam draws %d wrongly of %d", wrong, drawn)
		}
	}
}

func TestAShellWhoseLaunchIsLostAppearsInItsPlaceAndOneWhoseEndIsLostSoonStops(t *testing.T) {
	m, host := newMatch(t, 1, steady, 1, replicate.Config{}), log{}
	p := m.players[0]
	m.w.Core.SetTransformPosition(m.w.Spawn(BarrierTemplate), ahead.Scale(25))
	e := m.shell(RocketTemplate, detmath.Vec3{Y: 3, Z: 2}, ahead.Scale(30))
	id, seen, farthest := m.host.NetworkID(e), 0, float32(0)
	for frame := range 180 {
		if p.link.Heal(); frame < 6 || frame >= 46 && frame < 100 {
			p.link.Partition()
		}
		m.run(1)
		host.note(m)
		if drawn, wrong := host.compare(p, p.w); frame < 46 && wrong > 0 {
			t.Fatalf("frame %d draws it wrongly", frame)
		} else if frame < 46 {
			seen += drawn
		}
		farthest = max(farthest, position(p.w, value(p.Entity(id))).X)
	}
	if seen < 15 || farthest > 25+30*0.1 || p.w.Len() != m.w.Len() {
		t.Errorf("it was drawn in %d frames and as far as %v, and %d entities are left", seen, farthest, p.w.Len())
	}
}

func TestAShellThatTheGameSteersCostsNoMoreThanAnyEntity(t *testing.T) {
	m, host := newMatch(t, 1, steady, 1, withoutEvents), log{}
	p := m.players[0]
	var shells []ecs.Entity
	for i := range 100 {
		shells = append(shells, m.shell(projectiledata.BallisticTemplate, detmath.Vec3{Y: float32(i), Z: 300}, ahead.Scale(30)))
	}
	cost := func(drag float32) (perUpdate float64) {
		var before simnet.Traffic
		for frame := range 150 {
			if frame == 90 {
				_, before = p.link.Traffic()
			}
			for _, e := range shells {
				m.w.Projectile.SetFlightVelocity(e, value(m.w.Projectile.FlightVelocity(e)).Scale(1-drag))
			}
			m.run(1)
			host.note(m)
			if miss, _ := host.miss(m.host.NetworkID(shells[0]), p.Moment(), position(p.w, m.copyOf(p, shells[0]))); m.w.Tick() > 200 && miss > 0.02 {
				t.Fatalf("frame %d draws it %v m off", frame, miss)
			}
		}
		_, after := p.link.Traffic()
		return float64(after.Bytes-before.Bytes) / 20 / 100
	}
	if steered, free := cost(0.01), cost(0); steered > 4 || free > 0.5 {
		t.Errorf("a shell takes %.1f bytes an update with drag, and %.1f afterwards", steered, free)
	}
}

func TestWhatElseHappensToAShellArrivesToo(t *testing.T) {
	m, r := newMatch(t, 1, steady, 1, replicate.Config{}), rand.New(rand.NewPCG(1, 2))
	p, saved := m.players[0], Bind(m.w.Clone())
	var shells []ecs.Entity
	for round := range 24 {
		m.must(m.host.SetPaused(false))
		for range 10 {
			shells = append(shells, m.shell(projectiledata.BallisticTemplate, detmath.Vec3{Z: 400}, ahead.Scale(r.Float32())))
		}
		m.run(4)
		m.must(m.host.SetPaused(round%2 == 0))
		m.run(4)
		for range 8 {
			switch e := shells[r.IntN(len(shells))]; r.IntN(7) {
			case 0:
				m.w.Despawn(e)
			case 1:
				m.w.AddPost(e, Post{Height: r.Int32()})
			case 2:
				m.w.RemovePost(e)
			case 3:
				m.w.Core.SetTransformRotation(e, detmath.Quat{X: 1})
			case 4:
				m.w.Core.SetTransformPosition(e, detmath.Vec3{Y: r.Float32(), Z: 400})
			case 5:
				m.w.AddOwner(e, Owner{Seat: uint8(r.IntN(2))})
				m.w.AddGun(e, Gun{})
			case 6:
				m.w.Projectile.RemoveFlight(e)
			}
		}
		switch round % 8 {
		case 2:
			saved.CopyFrom(m.w)
		case 4, 5:
			m.w.CopyFrom(saved)
		}
		m.run(4)
		m.must(m.host.SetPaused(true))
		m.run(20)
		for e := range m.w.Entities(nil) {
			host, drawn := value(m.w.Core.Transform(e)), value(p.w.Core.Transform(m.copyOf(p, e)))
			owned := m.w.HasGun(e) && value(m.w.OwnerSeat(e)) == 0
			if drawn.Position.Distance(host.Position) > 2*step || drawn.Rotation != host.Rotation || p.w.Len() != m.w.Len() ||
				value(m.w.Post(e)) != value(p.w.Post(m.copyOf(p, e))) || p.w.HasGun(m.copyOf(p, e)) != owned {
				t.Fatalf("round %d: %v is %v, want %v, and there are %d of %d", round, e, drawn, host, p.w.Len(), m.w.Len())
			}
		}
	}
}

func TestAPlayerSeesNothingFromItsRockets(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{ViewRadius: 10})
	p, far := m.players[0], m.w.Spawn(MarkTemplate)
	m.w.Core.AddTransform(far, core.DefaultTransform())
	m.w.Core.SetTransformPosition(far, ahead.Scale(20))
	p.input.Fire = true
	for frame := range 80 {
		if m.run(1); !m.copyOf(p, far).IsZero() || frame == 50 && len(shotsOf(p.w, p)) != 1 {
			t.Fatalf("frame %d shows %d entities", frame, p.w.Len())
		}
	}
}

func TestASteadyBarrageDoesNotAllocate(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	play := func() {
		for frame := range 120 {
			if frame%3 == 0 {
				m.shell(GrenadeTemplate, detmath.Vec3{Y: 5, Z: 1}, ahead)
			}
			m.run(1)
		}
	}
	for range 10 {
		play()
	}
	if n := alloctest.Steady(play); n != 0 {
		t.Errorf("120 frames make %v allocations", n)
	}
}
