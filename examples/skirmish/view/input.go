package view

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
)

// ReadInput reads the keys, the mouse and the fingers. Call it once in each frame. It reports
// whether the player has pressed the banner's button.
func (v *View) ReadInput() (next bool) {
	if v.hudScale == 0 { // nothing has been drawn
		return false
	}
	x, y := ebiten.CursorPosition()
	cursor := vec{X: float32(x), Y: float32(y)}
	clicked := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	keyed := len(inpututil.AppendJustPressedKeys(nil)) > 0
	next = v.readFingers() || inpututil.IsKeyJustPressed(ebiten.KeyEnter) || clicked && v.button.has(cursor.Div(v.hudScale))

	// A laptop may have both, so the last to be used counts.
	if v.Touch = len(v.fingers.down) > 0 || v.Touch && !keyed && !clicked; v.Touch {
		v.controls = v.touchControls()
	} else {
		v.controls = keyControls(cursor.Sub(v.arenaOrigin).Div(v.arenaScale))
	}
	return next
}

// Controls returns what the player was pressing at the last ReadInput.
func (v *View) Controls() game.Controls { return v.controls }

func keyControls(aim vec) game.Controls {
	axis := func(a, b ebiten.Key) float32 {
		if ebiten.IsKeyPressed(a) || ebiten.IsKeyPressed(b) {
			return 1
		}
		return 0
	}
	c := game.Controls{Aim: aim, Move: vec{
		X: axis(ebiten.KeyD, ebiten.KeyRight) - axis(ebiten.KeyA, ebiten.KeyLeft),
		Y: axis(ebiten.KeyS, ebiten.KeyDown) - axis(ebiten.KeyW, ebiten.KeyUp),
	}}
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		c.Fire |= game.WeaponsGun
	}
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) || ebiten.IsKeyPressed(ebiten.KeyE) {
		c.Fire |= game.WeaponsMissile
	}
	if ebiten.IsKeyPressed(ebiten.KeySpace) {
		c.Fire |= game.WeaponsMine
	}
	return c
}
