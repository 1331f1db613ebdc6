// Package live lets `ecsgen watch` carry a game's world from one build to the next,
// and give it changed data files while it runs:
//
//	watch := live.Attach(schedule)
//	for running {
//		watch.Poll()
//		schedule.Step()
//	}
//
// In a game that was started in any other way, the calls do nothing.
package live

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Game is a running game's side of `ecsgen watch`. Its methods work on nil.
type Game struct {
	link     *link
	schedule *ecs.Schedule
	options  []ecs.LoadOption
	newWorld func() (*ecs.World, error)
}

// Watched reports whether `ecsgen watch` started this program.
func Watched() bool { return watcher != nil }

// Attach loads the previous build's world, if there was one, into the schedule's, as
// [ecs.World.Load] does with the options. It returns once that build has ended, or
// returns nil at once if the game is not [Watched]. If the world does not load, this
// build is ended and the previous one goes on.
//
// Call it when the world is set up, and before opening a window, a port or a session.
// A later call, as for the next match, loads nothing and names the world to carry from then on.
func Attach(s *ecs.Schedule, options ...ecs.LoadOption) *Game {
	if watcher == nil {
		return nil
	}
	g := &Game{link: watcher, schedule: s, options: options}
	watcher.greeting.Do(func() {
		watcher.send(reply{})
		g.serve(<-watcher.requests)
	})
	return g
}

// ReloadWith has an offline game take up changed data files without a restart. newWorld must
// read them, and return a new world as the game does at its start. [Game.Poll] calls it, and
// gives the running world those assets.
func (g *Game) ReloadWith(newWorld func() (*ecs.World, error)) {
	if g != nil {
		g.newWorld = newWorld
	}
}

// Poll hands the world to the next build, or reloads data files, if either is due. Call it once in
// each turn of the game's loop, between ticks, on the goroutine that steps. It does not return when
// the next build takes over. While nothing is due it neither waits nor allocates.
func (g *Game) Poll() {
	if g == nil {
		return
	}
	(*store.World)(g.schedule.World()).MustBeIdle("Poll")
	select {
	case r := <-g.link.requests:
		g.serve(r)
	default:
	}
}

// serve keeps the game still from r until it is told to resume, so no tick runs after its save.
func (g *Game) serve(r request) {
	for ; r.Verb != "resume"; r = <-g.link.requests {
		answer, err := g.answer(r)
		if err != nil {
			answer.Error = err.Error()
		}
		g.link.send(answer)
	}
}

func (g *Game) answer(r request) (reply, error) {
	switch w := g.schedule.World(); r.Verb {
	case "save":
		return reply{World: w.AppendSnapshot(nil)}, nil
	case "load":
		return reply{}, w.Load(r.World, g.options...)
	case "reload":
		return g.reload(w)
	default:
		return reply{}, fmt.Errorf("the game does not know the request %q: run go tool ecsgen watch, which has the game's version", r.Verb)
	}
}

// reload migrates the state into a new world and copies that back, so an error changes nothing.
func (g *Game) reload(w *ecs.World) (reply, error) {
	if g.newWorld == nil {
		return reply{Data: "restart"}, nil
	}
	next, err := g.newWorld()
	switch {
	case err != nil:
		return reply{}, err
	case next == nil || next == w || next.Schema().Fingerprint != w.Schema().Fingerprint:
		panic("live: the function given to ReloadWith must return a new world of the game's schema")
	case next.Assets().Hash() == w.Assets().Hash():
		return reply{Data: "same"}, nil
	case (*schedule.Schedule)(g.schedule).Driver() != nil: // a session's peers and history rely on its assets
		return reply{Data: "restart"}, nil
	}
	if err := next.Load(w.AppendSnapshot(nil), g.options...); err != nil {
		return reply{}, err
	}
	w.CopyFrom(next)
	return reply{Data: "reloaded"}, nil
}
