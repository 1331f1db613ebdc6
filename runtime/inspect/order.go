package inspect

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

// An order is a change to the game, which its own goroutine makes between two ticks.
type order struct {
	do   func() error
	done chan error
}

func (in *Inspector) control(ctx context.Context, request url.Values) error {
	switch request.Get("do") {
	case "edit":
		return in.order(ctx, func() error { return in.edit(request.Get("entity"), request["path"], request.Get("value")) })
	case "seek":
		tick, err := tickOf(request)
		if err != nil {
			return err
		}
		return in.order(ctx, func() error { return in.seek(tick) })
	default:
		return in.gate.control(request.Get("do"))
	}
}

// order waits for the game to run do. The channel has no buffer, so an order that
// the game does not take in time is never run.
func (in *Inspector) order(ctx context.Context, do func() error) error {
	o := order{do, make(chan error, 1)}
	in.ordering.Add(1)
	defer in.ordering.Add(-1)
	select {
	case in.orders <- o:
	case <-time.After(5 * in.patience):
		return refuse(http.StatusServiceUnavailable, "nothing was changed, because the game's loop has ended or is stuck")
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-o.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// The rest of this file runs on the game's goroutine.

func (in *Inspector) takeOrder() {
	select {
	case o := <-in.orders:
		o.done <- o.do()
	default:
	}
}

// whyReadOnly returns the reason that values cannot be edited, or "".
func (in *Inspector) whyReadOnly() string {
	switch {
	case in.schedule.Driver() != nil:
		return "the game is in a session, where only inputs and commands may change the world"
	case in.playing() != nil:
		return "the game is playing a replay, which would no longer follow its recording"
	case !in.gate.offered.Load():
		return "the game's loop does not call MayStep"
	default:
		return ""
	}
}

func (in *Inspector) edit(entity string, path []string, value string) error {
	if why := in.whyReadOnly(); why != "" {
		return refuse(http.StatusForbidden, "values cannot be edited: %s", why)
	}
	return view.Of(in.world, in.world).Edit(entity, path, value)
}

// playing returns the ticks of the replay that the world follows, or nil.
func (in *Inspector) playing() *tickRange {
	if p := in.schedule.Playback(); p != nil {
		if start, end, ok := p.Ticks(); ok {
			return &tickRange{start, end}
		}
	}
	return nil
}

// seek pauses, so that the tick stays in view.
func (in *Inspector) seek(tick uint64) error {
	ticks := in.playing()
	switch {
	case ticks == nil || in.schedule.Driver() != nil:
		return refuse(http.StatusForbidden, "only a game that is playing a replay can go to another tick")
	case tick < ticks.Start || tick > ticks.End:
		return fmt.Errorf("tick %d is not recorded: give one from %d to %d", tick, ticks.Start, ticks.End)
	}
	if err := in.gate.hold(); err != nil {
		return err
	}
	return in.schedule.Playback().Seek(tick)
}
