package character_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
)

func TestCharactersBlockEachOtherAtAnySpeed(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, speed := range []float32{5, 100, 3000} {
			s, fast := s.empty(), func(c *settings) { instant(c); c.Speed = speed }
			s.floor()
			a, b := s.stand(v3{X: -3}, fast), s.stand(v3{X: 3}, fast)
			b.wish(west)
			a.walk(east, 40)
			s.near("apart", b.at().Sub(a.at()), v3{X: 0.8 + skin}, 1e-3)
			a.keepsItsBits()
		}
	})
}

func TestItGoesRoundAnotherAndStandsOnItsHead(t *testing.T) {
	in3D(t, func(s *scene) {
		s.floor()
		still, passer, top := s.stand(v3{X: 2}), s.stand(v3{Y: 0.3}), s.stand(v3{X: 2, Z: 2})
		passer.walk(east, 60)
		s.near("the one that stood", still.feet(), v3{X: 2}, 1e-6)
		s.near("the one on top", top.feet(), v3{X: 2, Z: 1.8 + skin}, 1e-3)
		s.check(passer.at().X > 4 && passer.at().Y >= 0.8, "the passer is at %v", passer.at())
		top.keepsItsBits()
	})
}

func TestACrowdOnOneSpotSpreadsOutAndRests(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		crowd := make([]hero, 24)
		if s.yUp { // at Z = 0 they keep to a line
			crowd = crowd[:6]
		}
		for i := range crowd {
			crowd[i] = s.spawn(v3{Z: stands})
		}
		s.run(150)
		for i, a := range crowd {
			for _, b := range crowd[:i] {
				s.check(a.at().Distance(b.at()) >= 0.8 && a.at().Length() < 5, "two are at %v and %v", a.at(), b.at())
			}
		}
		crowd[0].keepsItsBits()
	})
}

func TestHundredsOnOneSpotStayOnTheFloor(t *testing.T) {
	s := newScene(t)
	s.floor()
	crowd := make([]hero, 200)
	for i := range crowd {
		crowd[i] = s.spawn(v3{Z: stands})
	}
	s.run(1)
	for _, h := range crowd {
		s.near("feet", h.feet(), v3{}, reach/2+1e-3)
	}
}

func TestWhatItWearsOrMasksOutIsNotInItsWay(t *testing.T) {
	s := newScene(t)
	s.floor()
	s.Collision.SetColliderLayers(s.slab(1, 2, 3), 2)
	h := s.stand(v3{}, instant, func(c *settings) { c.Mask = 1 })
	s.attach(s.box(v3{}, v3{X: 1, Y: 1, Z: 1}), h.e)
	h.walk(east, 60)
	s.near("feet", h.feet(), v3{X: 5}, 1e-3)
}

func TestProjectilesHitItsUprightCapsuleWhereThisTickPutIt(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		h := s.stand(v3{X: 10}, instant, func(c *settings) { c.Radius, c.Speed = 0.25, 60 })
		s.Core.SetTransformRotation(h.e, s.turn(north, 1))
		h.wish(east)
		from, params := core.DefaultTransform(), projectiledata.DefaultParams()
		from.Position, params.Mode = s.toWorld(v3{X: 11.24, Z: 1.5}), projectiledata.ModeStatic
		if _, err := projectile.Spawn(s.Projectile, s.Template(projectiledata.BallisticTemplate), from, params); err != nil {
			s.Fatal(err)
		}
		s.run(1)
		hits := s.Projectile.HitEvents()
		s.check(len(hits) == 1 && hits[0].Victim == h.e, "the hits are %v", hits)
		radius, _ := s.Collision.ColliderRadius(h.e)
		s.check(radius == 0.25 && math.Abs(float64(h.feet().Z)) < 1e-3, "its radius is %v, at %v", radius, h.feet())
	})
}
