package server

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// An outcome is how a match ended: its name in the log and the metrics, and what clients are told.
type outcome struct{ label, farewell string }

var (
	finished  = outcome{"finished", transport.ReasonClosed}
	unstarted = outcome{"unstarted", reason.NoPlayers}
	abandoned = outcome{"abandoned", reason.NoPlayers}
	drained   = outcome{"drained", reason.Stopping}
	failed    = outcome{"failed", reason.Failed}
	panicked  = outcome{"panicked", reason.Failed}
	frozen    = outcome{"frozen", reason.Failed}

	outcomes = []outcome{finished, unstarted, abandoned, drained, failed, panicked, frozen}
)

// A runner is the state of a match's goroutine.
type runner struct {
	*Match
	game    Game
	opened  time.Time
	outcome outcome
	// cutoff is set once the game has been told to finish.
	cutoff     time.Time
	nextSample time.Time
}

// run is a match's goroutine. Its steps are deferred so that they follow a runtime.Goexit too.
func (m *Match) run() {
	r, s := &runner{Match: m, opened: time.Now(), outcome: finished}, m.server
	defer s.locked(func() { s.forget(m, r.outcome) })
	defer r.guard(m.recording.close)
	defer r.guard(func() error { return callIfSet(r.game.Close) })
	defer r.guard(r.closeSession)
	r.guard(r.play)
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func callIfSet(f func() error) error {
	if f == nil {
		return nil
	}
	return f()
}

// guard runs the game's code, and keeps its error or panic to this match.
func (r *runner) guard(step func() error) {
	returned := false
	defer func() {
		if cause := recover(); !returned {
			r.outcome = panicked
			r.Log.Error("match panicked", "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	err := step()
	if returned = true; err != nil {
		r.Log.Error("match failed", "err", err)
		if r.outcome != panicked {
			r.outcome = failed
		}
	}
}

func (r *runner) closeSession() error {
	defer r.server.locked(func() { r.server.dismiss(r.Match, r.outcome) })
	r.server.locked(func() {
		r.server.unlist(r.Match)
		r.link.farewell = r.outcome.farewell
	})
	if r.game.Session == nil || r.outcome == panicked { // its state cannot be trusted then
		return nil
	}
	return r.game.Session.Close()
}

func (r *runner) play() error {
	game, err := r.server.config.Open(r.Match)
	if err != nil {
		return err
	}
	switch r.game = game; {
	case game.Session == nil || !game.Session.Authority():
		return errors.New("the Game that Open returned has no host's Session")
	case !r.configured:
		return errors.New("the Config of the session that Open made must go through Match.Configure")
	}
	r.Log.Info("match opened")
	ticker := time.NewTicker(r.server.config.Interval)
	defer ticker.Stop()
	for {
		now := time.Now()
		if err := r.update(now); err != nil {
			return err
		}
		if over, err := r.supervise(now); over || err != nil {
			return err
		}
		<-ticker.C
	}
}

func (r *runner) update(now time.Time) error {
	s, metrics := r.game.Session, r.server.metrics
	err := s.Update(now)
	for e := range s.Events() {
		if e.Kind == session.Started {
			r.started.Store(true)
		}
		metrics.events.WithLabelValues(e.Kind.String()).Inc()
		r.Log.Info(e.Kind.String(), "tick", e.Tick, "detail", e.String())
		if r.game.Event != nil {
			r.game.Event(e)
		}
	}
	if err == nil && r.game.Update != nil {
		err = r.game.Update(now)
	}
	r.updated.Store(true)
	metrics.updates.Observe(time.Since(now).Seconds())
	if now.After(r.nextSample) {
		r.nextSample = now.Add(time.Second)
		if worst := s.Stats().RoundTrip; worst > 0 {
			metrics.roundTrips.Observe(worst.Seconds())
		}
	}
	return err
}

// supervise reports whether the match is over, and tells it to finish if it has to.
func (r *runner) supervise(now time.Time) (over bool, err error) {
	s := r.game.Session
	// The world's seats would miss a player who is still loading or catching up.
	seats, ending := model.Of(s).Occupancy()
	deadline, draining := r.Deadline()
	switch waiting := s.State() == session.Waiting; {
	case s.State() == session.Ended || r.givenUp.Load():
		return true, nil
	case waiting && draining:
		r.outcome = drained
		return true, nil
	case waiting && (now.Sub(r.opened) >= r.server.config.WaitLimit || r.unlistIf(func() bool { return len(r.link.conns) == 0 })):
		r.outcome = unstarted
		return true, nil
	case waiting:
	case !r.cutoff.IsZero():
		return now.After(r.cutoff), nil
	case draining && !now.Before(deadline):
		return false, r.finish(now, drained)
	case ending:
		r.unlistIf(func() bool { return true })
	case seats == 0 && r.unlistIf(func() bool { return r.link.inbox.Len() == 0 }):
		return false, r.finish(now, abandoned)
	}
	return false, nil
}

// unlistIf decides under the server's lock, so that no client is handed to the match in between.
func (r *runner) unlistIf(condition func() bool) bool {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	if !condition() {
		return false
	}
	r.server.unlist(r.Match)
	return true
}

func (r *runner) finish(now time.Time, o outcome) error {
	r.outcome, r.cutoff = o, now.Add(finishLimit)
	if r.game.Finish != nil {
		return r.game.Finish()
	}
	return r.game.Session.End()
}
