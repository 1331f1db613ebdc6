package view

import (
	"math/rand/v2"
	"slices"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
)

const maxSparks = 6000

// A spark is decoration, and no part of the world: a flying ember, or with a radius a flash.
type spark struct {
	at, travel         vec
	radius, born, life float32
	color              light
}

// Observe makes the sparks of the tick that the world has just run.
func (v *View) Observe(w *game.World) {
	now := float32(w.Tick()-1) / game.TickRate
	v.sparks = slices.DeleteFunc(v.sparks, func(s spark) bool { return now > s.born+s.life || now < s.born })
	if len(v.sparks) > maxSparks {
		return
	}
	for _, b := range w.BurstEvents() {
		color := colors[b.Side]
		v.sparks = append(v.sparks, spark{at: b.At, radius: b.Radius, born: now, life: 0.3 + b.Radius/25, color: color})
		for range int(4 * b.Radius) {
			travel := polar(rand.Float32()*7, (b.Radius+2)*(0.3+rand.Float32()))
			v.sparks = append(v.sparks, spark{at: b.At, travel: travel, born: now, life: 0.3 + rand.Float32()/2, color: color})
		}
	}
	for r := range w.Shots().Rows() {
		if r.ShotTemplate() == sim.Missile {
			exhaust := flat(r.FlightVelocity()).Scale(-2.0 / game.TickRate)
			for range 4 {
				at := flat(r.TransformPosition()).Add(exhaust.Scale(0.5 + rand.Float32()/2))
				travel := exhaust.Add(polar(rand.Float32()*7, 1))
				v.sparks = append(v.sparks, spark{at: at, travel: travel, born: now, life: 0.9, color: colors[sim.SideOf(r.ShotTeam())]})
			}
		}
	}
}

func (v *View) drawSparks() {
	for _, s := range v.sparks {
		left := min(1-(v.now-s.born)/s.life, 1)
		if left <= 0 {
			continue
		}
		spread, color := 1-left*left*left, s.color.plus(white.times(left*0.6)).times(left)
		if s.radius == 0 {
			v.streak(s.at.Add(s.travel.Scale(spread)), s.at.Add(s.travel.Scale(spread-0.1-left/4)), 0.13, color, light{})
			continue
		}
		v.spot(glow, s.at, s.radius*(1.2+spread), color.times(left))
		if s.radius > 1 {
			v.arc(s.at, s.radius*spread, 0, 1, s.radius*left/14, color.times(0.8))
		}
	}
}
