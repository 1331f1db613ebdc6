package main

import (
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/server"
)

// open makes one match of Skirmish. This is all that the server knows of the game.
func open(slot *server.Match, o match.Options, inspector *link.Inspector) (server.Game, error) {
	o.Log, o.Configure = slot.Log, slot.Configure
	m, err := match.Host(slot.Link, o)
	if err != nil {
		return server.Game{}, err
	}
	poll, _ := inspector.Show(m.Schedule)
	stopping := func() bool { _, ok := slot.Deadline(); return ok }
	announced := false
	return server.Game{
		Session: m.Session,
		Update: func(now time.Time) error {
			if stopping() && !announced {
				announced = actors.Announce(m.Actors)
			}
			poll()
			return m.Act(now)
		},
		Finish: func() error {
			announced = true // or that would follow, and replace the news that the match was cut short
			actors.Finish(m.Actors, stopping())
			return nil
		},
	}, nil
}
