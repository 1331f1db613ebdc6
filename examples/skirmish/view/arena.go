package view

import (
	"fmt"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (v *View) drawArena() {
	const w, h, gap = game.HalfWidth, game.HalfHeight, 6
	// Each half of the floor has its side's tint.
	floor := func(x float32) light {
		return colors[0].times(0.5 - x/w/2).plus(colors[1].times(0.5 + x/w/2)).times(0.4).plus(steel.times(0.6))
	}
	for x := float32(-w); x <= w; x += gap {
		v.line(vec{X: x, Y: -h}, vec{X: x, Y: h}, 0, floor(x).times(0.07))
	}
	for y := float32(-h); y <= h; y += gap {
		v.streak(vec{X: -w, Y: y}, vec{X: w, Y: y}, 0, floor(-w).times(0.07), floor(w).times(0.07))
	}
	for _, sign := range [...]float32{-1, 1} {
		v.streak(vec{X: -w, Y: sign * h}, vec{X: w, Y: sign * h}, 0.25, floor(-w), floor(w))
		v.line(vec{X: sign * w, Y: -h}, vec{X: sign * w, Y: h}, 0.25, floor(sign*w))
	}
	for side, color := range colors {
		at := flat(sim.Home(game.Side(side)))
		v.spot(glow, at, 30, color.times(0.25))
		v.polygon(at, 7, v.now/4, 6, 0.3, color)
		v.polygon(at, 5, -v.now/3, 6, 0.15, color)
	}
	for beacon := range v.World.Beacons().Rows() {
		at, charge, color := flat(beacon.TransformPosition()), beacon.BeaconCharge(), beaconColor(beacon.BeaconCharge())
		v.spot(glow, at, 2.4*game.BeaconRadius, color.times(0.22))
		for i := range 12 {
			v.arc(at, game.BeaconRadius, float32(i)/12+v.now/30, 0.055, 0.15, color.times(0.8))
		}
		v.arc(at, 3.6, 0, max(charge, -charge), 0.4, color)
		v.polygon(at, 2, v.now, 4, 0.2, color.plus(white.times(0.4)))
	}
}

func beaconColor(charge float32) light {
	if side, held := game.Holder(charge); held {
		return colors[side]
	}
	return steel
}

func (v *View) drawDrones() {
	for r := range v.World.Drones().Rows() {
		at, velocity := flat(v.between(r.TransformPosition(), r.MotionVelocity())), flat(r.MotionVelocity())
		color, ahead := colors[r.UnitSide()], velocity.Add(vec{Y: 0.01}).Normalize()
		v.streak(at, at.Sub(velocity.Scale(0.22)), 0.14, color.times(0.22), light{})
		if r.DroneHeavy() {
			v.stamp(dart, at, ahead.Scale(1.15), color.times(0.8).plus(white.times(0.2)))
		} else {
			v.stamp(dart, at, ahead.Scale(0.66), color.times(0.3+r.UnitHealth()/9))
		}
	}
}

func (v *View) drawShots() {
	for r := range v.World.Shots().Rows() {
		position, velocity := v.between(r.TransformPosition(), r.FlightVelocity()), r.FlightVelocity()
		at, color := flat(position), colors[sim.SideOf(r.ShotTeam())]
		hot := color.plus(white.times(0.5))
		behind := func(seconds float32) vec { return at.Sub(flat(velocity).Scale(seconds)) }
		switch r.ShotTemplate() {
		case sim.Bolt:
			v.streak(at, behind(0.07), 0.12, hot.times(0.8), light{})
		case sim.Shell: // height is drawn up the screen
			at.Y, velocity.Y = at.Y-position.Z/2, velocity.Y-velocity.Z/2
			v.streak(at, behind(0.2), 0.25, color.times(0.7), light{})
			v.spot(glow, at, 0.8+position.Z/12, hot)
		case sim.Mine:
			v.polygon(at, 0.8, v.now*3, 3, 0.14, color)
			v.spot(glow, at, 0.9, hot)
			v.arc(at, 2, 0, 1, 0, color.times(0.4))
		case sim.Missile:
			v.spot(glow, at, 6, color.times(0.8))
			v.stamp(dart, at, flat(velocity).Normalize().Scale(1.6), white)
		default:
			v.streak(at, behind(0.06), 0.3, hot, light{})
			v.spot(glow, at, 1.4, color)
		}
	}
}

// hull is half the outline of a ship: how far ahead each point is, and how far to the side.
var hull = [...]vec{{X: 3}, {X: 0.2, Y: 1}, {X: -1, Y: 2.4}, {X: -2.2, Y: 2.2}, {X: -1.2, Y: 0.8}, {X: -1.7}}

func (v *View) drawShips() {
	for r := range v.World.Ships().Rows() {
		at, color := flat(v.between(r.TransformPosition(), r.MotionVelocity())), colors[r.UnitSide()]
		ahead := r.ShipControls().Aim.Sub(at).Normalize()
		v.spot(disc, at, 7, shadow) // so that it stands out of the swarm
		v.spot(glow, at, 7, color.times(0.3))
		v.streak(at, at.Sub(flat(r.MotionVelocity()).Scale(0.35)), 0.9, color.times(0.7), light{})
		v.stamp(dart, at, ahead.Scale(2), color)
		for _, side := range [...]vec{left(ahead), left(ahead).Neg()} {
			point := func(i int) vec { return at.Add(ahead.Scale(hull[i].X)).Add(side.Scale(hull[i].Y)) }
			for i := range len(hull) - 1 {
				v.line(point(i), point(i+1), 0.2, color.plus(white.times(0.7)))
			}
		}
		health := r.UnitHealth() / game.ShipHealth
		v.arc(at, 3.9, 0.5-health/6, health/3, 0.2, color.plus(white.times(0.3)))
		if seat := ecs.Seat(r.PossessionSeat()); seat != ecs.Host {
			name := fmt.Sprint("P", int(seat)+1)
			if r.Entity() == v.Ship() {
				name = "You"
			}
			v.text(name, at.Add(vec{Y: -6.6}), 2, centred, white)
		}
		if r.Entity() == v.Ship() {
			v.own = at
			for i := range 4 {
				v.arc(v.controls.Aim, 1.5, float32(i)/4+0.05, 0.15, 0.15, white)
			}
		}
	}
}
