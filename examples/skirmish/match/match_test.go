package match_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A table is some peers on a bad network.
type table struct {
	t     *testing.T
	net   *simnet.Network
	peers []*match.Match
	log   bytes.Buffer
	// link is the last that was dialled.
	link *simnet.Client
}

func newTable(t *testing.T, mode match.Mode) (*table, match.Options) {
	b := &table{t: t, net: simnet.New(1, simnet.Link{Latency: 30 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})}
	o := match.Defaults()
	o.Mode, o.Seed, o.Log = mode, 1, slog.New(slog.NewTextHandler(&b.log, nil))
	o.Rules, o.Grace = game.Rules{Drones: 300, Ships: 4, Seconds: 12}, 15*time.Second
	o.Controls = func() game.Controls {
		up := float32(b.net.Now().UnixMilli()/300%3 - 1) // so that guesses are wrong
		return game.Controls{Move: detmath.Vec2{Y: up}, Fire: game.WeaponsGun | game.WeaponsMissile}
	}
	t.Cleanup(func() {
		if log := b.log.String(); t.Failed() || strings.Contains(log, "WARN") || strings.Contains(log, "desync") {
			t.Error(log)
		}
	})
	return b, o
}

func (b *table) dial() (transport.Transport, error) {
	b.link = b.net.Dial()
	return b.link, nil
}

func (b *table) add(m *match.Match, err error) *match.Match {
	b.peers = append(b.peers, must(m, err))
	return m
}

func (b *table) until(what string, done func() bool) {
	b.t.Helper()
	for frame := 0; !done(); frame++ {
		if frame > 60*60 {
			b.t.Fatal("a minute passed without ", what)
		}
		b.net.Advance(time.Second / 60)
		for _, m := range b.peers {
			if err := m.Update(b.net.Now()); err != nil {
				b.t.Fatal(err)
			}
		}
	}
}

// crew counts the ships of each side, and those that humans fly.
func crew(w *game.World) (sides [2]int, humans int) {
	for r := range w.Ships().Rows() {
		if sides[r.UnitSide()]++; r.PossessionSeat() != 255 {
			humans++
		}
	}
	return sides, humans
}

func news(m *match.Match) string {
	if p := m.Actors.LocalPlayer(); p != nil {
		hud, _ := gameplay.Find[*actors.HUD](p.HUD())
		return hud.News
	}
	return ""
}

func TestEveryModePlaysToTheEndWithLatecomersAndAReplay(t *testing.T) {
	for _, mode := range []match.Mode{match.Lockstep, match.Rollback, match.State} {
		t.Run(string(mode), func(t *testing.T) {
			b, o := newTable(t, mode)
			o.Players = 2
			guest := b.add(match.Join(b.dial, o))
			recording := o
			recording.Record = filepath.Join(t.TempDir(), "match.replay")
			host := b.add(match.Host(b.net.Host(), recording))
			b.until("a countdown", func() bool { return guest.Actors.Match().Phase == core.PhaseCountdown })
			b.until("the guest's missile", func() bool { return strings.HasPrefix(news(guest), "missile hit") })

			late, bursts := b.add(match.Join(b.dial, o)), 0
			o.Controls, o.OnTick = nil, func(w *game.World) { bursts += len(w.BurstEvents()) }
			spectator := b.add(match.Join(b.dial, o))
			b.until("the latecomer's missile", func() bool { return strings.HasPrefix(news(late), "missile hit") })
			b.until("the end", func() bool { return guest.Over() && late.Over() && spectator.Over() })

			want := host.World
			if points := want.Score().Points; points[0]+points[1] == 0 || bursts < 50 || spectator.Actors.LocalPlayer() != nil {
				t.Errorf("the score is %v, and the spectator saw %d bursts", points, bursts)
			}
			if rolled := guest.Session.Stats().Rollbacks > 0; rolled != (mode == match.Rollback) {
				t.Errorf("rolled back: %v", rolled)
			}
			for i, m := range b.peers {
				w := m.World
				if sides, humans := crew(w); sides != [2]int{2, 2} || humans != 3 || w.Core.Match().Phase != core.PhaseFinished {
					t.Errorf("peer %d has %v ships and %d humans in phase %v", i, sides, humans, w.Core.Match().Phase)
				}
				if w.Tick() != want.Tick() || *w.Score() != *want.Score() || w.Drones().Count() != want.Drones().Count() ||
					mode != match.State && w.Checksum() != want.Checksum() {
					t.Errorf("peer %d ended at tick %d with %v and %d drones, unlike the host", i, w.Tick(), w.Score(), w.Drones().Count())
				}
			}
			if err := host.Close(); err != nil {
				t.Fatal(err)
			}
			watch(t, recording.Record, want.Checksum())

			if err := os.Truncate(recording.Record, must(os.Stat(recording.Record)).Size()-1); err != nil {
				t.Fatal(err)
			}
			cut := must(match.Watch(recording.Record, nil))
			defer cut.Close()
			if cut.Damage() == nil {
				t.Error("a replay that was cut short passes for whole")
			}
		})
	}
}

