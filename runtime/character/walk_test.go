package character_test

import (
	"errors"
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestItGathersSpeedWalksAndStops(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		h := s.stand(v3{})
		h.walk(v3{X: 9, Z: 3}, 60) // it gains 1 m/s a tick
		s.near("after a second", h.feet(), v3{X: (1 + 2 + 3 + 4 + 5*56) / 60.0}, 1e-4)
		h.walk(v3{}, 10)
		s.near("stopped", h.feet(), v3{X: 5}, 1e-4)
		h.keepsItsBits()
		h.walk(v3{X: -0.2}, 60)
		s.near("strolling", h.feet(), v3{X: 4}, 1e-4)
	})
}

func TestItSlidesAlongAWall(t *testing.T) {
	in3D(t, func(s *scene) {
		s.floor()
		s.wall(v3{X: 1}, 180)
		h := s.stand(v3{}, instant)
		h.walk(v3{X: 0.6, Y: 0.8}, 60)
		s.near("place", h.feet(), v3{X: 1 - reach, Y: 4}, 1e-3)
		s.near("velocity", s.fromWorld(h.motion().Velocity), v3{Y: 4}, 1e-3)
	})
}

func TestItComesToRestInACornerOfAnyAngle(t *testing.T) {
	in3D(t, func(s *scene) {
		for _, half := range []float64{5, 20, 45, 60, 80} {
			s := s.empty()
			s.floor()
			s.wall(v3{X: 6}, 90+half)
			s.wall(v3{X: 6}, -90-half)
			h := s.stand(v3{Y: 0.1})
			h.walk(v3{X: 1, Y: 0.05}, 150)
			s.near("corner", h.feet(), v3{X: 6 - float32(reach/math.Sin(half*degree))}, 2e-3)
			h.keepsItsBits()
		}
	})
}

func TestItStepsUpToItsLimitAtAnySpeed(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, limit := range []float32{0.2, 0.35, 0.7} {
			for _, speed := range []float32{0.5, 5, 40} {
				s := s.empty()
				s.floor()
				s.slab(0.5, 60, limit)
				s.slab(1.5, 60, 2*limit+0.02)
				h := s.stand(v3{}, func(c *settings) { instant(c); c.StepHeight, c.Speed = limit, speed })
				h.walk(east, int(90/speed)+2)
				edge := float64(max(reach-limit-0.02, 0))
				s.near("before the higher step", h.feet(), v3{X: 1.5 - float32(math.Sqrt(reach*reach-edge*edge)), Z: limit}, 1e-3)
				h.keepsItsBits()
				h.walk(west, int(90/speed)+2)
				s.check(math.Abs(float64(h.feet().Z)) < 1e-3, "it is back at %v", h.feet())
			}
		}
	})
}

func TestStairsCostNoSpeedAndKeepItOnTheGround(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, speed := range []float32{2, 5, 20} {
			s := s.empty()
			s.floor()
			for i := range 12 {
				s.slab(1+float32(i)*0.25, 20, float32(i+1)*0.2)
			}
			h := s.stand(v3{}, func(c *settings) { instant(c); c.Speed = speed })
			h.walk(east, int(300/speed))
			s.near("top", h.feet(), v3{X: 5, Z: 2.4}, 0.01)
			h.walk(west, int(300/speed))
			s.near("bottom", h.feet(), v3{}, 0.01)
		}
	})
}

func TestItTakesAStepBesideAWallUnderALintelAndWithABevel(t *testing.T) {
	in3D(t, func(s *scene) {
		s.floor()
		s.slab(1, 20, 0.2)
		s.wall(v3{Y: reach}, -90)
		s.box(v3{X: 1, Y: -5, Z: 2.03}, v3{X: 1.3, Y: 5, Z: 3})
		s.turnedBox(v3{X: 3, Z: 0.2}, v3{X: 0.3, Y: 5, Z: 0.1}, s.turn(north, -65*degree))
		s.slab(3.04, 20, 0.51)
		h := s.stand(v3{}, instant)
		h.walk(v3{X: 0.2, Y: 0.2}, 300)
		s.near("place", h.feet(), v3{X: 5, Z: 0.51}, 0.05)
	})
}

func TestItWalksOnSlopesUpToItsLimit(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, slope := range []float64{10, 30, 50} {
			s := s.empty()
			s.floor()
			s.ramp(1, slope)
			h := s.stand(v3{}, instant)
			h.walk(east, 60)
			s.near("up", h.feet(), v3{X: 5, Z: float32(4*math.Tan(slope*degree) + reach/math.Cos(slope*degree) - reach)}, 1e-3)
			h.walk(v3{}, 2)
			h.keepsItsBits()
			h.walk(west, 60)
			s.near("down", h.feet(), v3{}, 1e-3)
		}
	})
}

func TestItCannotClimbOrClingToASteeperSlope(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, slope := range []float64{51, 60, 80} {
			s := s.empty()
			s.floor()
			s.ramp(1, slope)
			h, foot := s.stand(v3{}), v3{X: 1 - float32(reach*math.Tan(slope/2*degree))}
			h.walk(east, 30)
			s.near("foot", h.feet(), foot, 1e-3)
			h.keepsItsBits()
			for i := range 200 {
				if i%2 == 0 && i < 110 {
					h.press()
				}
				s.run(1)
				s.check(h.feet().Z < 1.201, "it gains %v on %v°", h.feet(), slope)
			}
			s.near("after jumping", h.feet(), foot, 2e-3)
		}
	})
}

