package inspect

import (
	"context"
	"net/http"
	"time"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

// This file is the Inspector as requests see it.

type gameStatus struct {
	// Stalled says that the loop has not polled in time, so the state is its last copy.
	Stalled  bool `json:"stalled"`
	Pausable bool `json:"pausable"`
	Paused   bool `json:"paused"`
	// ReadOnly says why values cannot be edited, and is empty if they can.
	ReadOnly string `json:"readOnly"`
	// Replay is nil unless the game is playing one.
	Replay *tickRange `json:"replay"`
	// Network is nil without a session.
	Network []card `json:"network"`
}

type tickRange struct {
	Start uint64 `json:"start,string"`
	End   uint64 `json:"end,string"`
}

var errNoCopy = refuse(http.StatusServiceUnavailable,
	"the game has not answered: its loop has ended, is stuck, or calls neither Poll nor MayStep")

// refresh asks the game for a new copy, and reports whether it came. If not, the
// request stands, and later ones do not wait for it again.
func (in *Inspector) refresh(ctx context.Context) bool {
	in.mu.Lock()
	for !in.wanted.Load() && time.Now().Before(in.rested) {
		rest := time.Until(in.rested)
		in.mu.Unlock()
		if await(ctx, nil, rest); ctx.Err() != nil {
			return false
		}
		in.mu.Lock()
	}
	if !in.wanted.Load() {
		in.fresh, in.asked = make(chan struct{}), time.Now()
		in.wanted.Store(true)
	}
	fresh, left := in.fresh, in.patience-time.Since(in.asked)
	in.mu.Unlock()
	return await(ctx, fresh, left)
}

func await(ctx context.Context, done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

func (in *Inspector) status(ctx context.Context, _ place) (*status, error) {
	fresh := in.refresh(ctx)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.view == nil {
		return nil, errNoCopy
	}
	game := in.report
	game.Stalled = !fresh && in.wanted.Load()
	game.Pausable, game.Paused = in.gate.state()
	return &status{Source: in.id, World: in.view.Summary(), Game: &game}, nil
}

// read keeps to the copy of the last status, so that all parts of the page show one tick.
func (in *Inspector) read(ctx context.Context, _ place, f func(*view.World) error) error {
	in.mu.Lock()
	due := in.view == nil || in.wanted.Load() // stand back then, or readers could keep the game from the lock
	in.mu.Unlock()
	if due {
		in.refresh(ctx)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.view == nil {
		return errNoCopy
	}
	return f(in.view)
}

func (in *Inspector) timing(ctx context.Context) (t *timing, err error) {
	err = in.read(ctx, place{}, func(*view.World) error {
		t = timingOf(in.times)
		return nil
	})
	return t, err
}
