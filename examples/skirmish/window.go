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
	"github.com/ecsgen/ecsgen/sync/session"
)

// A window is the [ebiten.Game].
type window struct {
	view  *view.View
	scene view.Scene
	// update advances the scene. After an error the window stays, to show it.
	update func(*view.Scene) error
	err    error
}

func show(v *view.View, s match.Stage, help string, update func(*view.Scene) error) error {
	w := &window{view: v, scene: view.Scene{World: s.World, Actors: s.Actors, Help: help}, update: update}
	err := ebiten.RunGame(w)
	return errors.Join(err, w.err)
}

func (w *window) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) && runtime.GOOS != "js" {
		return ebiten.Termination
	}
	if w.err == nil {
		if w.err = w.update(&w.scene); w.err != nil {
			slog.Error("stopped", "err", w.err)
			w.scene.Notice = w.err.Error()
		}
	}
	return nil
}

func (w *window) Draw(screen *ebiten.Image) { w.view.Draw(screen, w.scene) }

func (w *window) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(int(float64(width)*scale), 1), max(int(float64(height)*scale), 1)
}

func play(m *match.Match, v *view.View) (err error) {
	defer func() { err = errors.Join(err, m.Close()) }()
	inspector, err := link.Inspect(*inspect, m.Schedule)
	if err != nil {
		return err
	}
	help := "wasd: fly    left button: gun    right button: missile    space: mine"
	if *spectate {
		help = "spectating"
	}
	return show(v, m.Stage, help, func(scene *view.Scene) error {
		err := m.Update(time.Now())
		inspector.Poll()
		scene.Actors, scene.Blend, scene.Notice = m.Actors, m.Session.Blend(), "" // a reconnect may replace the actors
		scene.Caption = fmt.Sprintf("%s  %d ms", m.Mode(), m.Session.Stats().RoundTrip.Milliseconds())
		switch state := m.Session.State(); {
		case m.Reconnecting():
			scene.Notice = "reconnecting"
		case state == session.Waiting:
			scene.Notice = "waiting for players"
		case state < session.Running:
			scene.Notice = state.String()
		}
		return err
	})
}

func watchReplay(path string, v *view.View) error {
	r, err := match.Watch(path, v.Observe)
	if err != nil {
		return err
	}
	defer r.Close()
	inspector, err := link.Inspect(*inspect, r.Schedule)
	if err != nil {
		return err
	}
	if err := r.Damage(); err != nil {
		slog.Warn("not all of the replay can be played", "err", err)
	}
	if err := r.Player.OtherBuild(); err != nil {
		slog.Warn("the replay is of another build", "compared", r.Player.Comparison(), "err", err)
	}
	paused := false
	r.Player.MayStep = func() bool { return !paused && inspector.MayStep() }
	return show(v, r.Stage, "space: pause    left, right: skip 10 seconds", func(scene *view.Scene) (err error) {
		switch {
		case inpututil.IsKeyJustPressed(ebiten.KeySpace):
			paused = !paused
		case inpututil.IsKeyJustPressed(ebiten.KeyLeft):
			err = r.Skip(-10 * time.Second)
		case inpututil.IsKeyJustPressed(ebiten.KeyRight):
			err = r.Skip(10 * time.Second)
		}
		err = errors.Join(err, r.Update(time.Now()))
		inspector.Poll()
		scene.Blend, scene.Caption = r.Player.Blend(), fmt.Sprint("replay  tick ", r.World.Tick())
		scene.Notice = r.Notice()
		return err
	})
}
