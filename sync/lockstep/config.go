package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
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
	// History is the most confirmed states that are kept to explain a desync. Each is
	// kept until its checksum has been compared. The default is 128.
	History int
	// HistoryBytes bounds the memory of those states, each of which takes what its tick wrote. The default is 128 MiB.
	HistoryBytes int

	// A client's part.

	// Recover takes the host's state after a desync. Otherwise the client plays on in its
	// own, and compares no more.
	Recover bool
	// DesyncDir is the folder for the replays and reports of a session's first 8 desyncs.
	// The default is ecsgen/desyncs in os.UserCacheDir().
	DesyncDir string

	// The host's part.

	// InputDelay is how many ticks pass between a sample and its tick, at most 255.
	// The match keeps its full tick rate if they and Rollback cover the longest round trip,
	// and slows down evenly otherwise.
	InputDelay int
	// MaxInputDelay, if it is more, has the delay follow the latency from InputDelay up to it.
	// If InputDelay and Rollback are 0 too, the default is a second of ticks, or 0 on a transport in memory.
	MaxInputDelay int
	// Rollback is how many ticks a player may predict past the last sealed one, at most 255.
	Rollback int
	// StallLimit is how long the match stands still for a player before it goes on
	// with that player absent. The default is 3 seconds, or [Forever] on a transport in memory.
	// If it is set, a player who keeps stalling the match is dropped.
	StallLimit time.Duration
	// Backlog is how many ticks may pass while a client receives nothing of what it lacks,
	// before its connection counts as lost. The default is a minute's worth.
	Backlog int
	// ChecksumInterval is how many ticks lie between compared checksums. The default
	// is 1; a negative one compares none.
	ChecksumInterval int
	// EndTick ends the match on every peer when it has confirmed the ticks before. The
	// default, 0, never does.
	EndTick uint64
}

// Forever is the StallLimit with which a match never goes on without a player. It is then also the
// default of Limits.Reconnect, so only a kick or the player itself frees a seat.
const Forever time.Duration = math.MaxInt64

const defaultStallLimit = 3 * time.Second

// isInMemory reports whether a host's transport has no network under it. There is no latency to follow
// then, and a peer that stands still is one that a test or a debugger holds.
func isInMemory(t transport.Transport) bool {
	_, hub := t.(*transport.Hub)
	_, solo := t.(interface{ Solo() })
	return hub || solo
}

// fillHostDefaults chooses what depends on the transport.
func (c *Config) fillHostDefaults(inMemory bool, tickRate int) {
	if inMemory {
		c.StallLimit = cmp.Or(c.StallLimit, Forever)
		return
	}
	c.StallLimit = cmp.Or(c.StallLimit, defaultStallLimit)
	if c.InputDelay == 0 && c.MaxInputDelay == 0 && c.Rollback == 0 {
		c.MaxInputDelay = min(tickRate, math.MaxUint8)
	}
}

func (c *Config) check() error {
	return errors.Join(checkCount("History", c.History), checkCount("HistoryBytes", c.HistoryBytes), checkCount("Backlog", c.Backlog))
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
		return fmt.Errorf("lockstep: StallLimit is %v: give lockstep.Forever, or 0 for the default", c.StallLimit)
	case c.EndTick != 0 && c.EndTick <= w.Tick():
		return fmt.Errorf("lockstep: EndTick is %d, but the world is at tick %d already", c.EndTick, w.Tick())
	}
	return errors.Join(checkTicks("InputDelay", c.InputDelay), checkTicks("MaxInputDelay", c.MaxInputDelay), checkTicks("Rollback", c.Rollback))
}
