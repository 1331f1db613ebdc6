package lockstep

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Config describes a session. Host and clients can share one: a client ignores the
// rules of the match, and is told the host's.
type Config struct {
	// Input samples the local player; make it with [Sample]. A dedicated host needs
	// none, and nor does a schema without input.
	Input Sampler
	// OnTick, if set, is called after the world has run a tick, with the frame that
	// it ran. An update may run several, so this is the place to read the world's
	// events. It must not change the world or the frame, or keep the frame.
	OnTick func(tick uint64, frame *ecs.Frame)
	// GameVersion must be equal on all peers. Change it when the game's Go systems
	// change, since the schema's fingerprint doesn't cover them.
	GameVersion string
	// CatchUp is the most ticks that one update runs. The default is 8, or an eighth
	// of a second's worth if that is more.
	CatchUp int
	// Limits bound the handshake, and what a client may send.
	Limits session.Limits

	// The rest are the rules of the match.

	// Players is how many must be seated for the match to start. The default is 1.
	Players int
	// Dedicated says that the host doesn't play. Otherwise it has seat 0.
	Dedicated bool
	// InputDelay is how many ticks pass between a sample and its tick, at most 255.
	// The match keeps its full tick rate if they cover the longest round trip.
	InputDelay int
	// StallLimit is how long the match stands still for a player before it goes on
	// with that player absent. The default, 0, waits forever.
	StallLimit time.Duration
	// ChecksumInterval is how many ticks lie between compared checksums. The default
	// is 1; a negative one compares none.
	ChecksumInterval int
	// EndTick ends the match on every peer when its world's Tick gets there. The
	// default, 0, never does. Keep updating for a round trip after the end, so that
	// the last checksums are compared.
	EndTick uint64
}

func (c *Config) check(w *ecs.World, plays bool) error {
	input := w.Schema().Input
	switch {
	case w.Schema().Module("sync") == nil:
		return errors.New("lockstep: the schema has no input or commands: declare some, or import sync")
	case input != nil && input.Type.MaxWire > maxInput:
		return fmt.Errorf("lockstep: the input takes up to %d bytes, and %d fit: move the bulk to a command", input.Type.MaxWire, maxInput)
	case input != nil && plays && c.Input == nil:
		return errors.New("lockstep: the schema has input, but Config.Input is nil: set it with Sample")
	case input == nil && c.Input != nil:
		return errors.New("lockstep: Config.Input is set, but the schema has no input")
	case c.CatchUp < 0:
		return fmt.Errorf("lockstep: CatchUp is %d: give 1 or more, or 0 for the default", c.CatchUp)
	}
	return nil
}

func (c *Config) checkRules(w *ecs.World) error {
	switch {
	case c.InputDelay < 0 || c.InputDelay > math.MaxUint8:
		return fmt.Errorf("lockstep: InputDelay is %d: give 0 to %d ticks", c.InputDelay, math.MaxUint8)
	case c.StallLimit < 0:
		return fmt.Errorf("lockstep: StallLimit is %v: give 0 to wait forever", c.StallLimit)
	case c.EndTick != 0 && c.EndTick <= w.Tick():
		return fmt.Errorf("lockstep: EndTick is %d, but the world is at tick %d already", c.EndTick, w.Tick())
	}
	return nil
}

func (c *Config) session() session.Config {
	return session.Config{Protocol: protocol, GameVersion: c.GameVersion, Seats: c.Players, Dedicated: c.Dedicated, Limits: c.Limits}
}
