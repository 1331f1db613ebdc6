package match

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// grace is how long the host keeps the seat of a lost player, who tries for as long to get it back.
	grace = 15 * time.Second
	// pause is the time between two tries.
	pause = time.Second
)

// A guest is what lasts from one of a client's connections to the next.
type guest struct {
	dial func() (transport.Transport, error)
	// admitted says that the host has let it in, and switched that it has tried the other model.
	admitted, switched bool
	// lost is when the connection broke, or zero while there is one.
	lost    time.Time
	nextTry time.Time
}

// Join joins a host, under whichever model that runs. It calls dial for each transport that
// it needs, and closes them.
func Join(dial func() (transport.Transport, error), o Options) (*Match, error) {
	link, err := dial()
	if err != nil {
		return nil, err
	}
	return open(&Match{options: o, link: link, guest: &guest{dial: dial}})
}

// Reconnecting reports whether a client has lost its host, and is trying to get back.
func (m *Match) Reconnecting() bool { return m.guest != nil && !m.guest.lost.IsZero() }

// stayConnected takes the result of a client's update, and returns it unless a new connection may help.
func (m *Match) stayConnected(now time.Time, err error) error {
	g := m.guest
	switch {
	case err == nil:
		if m.Session.State() != session.Connecting {
			g.admitted, g.lost = true, time.Time{}
		}
		if m.Session.Stats().Predicted > 0 && m.options.Mode == Lockstep {
			m.options.Mode = Rollback // the host turns it on for all
		}
		return nil
	case errors.Is(err, session.ErrModel) && !g.admitted && !g.switched:
		if g.switched = true; m.options.Mode == State {
			m.options.Mode = Lockstep
		} else {
			m.options.Mode = State
		}
		return m.redial(session.Token{})
	case errors.Is(err, session.ErrRefused) && !errors.Is(err, session.ErrLost) && m.Session.Token() != session.Token{}:
		m.options.Log.Info("joining as a new player", "err", err)
		return m.redial(session.Token{})
	case !errors.Is(err, session.ErrLost) || !g.admitted:
		return err
	case now.Sub(cmp.Or(g.lost, now)) > grace:
		return fmt.Errorf("the host is gone: %w", err)
	case now.Before(g.nextTry):
		return nil
	}
	m.options.Log.Info("reconnecting", "err", err)
	g.lost, g.nextTry = cmp.Or(g.lost, now), now.Add(pause)
	return m.redial(m.Session.Token())
}

// redial replaces a session that has ended, and so has closed its transport.
func (m *Match) redial(token session.Token) error {
	if token == (session.Token{}) { // it may be another match by now, so the old actors cannot go on
		fresh, err := actors.New(m.World)
		if err := errors.Join(err, m.Actors.Close()); err != nil {
			return err
		}
		m.Actors = fresh
	}
	link, err := m.guest.dial()
	if err != nil {
		return err
	}
	m.link = link
	return m.install(token)
}
