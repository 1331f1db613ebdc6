package character_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// jumps runs some ticks, and returns how often a character jumped and how high its feet came.
func (h hero) jumps(ticks int, before func(tick int)) (count int, top float32) {
	top = h.feet().Z
	for i := range ticks {
		before(i)
		h.s.run(1)
		count, top = count+len(h.s.Character.JumpedEvents()), max(top, h.feet().Z)
	}
	return count, top
}

func (h hero) pressAt(tick int) func(int) {
	return func(now int) {
		if now == tick {
			h.press()
		}
	}
}

func TestAJumpFollowsItsParabolaAtAnyTickRate(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, rate := range []int{20, 60, 144} {
			s := s.empty(ecs.WithTickRate(rate))
			floor := s.floor()
			h, speed := s.stand(v3{}), math.Sqrt(2*9.8*1.2)
			h.press()
			for tick := 1; ; tick++ {
				s.run(1)
				time := float64(tick) / float64(rate)
				height := max(speed*time-4.9*time*time, 0)
				s.near("feet", h.feet(), v3{Z: float32(height)}, 1e-3)
				if height == 0 {
					break
				}
			}
			landed := s.Character.LandedEvents()
			s.check(len(landed) == 1 && landed[0].Floor == floor && math.Abs(float64(landed[0].Speed)-speed) < 9.8/float64(rate), "it lands as %v", landed)
		}
	})
}

func TestOnePressIsOneJump(t *testing.T) {
	s := newScene(t)
	s.floor()
	h := s.stand(v3{})
	held, _ := h.jumps(200, func(int) { h.press() })
	s.run(1)
	once, _ := h.jumps(30, h.pressAt(0))
	inTheAir, _ := h.jumps(60, h.pressAt(0))
	s.check(held == 1 && once == 1 && inTheAir == 0, "jumps: %d held, %d for one press, %d in the air", held, once, inTheAir)
}

func TestGraceAllowsAPressThatIsALittleEarlyOrLate(t *testing.T) {
	for off, want := range map[int]int{4: 1, 8: 0} {
		s := newScene(t)
		s.slab(-9, 0, 0)
		h := s.stand(v3{X: -1})
		h.jumps(60-off, h.pressAt(0)) // a jump takes 60 ticks
		early, _ := h.jumps(90, h.pressAt(0))
		for h.wish(east); h.motion().Grounded; {
			s.run(1)
		}
		late, _ := h.jumps(20, h.pressAt(off))
		s.check(early == want && late == want, "%d ticks off, it jumps %d and %d times", off, early, late)
	}
}

func TestACeilingEndsAJump(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.box(v3{X: -5, Y: -5, Z: 2.2}, v3{X: 5, Y: 5, Z: 2.201})
		h := s.stand(v3{}, func(c *settings) { c.JumpHeight = 1000 })
		_, top := h.jumps(19, h.pressAt(0)) // a fall of 0.39 m takes 17 ticks
		s.near("top", v3{Z: top}, v3{Z: 2.2 - 2*stands}, 1e-3)
		s.check(h.motion().Grounded, "it hangs at %v", h.feet())
	})
}

func TestItFallsNoFasterThanItsLimitAndFliesWithoutGravity(t *testing.T) {
	inAll(t, func(s *scene) {
		faller, flier := s.spawn(v3{}, func(c *settings) { c.FallSpeed = 9.8 }), s.spawn(v3{X: 9}, instant, func(c *settings) { c.GravityScale = 0 })
		flier.wish(v3{Z: 1})
		s.run(120)
		s.near("faller", faller.at(), v3{Z: -4.9 - 9.8}, 1e-3)
		s.near("flier", flier.at(), v3{X: 9, Z: 10}, 1e-3)
	})
}

func TestNoSpeedPassesAThinWall(t *testing.T) {
	inAll(t, func(s *scene) {
		s.box(v3{X: -200, Y: -9, Z: -1e-4}, v3{X: 200, Y: 9})
		s.box(v3{X: 100, Y: -9}, v3{X: 100.0001, Y: 9, Z: 200})
		for _, velocity := range []v3{{X: 9000}, {X: 3e38}, {X: 9000, Z: 500}, {X: 1e9, Z: -1e9}} {
			h := s.stand(v3{X: 3})
			h.throw(velocity)
			s.run(2)
			s.check(math.Abs(float64(h.at().X-100+reach)) < 1e-3 && h.feet().Z > -1e-3, "at %v it comes to %v", velocity, h.feet())
			s.Despawn(h.e)
		}
	})
}

func TestAKnockbackLiftsItOffTheGround(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		h := s.stand(v3{}, func(c *settings) { c.AirAcceleration = 0 })
		h.throw(v3{X: 3, Z: 9.8})
		s.run(60)
		s.near("top", h.feet(), v3{X: 3, Z: 4.9}, 1e-3)
	})
}
