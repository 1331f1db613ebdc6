// Package view draws a match with Ebitengine, and reads the player's keys and mouse. It
// never changes the world.
package view

import (
	"image/color"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A Scene is what there is to draw in one frame.
type Scene struct {
	World  *game.World
	Actors *gameplay.Game
	// Blend is how far the frame is from the last tick but one to the last, from 0 to 1.
	Blend float32
	// Notice, if set, stands in a banner. Caption and Help stand at the bottom.
	Notice, Caption, Help string
}

// A View has what lasts from frame to frame. Its zero value is ready.
type View struct {
	pen
	Scene
	// layers has the arena, and then ever smaller copies of it, for the bloom.
	layers [5]*ebiten.Image
	sparks []spark
	// aim is where the cursor is in the arena.
	aim vec
	// now is the match's time in seconds.
	now float32
}

// Draw draws a frame.
func (v *View) Draw(screen *ebiten.Image, scene Scene) {
	v.Scene, v.now = scene, (float32(scene.World.Tick())-1+scene.Blend)/game.TickRate
	v.fit(screen)
	size := vec{X: float32(screen.Bounds().Dx()), Y: float32(screen.Bounds().Dy())}

	v.target = v.layers[0]
	v.target.Clear()
	v.look(size)
	v.drawArena()
	v.drawDrones()
	v.drawShots()
	v.drawSparks()
	v.drawShips()
	v.flush()

	screen.Fill(color.RGBA{3, 5, 14, 255})
	v.bloom(screen)

	// The HUD is laid out for a screen of at least 1280 by 720.
	v.target, v.origin, v.scale = screen, vec{}, min(size.X/1280, size.Y/720)
	v.drawHUD(size.Div(v.scale))
	v.flush()
}

func (v *View) fit(screen *ebiten.Image) {
	if v.atlas == nil {
		v.atlas = newAtlas()
	}
	if v.layers[0] == nil || v.layers[0].Bounds() != screen.Bounds() {
		for i := range v.layers {
			v.layers[i] = ebiten.NewImage(max(screen.Bounds().Dx()>>i, 1), max(screen.Bounds().Dy()>>i, 1))
		}
	}
}

// look points the pen through the player's camera, or else at the whole arena.
func (v *View) look(size vec) {
	reach, centre := vec{X: game.HalfWidth + 10, Y: game.HalfHeight + 10}, vec{}
	v.scale = min(size.X/reach.X, size.Y/reach.Y) / 2
	if p := v.Actors.LocalPlayer(); p != nil {
		camera, _ := gameplay.Find[*actors.Camera](p.Camera())
		v.scale *= 1.35
		slack := reach.Sub(size.Div(2 * v.scale))
		slack.X, slack.Y = max(slack.X, 0), max(slack.Y, 0)
		centre = vec{X: min(max(camera.At.X, -slack.X), slack.X), Y: min(max(camera.At.Y, -slack.Y), slack.Y)}
		centre = centre.Add(polar(rand.Float32()*7, camera.Shake))
	}
	v.origin = size.Div(2).Sub(centre.Scale(v.scale))
	x, y := ebiten.CursorPosition()
	v.aim = vec{X: float32(x), Y: float32(y)}.Sub(v.origin).Div(v.scale)
}

// bloom adds the arena to the screen, with a halo made by shrinking it and growing it again.
func (v *View) bloom(screen *ebiten.Image) {
	stretch := func(to, from *ebiten.Image, blend ebiten.Blend, gain float32) {
		o := ebiten.DrawImageOptions{Blend: blend, Filter: ebiten.FilterLinear}
		o.GeoM.Scale(float64(to.Bounds().Dx())/float64(from.Bounds().Dx()), float64(to.Bounds().Dy())/float64(from.Bounds().Dy()))
		o.ColorScale.Scale(gain, gain, gain, 1)
		to.DrawImage(from, &o)
	}
	for i := 1; i < len(v.layers); i++ {
		stretch(v.layers[i], v.layers[i-1], ebiten.BlendCopy, 1)
	}
	for i := len(v.layers) - 1; i > 2; i-- {
		stretch(v.layers[i-1], v.layers[i], ebiten.BlendLighter, 1)
	}
	stretch(screen, v.layers[2], ebiten.BlendLighter, 0.4)
	screen.DrawImage(v.layers[0], &ebiten.DrawImageOptions{Blend: ebiten.BlendLighter})
}

// between returns where a mover is in this frame.
func (v *View) between(position, velocity detmath.Vec3) detmath.Vec3 {
	return position.Sub(velocity.Scale((1 - v.Blend) / game.TickRate))
}

// Controls returns what the player is pressing.
func (v *View) Controls() game.Controls {
	axis := func(a, b ebiten.Key) float32 {
		if ebiten.IsKeyPressed(a) || ebiten.IsKeyPressed(b) {
			return 1
		}
		return 0
	}
	c := game.Controls{Aim: v.aim, Move: vec{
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
