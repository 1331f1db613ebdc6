package view

import (
	"maps"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
)

// A pad is one of the touch controls: two sticks and two buttons.
type pad int

const (
	flyStick pad = iota
	gunStick
	missileButton
	mineButton
	noPad
)

// Sizes in units of the HUD, and how far from the ship the gun's stick aims in the arena.
const stickRadius, buttonRadius, aimRange = 52, 32, 28

// A finger keeps the pad on which it came down. A stick's centre is wherever that was.
type finger struct {
	pad      pad
	from, at vec
}

// tilt returns how far a finger has pushed its stick, with a length of at most 1.
func (f finger) tilt() vec {
	d := f.at.Sub(f.from).Div(stickRadius)
	return d.Div(max(d.Length(), 1))
}

type fingers struct {
	down map[ebiten.TouchID]finger
	// heading is where the gun's stick last pointed.
	heading vec
}

// home returns where a pad is drawn while no finger is on it.
func (v *View) home(p pad) vec {
	gun := vec{X: v.hudSize.X - stickRadius - 28, Y: v.hudSize.Y - gaugeHeight - stickRadius - 28}
	return [...]vec{
		flyStick: {X: stickRadius + 28, Y: gun.Y}, gunStick: gun,
		missileButton: gun.Add(vec{X: 34, Y: -96}), mineButton: gun.Add(vec{X: -44, Y: -92}),
	}[p]
}

func (v *View) padAt(at vec) pad {
	switch {
	case v.button.has(at):
		return noPad
	case at.Distance(v.home(missileButton)) <= buttonRadius+6:
		return missileButton
	case at.Distance(v.home(mineButton)) <= buttonRadius+6:
		return mineButton
	case at.X < v.hudSize.X/2:
		return flyStick
	}
	return gunStick
}

// readFingers reports whether one has come down on the banner's button.
func (v *View) readFingers() (tapped bool) {
	if v.fingers.down == nil {
		v.fingers.down = map[ebiten.TouchID]finger{}
	}
	ids := ebiten.AppendTouchIDs(nil)
	maps.DeleteFunc(v.fingers.down, func(id ebiten.TouchID, _ finger) bool { return !slices.Contains(ids, id) })
	for _, id := range ids {
		x, y := ebiten.TouchPosition(id)
		at := vec{X: float32(x), Y: float32(y)}.Div(v.hudScale)
		f, known := v.fingers.down[id]
		if !known {
			f = finger{pad: v.padAt(at), from: at}
			tapped = tapped || f.pad == noPad
		}
		f.at = at
		v.fingers.down[id] = f
	}
	return tapped
}

func (v *View) touchControls() (c game.Controls) {
	for _, f := range v.fingers.down {
		switch tilt := f.tilt(); f.pad {
		case flyStick:
			c.Move = tilt
		case gunStick:
			if c.Fire |= game.WeaponsGun; tilt.Length() > 0.15 {
				v.fingers.heading = tilt.Normalize()
			}
		case missileButton:
			c.Fire |= game.WeaponsMissile
		case mineButton:
			c.Fire |= game.WeaponsMine
		default:
		}
	}
	if v.fingers.heading != (vec{}) { // until then it aims at the arena's centre
		c.Aim = v.own.Add(v.fingers.heading.Scale(aimRange))
	}
	return c
}

func (v *View) drawTouchControls() {
	for p, label := range [...]string{flyStick: "Fly", gunStick: "Aim, fire", missileButton: "Missile", mineButton: "Mine"} {
		at, radius, color := v.home(pad(p)), float32(buttonRadius), white.times(0.45)
		if pad(p) <= gunStick {
			radius = stickRadius
		}
		for _, f := range v.fingers.down {
			if f.pad != pad(p) {
				continue
			}
			if color = white; f.pad <= gunStick {
				at = f.from
				v.spot(disc, at.Add(f.tilt().Scale(stickRadius)), 28, white.times(0.5))
			}
		}
		v.spot(disc, at, 1.4*radius, shadow.times(0.6))
		v.arc(at, radius, 0, 1, 1.5, color)
		v.text(label, at.Sub(vec{Y: 4}), 8, centred, white.times(0.85))
	}
}
