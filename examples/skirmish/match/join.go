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
	grace = 30 * time.Second
	// pause is the time between two tries.
	pause = time.Second
	// hush is how long the host may be silent before the player is told. It pings ten times a second.
	hush = 2 * time.Second
)

// A guest is what lasts from one of a client's connections to the next.
type guest struct {
	dial func() (transport.Transport, error)
	// admitted says that the host has let it in, and switched that it has tried the other model.
	admitted, switched bool
	// lost is when the connection broke, or zero while there is one.
	lost    time.Time
	nextTry time.Time
	// silence is for how long the count of bytes from the host has stood at heard.
	silence    time.Duration
	heard      uint64
	lastUpdate time.Time
}

// listen counts only a part of a long gap between updates, since a page gets no message while it is busy.
func (g *guest) listen(now time.Time, received uint64) {
	g.silence += min(now.Sub(cmp.Or(g.lastUpdate, now)), hush/4)
	if received != g.heard {
		g.silence = 0
	}
	g.heard, g.lastUpdate = received, now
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

// keep passes on a token that differs from the last.
func (m *Match) keep(token session.Token) {
	if o := &m.options; token != o.Token {
		if o.Token = token; o.Keep != nil {
			o.Keep(token)
		}
	}
}

// stayConnected takes the result of a client's update, and returns it unless a new connection may help.
func (m *Match) stayConnected(now time.Time, err error) error {
	g := m.guest
	g.listen(now, m.Session.Stats().BytesReceived)
	switch {
	case err == nil:
		if m.Session.State() != session.Connecting && !m.over {
			g.admitted, g.lost = true, time.Time{}
			m.keep(m.Session.Token())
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
		return m.redial(m.Session.Token())
	case errors.Is(err, session.ErrRefused) && !errors.Is(err, session.ErrLost) && m.Session.Token() != session.Token{}:
		m.options.Log.Info("joining as a new player", "err", err)
		m.keep(session.Token{})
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
