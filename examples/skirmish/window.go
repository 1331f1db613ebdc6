package main

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/examples/skirmish/view"
	"github.com/ecsgen/ecsgen/sync/browser"
)

// A window is the [ebiten.Game].
type window struct {
	view *view.View
	// update advances the game, and scene returns what there is to draw.
	update func() error
	scene  func() view.Scene
}

func (w *window) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) && runtime.GOOS != "js" {
		return ebiten.Termination
	}
	return w.update()
}

func (w *window) Draw(screen *ebiten.Image) { w.view.Draw(screen, w.scene()) }

func (w *window) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(int(float64(width)*scale), 1), max(int(float64(height)*scale), 1)
}

func play(s *match.Series, v *view.View, inspector *link.Inspector) error {
	poll, _ := inspector.Show(s.Schedule)
	var log journal
	loop := browser.NewLoop(func() {
		if *join == "" && browser.Hidden() {
			return // nobody waits for a player who is alone
		}
		s.Update(time.Now())
		poll()
		log.note(s)
	})
	defer loop.Close()

	update := func() error {
		if last := s.Match; v.ReadInput() {
			if s.Next(); s.Match != last {
				poll, _ = inspector.Show(s.Schedule)
			}
		}
		loop.Frame()
		return nil
	}
	scene := func() view.Scene {
		scene := view.Scene{Stage: s.Stage, Blend: s.Session.Blend(), Status: s.Status()}
		if *join+*host != "" {
			scene.Caption = fmt.Sprintf("%s  %s  %d ms", s.Mode(), link.Name(s.Link()), s.Session.Stats().RoundTrip.Milliseconds())
		}
		if *spectate {
			scene.Help = "You are watching."
		}
		return scene
	}
	return ebiten.RunGame(&window{v, update, scene})
}

// A journal logs what the player is shown, as it changes.
type journal struct {
	status match.Status
	flying bool
}

func (j *journal) note(s *match.Series) {
	if status := s.Status(); status.Title != j.status.Title || status.Warning != j.status.Warning || status.Next != j.status.Next {
		j.status = status
		slog.Info("showing", "title", status.Title, "detail", status.Detail, "warning", status.Warning, "button", status.Next)
	}
	ship, flying := s.World.Ship(s.Ship())
	if flying && !j.flying {
		side, _ := s.World.UnitSide(s.Ship())
		slog.Info("flying", "ship", s.Actors.LocalPlayer().Pawn().ID(), "side", side, "kills", ship.Kills, "by", link.Name(s.Link()))
	}
	j.flying = flying
}

func watchReplay(path string, v *view.View, inspector *link.Inspector) error {
	r, err := match.Watch(path, v.Observe)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.Damage(); err != nil {
		slog.Warn("not all of the replay can be played", "err", err)
	}
	if err := r.Player.OtherBuild(); err != nil {
		slog.Warn("the replay is of another build", "compared", r.Player.Comparison(), "err", err)
	}
	poll, mayStep := inspector.Show(r.Schedule)
	paused := false
	r.Player.MayStep = func() bool { return !paused && mayStep() }

	// After an error the window stays, to show where it came.
	var failure error
	update := func() error {
		switch {
		case failure != nil:
			return nil
		case inpututil.IsKeyJustPressed(ebiten.KeySpace):
			paused = !paused
		case inpututil.IsKeyJustPressed(ebiten.KeyLeft):
			failure = r.Skip(-10 * time.Second)
		case inpututil.IsKeyJustPressed(ebiten.KeyRight):
			failure = r.Skip(10 * time.Second)
		}
		if failure = errors.Join(failure, r.Update(time.Now())); failure != nil {
			slog.Error("the replay has stopped", "err", failure)
		}
		poll()
		return nil
	}
	scene := func() view.Scene {
		scene := view.Scene{Stage: r.Stage, Blend: r.Player.Blend(), Status: r.Status()}
		scene.Caption, scene.Help = fmt.Sprint("Replay  tick ", r.World.Tick()), "Space: pause   Left, right: skip 10 seconds"
		if failure != nil {
			scene.Status = match.Status{Title: "Stopped", Detail: "The replay cannot be played any further. The game's log says why."}
		}
		return scene
	}
	err = ebiten.RunGame(&window{v, update, scene})
	return errors.Join(err, failure)
}
