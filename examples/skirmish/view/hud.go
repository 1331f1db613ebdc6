package view

import (
	"cmp"
	"fmt"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

func (v *View) drawHUD(size vec) {
	w, middle := v.World, size.X/2
	seconds := (actors.TicksLeft(w) + game.TickRate - 1) / game.TickRate
	points := w.Score().Points

	v.panel(size.X, 0, 58)
	v.text("skirmish", vec{X: 24, Y: 21}, 16, fromLeft, white.times(0.8))
	v.text(fmt.Sprintf("%d units  %d shots", w.Drones().Count()+w.Ships().Count(), w.Shots().Count()), vec{X: size.X - 24, Y: 24}, 10, fromRight, steel)
	if w.Core.Match().Phase == core.PhasePlaying {
		v.text(fmt.Sprintf("%d:%02d", seconds/60, seconds%60), vec{X: middle, Y: 11}, 18, centred, white)
	}
	for side, sign := range [...]float32{-1, 1} {
		v.text(fmt.Sprint(points[side]), vec{X: middle + sign*80, Y: 10}, 22, 0.5-sign/2, colors[side])
		v.bar(vec{X: middle + sign*80, Y: 45}, sign*220, float32(points[side])/float32(max(points[0], points[1], 100)), colors[side])
	}
	for beacon := range w.Beacons().Rows() {
		v.polygon(vec{X: middle + beacon.TransformPosition().X*1.5, Y: 44}, 6, 0, 4, 1.8, beaconColor(beacon.BeaconCharge()))
	}

	v.panel(size.X, size.Y-50, 50)
	v.text(v.Caption, vec{X: size.X - 24, Y: size.Y - 30}, 10, fromRight, steel)
	if ship, ok := w.Ship(v.ownShip()); ok {
		v.drawGauges(ship, size)
	} else {
		v.text(v.Help, vec{X: 24, Y: size.Y - 30}, 10, fromLeft, steel)
	}

	switch phase := w.Core.Match().Phase; {
	case phase == core.PhaseFinished && points[0] == points[1]:
		v.banner(size, "draw", v.Notice, white)
	case phase == core.PhaseFinished:
		winner := game.Side(max(cmp.Compare(points[1], points[0]), 0))
		v.banner(size, winner.String()+" wins", v.Notice, colors[winner])
	case v.Notice != "":
		v.banner(size, "skirmish", v.Notice, white)
	case phase == core.PhaseCountdown:
		v.banner(size, fmt.Sprint(max(seconds, 1)), v.Help, white)
	}
}

func (v *View) drawGauges(ship game.Ship, size vec) {
	unit, _ := v.World.Unit(v.ownShip())
	at := vec{X: 24, Y: size.Y - 38}
	gauge := func(name string, full float32) {
		v.text(name, at, 10, fromLeft, white.times(0.8))
		v.bar(at.Add(vec{Y: 22}), 120, full, colors[unit.Side])
		at.X += 144
	}
	gauge("hull", unit.Health/game.ShipHealth)
	gauge("missile", 1-float32(ship.Missile)/game.MissileReload)
	gauge("mine", 1-float32(ship.Mine)/game.MineReload)
	v.text(fmt.Sprint(ship.Kills, " kills"), at.Add(vec{Y: 6}), 14, fromLeft, white.times(0.8))

	if hud, ok := gameplay.Find[*actors.HUD](v.Actors.LocalPlayer().HUD()); ok {
		v.text(hud.News, at.Add(vec{X: 220, Y: 6}), 14, fromLeft, colors[unit.Side].times(min(max(2.5-float32(hud.Age.Seconds()), 0), 1)))
	}
}

func (v *View) banner(size vec, title, detail string, l light) {
	v.panel(size.X, 110, 160)
	v.text(title, vec{X: size.X / 2, Y: 138}, 60, centred, l)
	v.text(detail, vec{X: size.X / 2, Y: 228}, min(12, size.X/float32(len(detail)+4)), centred, white.times(0.8))
}

func (v *View) bar(at vec, length, full float32, l light) {
	v.line(at, at.Add(vec{X: length}), 3, l.times(0.2))
	v.line(at, at.Add(vec{X: length * full}), 3, l)
}
