package lockstep

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Config describes a session. Host and clients can share one: each ignores the other's
// part, and a client is told the host's rules.
type Config struct {
	// Config has what every model shares.
	session.Config

	// Predict guesses the inputs that rollback lacks; make it with [Predict]. The default
	// repeats each seat's last.
	Predict Predictor
	// OnConfirm, if set, is called once for each tick in order, with its sealed frame and
	// the state that it led to. It must not change or keep either.
	OnConfirm func(tick uint64, frame *ecs.Frame, after *ecs.World)
	// Unready has the local player hold up the start until [Session.SetReady].
	Unready bool
	// History is the most confirmed states that are kept to explain a desync. Each is a
	// copy of the world, kept until its checksum has been compared. The default is 128.
	History int

	// A client's part.

	// Recover takes the host's state after a desync. Otherwise the client plays on in its
	// own, and compares no more.
	Recover bool
	// DesyncDir is the folder for the replays and reports of a session's first 8 desyncs.
	// The default is ecsgen/desyncs in os.UserCacheDir().
	DesyncDir string

	// The host's part.

	// InputDelay is how many ticks pass between a sample and its tick, at most 255.
	// The match keeps its full tick rate if they and Rollback cover the longest round trip.
	InputDelay int
	// MaxInputDelay, if it is more, has the delay follow the latency from InputDelay up to it.
	MaxInputDelay int
	// Rollback is how many ticks a player may predict past the last sealed one, at most 255.
	Rollback int
	// StallLimit is how long the match stands still for a player before it goes on
	// with that player absent. One who keeps stalling it is dropped. The default, 0, waits forever.
	StallLimit time.Duration
	// Backlog is how many ticks of frames the host keeps for a client that is behind,
	// before it drops it. The default is a minute's worth.
	Backlog int
	// ChecksumInterval is how many ticks lie between compared checksums. The default
	// is 1; a negative one compares none.
	ChecksumInterval int
	// EndTick ends the match on every peer when it has confirmed the ticks before. The
	// default, 0, never does. Keep updating for some round trips after the end, so that
	// the last checksums are compared.
	EndTick uint64
}

func (c *Config) check() error {
	return errors.Join(checkCount("History", c.History), checkCount("Backlog", c.Backlog))
}

func checkCount(name string, n int) error {
	if n < 0 {
		return fmt.Errorf("lockstep: %s is %d: give 1 or more, or 0 for the default", name, n)
	}
	return nil
}

func checkTicks(name string, n int) error {
	if n < 0 || n > math.MaxUint8 {
		return fmt.Errorf("lockstep: %s is %d: give 0 to %d ticks", name, n, math.MaxUint8)
	}
	return nil
}

func (c *Config) checkRules(w *ecs.World) error {
	switch {
	case c.StallLimit < 0:
		return fmt.Errorf("lockstep: StallLimit is %v: give 0 to wait forever", c.StallLimit)
	case c.EndTick != 0 && c.EndTick <= w.Tick():
		return fmt.Errorf("lockstep: EndTick is %d, but the world is at tick %d already", c.EndTick, w.Tick())
	}
	return errors.Join(checkTicks("InputDelay", c.InputDelay), checkTicks("MaxInputDelay", c.MaxInputDelay), checkTicks("Rollback", c.Rollback))
}
