package view

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

const (
	// wide is the width from which the HUD has room for the title, the counts and the caption.
	wide = 960
	// small is the height of the smallest letters, and gaugeHeight that of the bottom panel's last row.
	small, gaugeHeight = 9, 40
)

// keys names the controls. Lines break only between them.
var keys = strings.ReplaceAll("WASD:~fly   Mouse:~aim   Left~button:~gun   Right~button~or~E:~missile   Space:~mine", "~", "\u00a0")

func (v *View) drawHUD(size vec) {
	top := v.drawScore(size)
	help := v.Help
	if help == "" && !v.Touch {
		help = keys
	}
	lines := wrap(help, size.X, small)
	bottom := size.Y - gaugeHeight - float32(len(lines))*leading*small - 6
	v.panel(size.X, bottom, size.Y-bottom)
	v.paragraph(lines, size.X, bottom+8, small, white.times(0.7))
	if size.X >= wide*0.8 {
		v.text(v.Caption, vec{X: size.X - 16, Y: size.Y - 26}, small, fromRight, steel)
	}
	if ship, ok := v.World.Ship(v.Ship()); ok {
		v.drawGauges(ship, size)
		v.drawNews(size, top)
		if v.Touch {
			v.drawTouchControls()
		}
	}
	v.drawBanner(size, top)
}

// drawScore draws the top panel, which always has the player's side and the goal. It returns its height.
func (v *View) drawScore(size vec) float32 {
	w, middle, points := v.World, size.X/2, v.World.Score().Points
	goal, color := "Hold the three beacons to score.", white.times(0.7)
	if side, ok := w.UnitSide(v.Ship()); ok {
		goal, color = fmt.Sprintf("You are %v. Hold\u00a0the\u00a0three\u00a0beacons\u00a0to\u00a0score.", side), colors[side].plus(white.times(0.25))
	}
	lines, warning := wrap(goal, size.X, small), wrap(v.Status.Warning, size.X, small)
	height := 58 + float32(len(lines)+len(warning))*leading*small
	v.panel(size.X, 0, height)
	v.paragraph(warning, size.X, v.paragraph(lines, size.X, 58, small, color), small, light{1, 0.85, 0.2, 0})

	if size.X >= wide {
		v.text("Skirmish", vec{X: 24, Y: 21}, 16, fromLeft, white.times(0.8))
		units := w.Drones().Count() + w.Ships().Count()
		v.text(fmt.Sprintf("%d units  %d shots", units, w.Shots().Count()), vec{X: size.X - 16, Y: 24}, small, fromRight, steel)
	}
	if w.Core.Match().Phase == core.PhasePlaying {
		seconds := (actors.TicksLeft(w) + game.TickRate - 1) / game.TickRate
		v.text(fmt.Sprintf("%d:%02d", seconds/60, seconds%60), vec{X: middle, Y: 11}, 18, centred, white)
	}
	for side, sign := range [...]float32{-1, 1} {
		v.text(fmt.Sprint(points[side]), vec{X: middle + sign*64, Y: 10}, 22, 0.5-sign/2, colors[side])
		v.bar(vec{X: middle + sign*64, Y: 44}, sign*min(200, middle-80), float32(points[side])/float32(max(points[0], points[1], 100)), colors[side])
	}
	for beacon := range w.Beacons().Rows() {
		v.polygon(vec{X: middle + beacon.TransformPosition().X*1.5, Y: 43}, 6, 0, 4, 1.8, beaconColor(beacon.BeaconCharge()))
	}
	return height
}

func (v *View) drawGauges(ship game.Ship, size vec) {
	unit, _ := v.World.Unit(v.Ship())
	at, step := vec{X: 16, Y: size.Y - gaugeHeight + 6}, min(130, (size.X-32)/4)
	gauge := func(name string, full float32) {
		v.text(name, at, small, fromLeft, white.times(0.8))
		v.bar(at.Add(vec{Y: 19}), step-16, full, colors[unit.Side])
		at.X += step
	}
	gauge("Hull", unit.Health/game.ShipHealth)
	gauge("Missile", 1-float32(ship.Missile)/game.MissileReload)
	gauge("Mine", 1-float32(ship.Mine)/game.MineReload)
	v.text(fmt.Sprint(ship.Kills, " kills"), at.Add(vec{Y: 6}), min(step/9, 13), fromLeft, white.times(0.8))
}

func (v *View) drawNews(size vec, top float32) {
	if hud, ok := gameplay.Find[*actors.HUD](v.Actors.LocalPlayer().HUD()); ok {
		v.text(hud.News, vec{X: size.X / 2, Y: top + 12}, 14, centred, white.times(min(max(2.5-float32(hud.Age.Seconds()), 0), 1)))
	}
}

// drawBanner draws the status below the top panel, and notes where its button is.
func (v *View) drawBanner(size vec, top float32) {
	const detailHeight, buttonHeight = 11, 44
	s := v.Status
	if v.button = (box{}); s.Title == "" {
		return
	}
	color, gap := white, min(size.Y/36, 20)
	if s.Decided {
		color = colors[s.Winner]
	}
	titleHeight, lines := min(56, size.Y/12, size.X/float32(len(s.Title)+2)), wrap(s.Detail, size.X, detailHeight)
	height := 3*gap + titleHeight + float32(len(lines))*leading*detailHeight
	if s.Next != "" {
		height += buttonHeight + gap
	}
	top = max(top, (size.Y-height)/4)
	v.panel(size.X, top, height)
	v.text(s.Title, vec{X: size.X / 2, Y: top + gap}, titleHeight, centred, color)
	top = v.paragraph(lines, size.X, top+2*gap+titleHeight, detailHeight, white.times(0.85)) + gap
	if s.Next == "" {
		return
	}
	label := s.Next
	if !v.Touch {
		label += " (Enter)"
	}
	v.button = box{vec{X: size.X/2 - 130, Y: top}, vec{X: 260, Y: buttonHeight}}
	v.fill(v.button, steel.times(0.45))
	v.text(label, vec{X: size.X / 2, Y: top + buttonHeight/2 - 6}, 12, centred, white)
}

func (v *View) bar(at vec, length, full float32, l light) {
	v.line(at, at.Add(vec{X: length}), 3, l.times(0.2))
	v.line(at, at.Add(vec{X: length * full}), 3, l)
}
