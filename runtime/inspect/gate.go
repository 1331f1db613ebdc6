package inspect

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

// A gate pauses and steps a game for the page. It works only through a loop or a session that asks it.
type gate struct {
	offered atomic.Bool
	// credit is 0 while the game runs, and otherwise 1 more than the steps that it may still take.
	credit atomic.Int64
}

func (g *gate) offer(offered bool) {
	if g.offered.Load() != offered {
		g.offered.Store(offered)
	}
}

// pass reports whether the next tick may run.
func (g *gate) pass() bool {
	for g.offered.Load() {
		if credit := g.credit.Load(); credit <= 1 {
			return credit == 0
		} else if g.credit.CompareAndSwap(credit, credit-1) {
			break
		}
	}
	return true
}

func (g *gate) state() (offered, paused bool) {
	offered = g.offered.Load()
	return offered, offered && g.credit.Load() > 0
}

var errNotOffered = refuse(http.StatusForbidden, "the inspector is read-only: the game is in a networked session, or its loop does not call MayStep")

// hold pauses, and drops the steps that were asked for.
func (g *gate) hold() error {
	if !g.offered.Load() {
		return errNotOffered
	}
	g.credit.Store(1)
	return nil
}

func (g *gate) control(action string) error {
	if !g.offered.Load() {
		return errNotOffered
	}
	switch action {
	case "pause":
		g.credit.CompareAndSwap(0, 1)
	case "resume":
		g.credit.Store(0)
	case "step":
		for {
			if credit := g.credit.Load(); g.credit.CompareAndSwap(credit, max(credit, 1)+1) {
				break
			}
		}
	default:
		return fmt.Errorf("cannot %q: pause, resume or step", action)
	}
	return nil
}
