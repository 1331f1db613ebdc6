package replicate

import (
	"fmt"
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func (m *match) attach(parent ecs.Entity, x float32) ecs.Entity {
	e, local := m.w.Spawn(field.WalkerTemplate), core.DefaultLocalTransform()
	local.Position.X = x
	m.w.Core.AddParent(e, core.Parent{Entity: parent})
	m.w.Core.AddLocalTransform(e, local)
	return e
}

func TestWhatIsAttachedToAPredictedEntityStaysWithIt(t *testing.T) {
	for i, link := range []simnet.Link{steady, awful} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			m := newMatch(t, 1, link, Config{ViewRadius: 20})
			p := m.join(Config{})
			hero := m.hero(p, 0, 0)
			m.w.Core.SetTransformRotation(hero, detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, math.Pi/2))
			arm := m.attach(hero, 1)
			gun := m.attach(arm, 1)
			m.w.AddPilot(gun, field.Pilot{Seat: 0}) // so that it is predicted by itself
			scope := m.attach(gun, 1)
			// The schema marks neither the rotation nor the scale of a LocalTransform.
			m.w.Core.SetLocalTransformRotation(gun, detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, math.Pi/2))
			m.w.Core.SetLocalTransformScale(gun, detmath.Vec3{X: 2, Y: 2, Z: 2})
			want := map[ecs.Entity]detmath.Vec3{arm: {Y: 1}, gun: {Y: 2}, scope: {X: -2, Y: 2}}
			m.run(90)
			for frame := range 400 {
				p.input.Move.X = []float32{1, 0, -0.5, 0}[frame/50%4]
				m.run(1)
				for e, offset := range want {
					if got := position(p.w, m.copyOf(p, e)).Sub(position(p.w, m.copyOf(p, hero))); got.Distance(offset) > 0.01 {
						t.Fatalf("in frame %d entity %v is at %v from the hero, want %v", frame, e, got, offset)
					}
				}
			}

			m.w.Core.RemoveParent(arm)
			m.w.RemovePilot(gun)
			left := position(m.w, scope)
			p.input.Move.X = 1
			m.run(90)
			if got := position(p.w, m.copyOf(p, scope)); got.Distance(left) > 0.01 {
				t.Errorf("what was dropped at %v is at %v", left, got)
			}
		})
	}
}

func TestAnAttachmentThatMovesOnItsCarrierIsInterpolated(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	hero := m.hero(p, 0, 0)
	piston, reach := m.attach(hero, 0), float32(0)
	m.each = func() {
		reach += 0.125
		m.w.Core.SetLocalTransformPosition(piston, detmath.Vec3{Y: reach})
	}
	p.input.Move.X = 1
	m.run(120)
	last := position(p.w, m.copyOf(p, piston))
	for range 30 {
		m.run(1)
		at := position(p.w, m.copyOf(p, piston))
		if at.X != position(p.w, m.copyOf(p, hero)).X || math.Abs(float64(at.Y-last.Y-0.125)) > 0.02 {
			t.Fatalf("it went from %v to %v", last, at)
		}
		last = at
	}
}

func TestAPredictedMoveOnTheParentShowsAtOnce(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	hero := m.hero(p, 0, 0)
	slide := m.attach(hero, 0)
	m.w.AddPilot(slide, field.Pilot{Seat: 0})
	tip := m.attach(slide, 1)
	m.run(60)
	p.input.Move.Y = 1 // which moves the hero along Y, and the slide as far along X
	for range 60 {
		m.run(1)
		y := position(p.w, m.copyOf(p, hero)).Y
		if at := position(p.w, m.copyOf(p, tip)); at.Distance(detmath.Vec3{X: y + 1, Y: y}) > 0.13 { // a LocalTransform is not interpolated
			t.Fatalf("the hero has gone %v, and the tip is at %v", y, at)
		}
	}
}

func TestChildrenComeIntoViewWithTheirParentsAndGiveNoneAway(t *testing.T) {
	var m *match
	m = newMatch(t, 1, steady, Config{ViewRadius: 10, Visible: func(_ ecs.Seat, e ecs.Entity) bool { return !m.w.HasFrozen(e) }})
	p := m.join(Config{})
	hero := m.hero(p, 0, 0)
	tank, spy, crane := m.spawn(field.UnitTemplate, 9, 0), m.spawn(field.UnitTemplate, 1, 0), m.spawn(field.UnitTemplate, 30, 0)
	pivot := m.w.Spawn(field.CrateTemplate)
	m.w.Core.RemoveTransform(pivot) // so that it is not replicated
	turret := m.attach(tank, 3)
	barrel, hook, onPivot := m.attach(turret, 3), m.attach(crane, -25), m.attach(pivot, 2)
	m.attach(tank, 500)
	m.w.AddFrozen(m.attach(tank, 0))
	m.w.AddFrozen(spy)
	m.attach(m.attach(spy, 1), 1)
	var cargo [3]ecs.Entity
	for i, holder := range []ecs.Entity{tank, spy, crane} {
		cargo[i] = m.attach(holder, 0)
		m.w.Core.RemoveTransform(cargo[i])
		m.w.Core.RemoveLocalTransform(cargo[i])
	}
	m.run(60)
	m.shows(p, hero, tank, turret, barrel, hook, onPivot, cargo[0])
	m.place(tank, 11, 0)
	m.run(60)
	m.shows(p, hero, hook, onPivot)
}

func TestAttachmentsAndExtentsAllocateNothing(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 50})
	p := m.join(Config{})
	e := m.hero(p, 0, 0)
	for range 5 {
		e = m.attach(e, 1)
		m.w.AddBulk(e, field.Bulk{Half: detmath.Vec3{X: 1}})
	}
	frame := 0
	m.each = func() {
		frame++
		p.input.Move.X = float32(frame/50%2*2 - 1)
	}
	m.run(1500)
	if n := alloctest.Steady(func() { m.run(300) }); n != 0 {
		t.Errorf("300 ticks make %v allocations", n)
	}
}