func TestItStandsAndJumpsInACrevice(t *testing.T) {
	inAll(t, func(s *scene) {
		s.ramp(0, 60)
		s.box(v3{X: -1, Y: -9, Z: -1}, v3{Y: 9, Z: 9})
		h := s.spawn(v3{X: 1.5, Z: 5})
		s.run(120)
		s.near("wedged", h.at(), v3{X: reach, Z: reach*float32(math.Sqrt(3)+2) + 0.5}, 0.01)
		h.keepsItsBits()
		h.press()
		s.run(1)
		s.check(len(s.Character.JumpedEvents()) == 1, "it cannot jump out")
	})
}

func TestItFallsFromALedgeThatIsHigherThanAStep(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.slab(-5, 0, 0.7)
		h, landings := s.stand(v3{X: -1, Z: 0.7}), 0
		h.wish(east)
		for range 60 {
			s.run(1)
			landings += len(s.Character.LandedEvents())
		}
		s.check(landings == 1 && h.feet().Z < 1e-3, "it lands %d times, and is at %v", landings, h.feet())
	})
}

func TestSeamsCatchNothing(t *testing.T) {
	const side = 24
	var terrains collision.Terrains
	lattice := collisiondata.DefaultLattice()
	lattice.Columns, lattice.Rows, lattice.Bottom, lattice.Top = side, side, -1, 0
	solid, heights := make([]bool, side*side), make([]float32, side*side)
	var vertices []v3
	var indexes []uint32
	for i := range solid {
		solid[i] = true
	}
	for i := range uint32(side) { // a floor and a wall of strips
		x, n := float32(i), 3*i
		vertices = append(vertices, v3{X: x}, v3{X: x, Y: 3}, v3{X: x, Y: 3, Z: 2})
		if i > 0 {
			indexes = append(indexes, n-3, n, n+1, n-3, n+1, n-2, n-2, n+1, n+2, n-2, n+2, n-1)
		}
	}
	for _, err := range []error{terrains.AddTiles(1, lattice, solid), terrains.AddHeightfield(2, lattice, heights), terrains.AddMesh(3, vertices, indexes)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for shape := range ecs.TemplateID(4) {
		s := newScene(t, terrains.Options()...)
		land := collisiondata.DefaultLandscape()
		land.Terrain.Shape = shape
		s.Collision.SpawnLandscape(land)
		for x := float32(0); x < side; x++ {
			if shape == 0 {
				s.slab(x, x+1, 0)
			}
			if shape != 3 {
				s.box(v3{X: x, Y: 3}, v3{X: x + 1, Y: 4, Z: 2})
			}
		}
		h := s.stand(v3{X: 1, Y: 1}, instant)
		h.walk(v3{X: 0.8, Y: 0.6}, 300)
		s.near("end", h.feet(), v3{X: 21, Y: 3 - reach}, 1e-3)
	}
}

func TestATurnedSlopeOfTrianglesAndAWallOfTilesAreSmoothAlsoFarAway(t *testing.T) {
	const side, grade = 24, 0.5
	var terrains collision.Terrains
	land, wall := collisiondata.DefaultLattice(), collisiondata.DefaultLattice()
	land.Columns, land.Rows, wall.Columns, wall.Rows = side, side, side, 4
	heights, solid := make([]float32, side*side), make([]bool, 4*side)
	for i := range heights {
		heights[i], solid[3*side+i%side] = grade*float32(i%side), true
	}
	if err := errors.Join(terrains.AddHeightfield(1, land, heights), terrains.AddTiles(2, wall, solid)); err != nil {
		t.Fatal(err)
	}
	for _, far := range []float32{0, 300, 5000} {
		s := newScene(t, terrains.Options()...)
		origin, turn := v3{X: far, Y: -far}, s.turn(v3{Z: 1}, 0.7)
		for _, shape := range []ecs.TemplateID{1, 2} {
			piece := collisiondata.DefaultLandscape()
			piece.Transform.Position, piece.Transform.Rotation, piece.Terrain.Shape = origin, turn, shape
			s.Collision.SpawnLandscape(piece)
		}
		h := s.spawn(origin.Add(turn.Rotate(v3{X: 1, Y: 1, Z: 1.5})), instant)
		s.run(10)
		h.walk(turn.Rotate(v3{X: 0.8, Y: 0.6}), 300)
		want := v3{X: 21, Y: 3 - reach, Z: 21*grade + 0.5 + reach*float32(math.Hypot(1, grade))}
		s.near("end", turn.Conjugate().Rotate(h.at().Sub(origin)), want, 2e-3+far*3e-5)
		h.walk(v3{}, 2)
		h.keepsItsBits()
	}
}

func TestAFlatCharacterNeedsNoGravityToBeSeenFromAbove(t *testing.T) {
	s := newScene(t)
	s.flat = true
	s.turnedBox(v3{X: 2}, v3{X: 0.5, Y: 10, Z: 0.1}, s.turn(north, 0.3))
	h := s.spawn(v3{}, instant)
	h.wish(v3{X: 0.6, Y: 0.8, Z: 1})
	s.run(60)
	s.check(h.at().Z == 0 && h.at().X < 1.2 && math.Abs(float64(h.at().Y-4)) < 1e-3, "it is at %v", h.at())
}