func watch(t *testing.T, path string, checksum uint64) {
	r := must(match.Watch(path, nil))
	defer r.Close()
	now := time.Unix(1, 0)
	for _, skip := range []time.Duration{-time.Hour, -5 * time.Second} {
		err := r.Skip(skip)
		if r.Player.Ended() {
			t.Error("the replay did not go back")
		}
		for ; err == nil && !r.Player.Ended(); now = now.Add(time.Second / 10) {
			err = r.Update(now)
		}
		if err != nil || r.World.Checksum() != checksum {
			t.Errorf("the replay ended at tick %d unlike the match: %v", r.World.Tick(), err)
		}
	}
}

func TestABotTakesOverFromAPlayerWhoVanishes(t *testing.T) {
	for _, mode := range []match.Mode{match.Lockstep, match.State} {
		b, o := newTable(t, mode)
		o.Rules.Seconds = 60
		host := b.add(match.Host(b.net.Host(), o))
		b.add(match.Join(b.dial, o))
		has := func(wanted int) func() bool {
			return func() bool { sides, humans := crew(host.World); return sides == [2]int{2, 2} && humans == wanted }
		}
		b.until("two humans", has(2))
		b.link.Vanish()
		b.peers = b.peers[:1]
		b.until("a bot in the place of one", has(1))
	}
}

func TestBotsWinAgainstAnIdlePlayerInTheTimeGiven(t *testing.T) {
	b, o := newTable(t, match.Lockstep)
	o.Rules, o.Controls = game.Rules{Ships: 2, Seconds: 20}, func() game.Controls { return game.Controls{} }
	m := b.add(match.Host(transport.NewSolo(), o))
	b.until("play", func() bool { return m.Actors.Match().Phase == core.PhasePlaying })
	began := m.Actors.Match().Since
	b.until("the end", m.Over)
	if ticks, points := m.Actors.Match().Since-began, m.World.Score().Points; ticks/game.TickRate != 20 || points[game.SideAmber] <= points[game.SideCyan] {
		t.Errorf("%d ticks of play ended %v", ticks, points)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	o := match.Defaults()
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.Flags(flags)
	precious := filepath.Join(t.TempDir(), "old.replay")
	if err := os.WriteFile(precious, []byte("precious"), 0o644); err != nil {
		t.Fatal(err)
	}
	o.Mode, o.Record = match.State, precious
	_, exists := match.Host(transport.NewSolo(), o)
	o.Record += "s"
	_, mirror := match.Join(func() (transport.Transport, error) { return transport.NewSolo(), nil }, o)
	_, notReplay := match.Watch(precious, nil)
	_, missing := match.Watch(precious+"s", nil)
	for want, err := range map[string]error{
		"give lockstep, rollback or state": flags.Parse([]string{"-mode", "fast"}),
		"from 1 to 16":                     flags.Parse([]string{"-ships", "300"}),
		"only the host can record":         mirror,
		"exists already":                   exists,
		"not an ecsgen replay":             notReplay,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if !errors.Is(missing, os.ErrNotExist) || string(must(os.ReadFile(precious))) != "precious" {
		t.Errorf("a missing replay gave %v, or the old one was replaced", missing)
	}
}
