package match

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A Mode is a network model. It is a [flag.Value].
type Mode string

// The modes.
const (
	Lockstep Mode = "lockstep"
	Rollback Mode = "rollback"
	State    Mode = "state"
)

func (m Mode) String() string { return string(m) }

// Set implements [flag.Value].
func (m *Mode) Set(name string) error {
	if !slices.Contains([]Mode{Lockstep, Rollback, State}, Mode(name)) {
		return errors.New("give lockstep, rollback or state")
	}
	*m = Mode(name)
	return nil
}

// Options describe one peer. Start from [Defaults].
type Options struct {
	// Mode is the host's choice. A client tries it first.
	Mode Mode
	// Record names a file for the replay, which must not exist.
	Record string
	// Controls samples the local player. A host without it is dedicated, and a client a spectator.
	Controls func() game.Controls
	// OnTick, if set, is the place to read the world's events.
	OnTick func(*game.World)
	Log    *slog.Logger

	// A client's part.

	// Name chooses among a server's matches, unless there is a Ticket from a matchmaker.
	Name, Ticket string
	// Token reclaims a seat, as after a reload. Keep, if set, is given each new one, and
	// the zero token once there is no seat to come back to.
	Token session.Token
	Keep  func(session.Token)

	// The host's part.

	Rules game.Rules
	// Seed is drawn at random if it is 0.
	Seed uint64
	// Players is how many humans the match waits for.
	Players uint8
	// Patience is lockstep's StallLimit, and Grace how long a lost player's ship is kept.
	Patience, Grace time.Duration
	// Configure, if set, has the last word on the session's settings.
	Configure func(session.Config) session.Config

	// follows says that the match is not the first of its series, whose replay has Record's name.
	follows bool
}

// Defaults returns the options of a full-sized match.
func Defaults() Options {
	return Options{Mode: Lockstep, Log: slog.Default(), Rules: game.DefaultRules(), Players: 1, Grace: grace}
}

// Flags declares the flags that the game and its server share.
func (o *Options) Flags(f *flag.FlagSet) {
	f.Var(&o.Mode, "mode", "the host's network `model`: lockstep, rollback or state")
	f.Uint64Var(&o.Seed, "seed", 0, "the host's random seed (default random)")
	f.Func("patience", "how `long` the host waits for a player's input; 0 is for ever (default 3s)", func(text string) (err error) {
		if o.Patience, err = time.ParseDuration(text); o.Patience == 0 {
			o.Patience = lockstep.Forever
		}
		return err
	})
	f.DurationVar(&o.Grace, "grace", o.Grace, "how long the host keeps the ship of a player who is lost or reloading")
	count(f, &o.Players, "players", 1, 16, "how many humans the host waits for")
	count(f, &o.Rules.Ships, "ships", 1, 16, "how many ships there are; bots fly those that humans don't")
	count(f, &o.Rules.Drones, "drones", 0, 100_000, "how many drones there are")
	count(f, &o.Rules.Seconds, "seconds", 1, 86_400, "how long the battle lasts")
}

func count[T uint8 | uint32](f *flag.FlagSet, p *T, name string, least, most int, usage string) {
	f.Func(name, fmt.Sprintf("a `number`: %s (default %d)", usage, *p), func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return fmt.Errorf("give a whole number from %d to %d", least, most)
		}
		*p = T(n)
		return nil
	})
}
