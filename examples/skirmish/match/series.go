package match

import (
	"errors"
	"sync"
	"time"

	"github.com/ecsgen/ecsgen/sync/session"
)

// A Series is a player's matches, one after another. After an error its match stays, to be drawn.
type Series struct {
	*Match
	open func(Options) (*Match, error)
	err  error
	// closing has the matches that are still saying goodbye.
	closing sync.WaitGroup
}

// NewSeries opens the first match. open hosts or joins one.
func NewSeries(open func(Options) (*Match, error), o Options) (*Series, error) {
	m, err := open(o)
	if err != nil {
		return nil, err
	}
	return &Series{Match: m, open: open}, nil
}

// Update brings the match up to now, unless it has failed.
func (s *Series) Update(now time.Time) {
	if s.err == nil {
		if s.err = s.Match.Update(now); s.err != nil {
			s.options.Log.Warn("the match has stopped", "err", s.err)
		}
	}
}

// Next does what [Status.Next] offers, if anything. After an error it asks for the same seat.
func (s *Series) Next() {
	if s.Status().Next == "" {
		return
	}
	old, o := s.Match, s.options
	leave := func() {
		if err := old.Close(); err != nil {
			o.Log.Warn("leaving the last match failed", "err", err)
		}
	}
	if old.guest == nil {
		leave() // the next needs its port
	}
	o.follows = true
	m, err := s.open(o)
	if s.err = err; err != nil {
		o.Log.Warn("the next match could not be opened", "err", err)
		return
	}
	if s.Match = m; old.guest != nil {
		s.closing.Go(leave) // which takes seconds if the host is silent
	}
}

// Close leaves the match for good. It also returns the error that stopped it.
func (s *Series) Close() error {
	s.closing.Wait()
	s.keep(session.Token{})
	return errors.Join(s.err, s.Match.Close())
}
