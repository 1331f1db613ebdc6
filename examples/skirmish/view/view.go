// Package view draws a match with Ebitengine, and reads the player's keys, mouse and
// fingers. It never changes the world.
package view

import (
	"image/color"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A Scene is what there is to draw in one frame.
type Scene struct {
	match.Stage
	// Blend is how far the frame is from the last tick but one to the last, from 0 to 1.
	Blend  float32
	Status match.Status
	// Caption stands at the bottom, and Help there in place of a player's controls.
	Caption, Help string
}

// A View has what lasts from frame to frame. Its zero value is ready.
type View struct {
	pen
	Scene
	// Touch shows the touch controls. The first touch sets it.
	Touch bool
	// layers has the arena, and then ever smaller copies of it, for the bloom.
	layers [5]*ebiten.Image
	sparks []spark
	// now is the match's time in seconds.
	now float32

	// The last frame's layout, by which input is read. hudScale is the pixels in a unit of the HUD,
	// and hudSize the screen in those units. A point p of the arena was drawn at p*arenaScale + arenaOrigin.
	hudScale, arenaScale float32
	hudSize, arenaOrigin vec
	// own is where the player's ship is, and button where the banner's is, if it has one.
	own    vec
	button box

	controls game.Controls
	fingers  fingers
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

	// The HUD grows on a screen above 1280 by 720. On a smaller one it keeps its size, and is laid out more tightly.
	v.hudScale = max(min(size.X/1280, size.Y/720), float32(ebiten.Monitor().DeviceScaleFactor()))
	v.target, v.origin, v.scale, v.hudSize = screen, vec{}, v.hudScale, size.Div(v.hudScale)
	v.drawHUD(v.hudSize)
	v.flush()
}

func (v *View) fit(screen *ebiten.Image) {
	if v.atlas == nil {
		v.atlas = newAtlas()
	}
	if v.layers[0] == nil || v.layers[0].Bounds() != screen.Bounds() {
		for i, old := range v.layers {
			if old != nil {
				old.Deallocate()
			}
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
		v.scale = 1.35 * min(size.X, size.Y) / (2 * reach.Y)
		slack := reach.Sub(size.Div(2 * v.scale))
		slack.X, slack.Y = max(slack.X, 0), max(slack.Y, 0)
		centre = vec{X: min(max(camera.At.X, -slack.X), slack.X), Y: min(max(camera.At.Y, -slack.Y), slack.Y)}
		centre = centre.Add(polar(rand.Float32()*7, camera.Shake))
	}
	v.origin = size.Div(2).Sub(centre.Scale(v.scale))
	v.arenaScale, v.arenaOrigin = v.scale, v.origin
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
