package server_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func all(clients []*client, ok func(*client) bool) bool {
	return !slices.ContainsFunc(clients, func(c *client) bool { return !ok(c) })
}

// It is not parallel, since it counts the goroutines and the memory of the process.
func TestOneProcessHoldsAHundredMatchesAndGivesBackWhatTheyTook(t *testing.T) {
	const matches = 100
	var end atomic.Bool
	config := seating(2)
	config.StallLimit = lockstep.Forever // so that a busy machine loses no input
	before := runtime.NumGoroutine()
	s := start(t, server.Config{MaxMatches: matches, Interval: 25 * time.Millisecond, Log: slog.New(slog.DiscardHandler),
		Open: hosting(config, func(_ *server.Match, g *server.Game) {
			g.Update = func(time.Time) error {
				if end.Load() && g.Session.State() == session.Running {
					return g.Session.End()
				}
				return nil
			}
		})})
	s.get("/healthz")
	idleGoroutines, idleHeap := runtime.NumGoroutine(), liveHeap()

	// Each match's players hold down keys that spell its number.
	for i := range 2 * matches {
		config, keys := named(fmt.Sprint(i%matches)), buttons.Keys(1+i%matches)
		config.Input = session.Sample(func(ecs.Seat, uint64) buttons.Input { return buttons.Input{Down: keys} })
		s.join(config)
	}
	s.until("every match to have its players' keys", func() bool {
		for _, c := range s.clients {
			check(t, c.err)
		}
		for i, c := range s.clients {
			for r := range c.world.Pads().Rows() {
				if r.PadDown() != buttons.Keys(1+i%matches) {
					return false
				}
			}
		}
		return true
	})
	if open, connected := s.metric("matches", ""), s.metric("connections", ""); open != matches || connected != 2*matches {
		t.Errorf("%v matches have %v clients", open, connected)
	}
	busyGoroutines, busyHeap := runtime.NumGoroutine(), liveHeap()
	s.expectRefusal(named("one-more"), reason.Full)

	end.Store(true)
	players := s.clients[:2*matches]
	s.until("the end", func() bool { return all(players, func(c *client) bool { return c.State() == session.Ended }) })
	for i, c := range players {
		if other := players[(i+matches)%len(players)]; c.err != nil || c.world.Checksum() != other.world.Checksum() {
			t.Errorf("client %d ended unlike its opponent: %v", i, c.err)
		}
	}
	s.leave(s.clients...)
	s.clients = nil
	s.until("the goroutines to end", func() bool { return runtime.NumGoroutine() <= idleGoroutines })
	var heap int64
	s.until("the memory to be free", func() bool { heap = liveHeap(); return heap-idleHeap < (busyHeap-idleHeap)/20 })
	t.Logf("idle, busy and afterwards: %d, %d and %d goroutines; %d, %d and %d KiB, with the clients",
		idleGoroutines, busyGoroutines, runtime.NumGoroutine(), idleHeap>>10, busyHeap>>10, heap>>10)
	if done, left := s.metric("matches_closed_total", "finished"), s.metric("connections", ""); done != matches || left != 0 {
		t.Errorf("%v matches finished, and %v clients are left", done, left)
	}
	s.stop()
	s.until("the server's goroutines to end", func() bool { return s.hasStopped() && runtime.NumGoroutine() <= before })
}

func TestAFaultEndsOnlyItsOwnMatch(t *testing.T) {
	t.Parallel()
	var faulty atomic.Bool
	var closed sync.Map
	thaw := make(chan struct{})
	defer close(thaw)
	faults := map[string]func() error{
		"sound":  func() error { return nil },
		"panic":  func() error { panic("out of cheese") },
		"goexit": func() error { runtime.Goexit(); return nil },
		"error":  func() error { return errors.New("out of milk") },
		"freeze": func() error { <-thaw; return errors.New("thawed") },
	}
	open := hosting(seating(1), func(m *server.Match, g *server.Game) {
		g.Close = func() error { closed.Store(m.Name, true); return nil }
		g.Update = func(time.Time) error {
			if faulty.Load() {
				return faults[m.Name]()
			}
			return nil
		}
	})
	s := start(t, server.Config{FreezeLimit: 3 * time.Second, Open: func(m *server.Match) (server.Game, error) {
		switch m.Name {
		case "unopenable":
			panic("out of bread")
		case "unconfigured":
			_, schedule := newGame()
			host, err := lockstep.Host(schedule, m.Link, lockstep.Config{Config: session.Config{Dedicated: true}})
			return server.Game{Session: host}, err
		}
		return open(m)
	}})
	clients := map[string]*client{}
	for name := range faults {
		clients[name] = s.play(named(name))
	}
	faulty.Store(true)
	s.expectRefusal(named("unopenable"), reason.Failed)
	s.expectRefusal(named("unconfigured"), reason.Failed)
	for name, c := range clients {
		if name != "sound" {
			s.expectEnd(c, session.ErrDisconnected, reason.Failed)
		}
	}
	s.expectClosed("panicked", 3)
	s.expectClosed("failed", 2)
	s.expectClosed("frozen", 1)
	tick := clients["sound"].world.Tick()
	s.until("more play", func() bool { return clients["sound"].world.Tick() > tick+2 })
	for _, want := range []string{"out of cheese", "match_test.go", "out of milk", "out of bread", "Match.Configure"} {
		if !strings.Contains(s.log.String(), want) {
			t.Errorf("the log lacks %q", want)
		}
	}
	for _, name := range []string{"panic", "goexit", "error"} {
		if _, ok := closed.Load(name); !ok {
			t.Errorf("the game of %q was not closed", name)
		}
	}
	faulty.Store(false)
	s.play(named("panic"))
}

func TestAFrozenMatchThatThawsIsClosed(t *testing.T) {
	t.Parallel()
	var closed atomic.Bool
	thaw := make(chan struct{})
	s := start(t, server.Config{FreezeLimit: time.Second, Open: hosting(seating(1), func(_ *server.Match, g *server.Game) {
		g.Close = func() error { closed.Store(true); return nil }
		g.Update = func(time.Time) error {
			if g.Session.State() == session.Running {
				<-thaw
			}
			return nil
		}
	})})
	s.join(session.Config{})
	s.expectClosed("frozen", 1)
	close(thaw)
	s.until("its game to be closed", closed.Load)
}

func TestMatchesFollowEachOtherAndEachIsRecorded(t *testing.T) {
	t.Parallel()
	config, folder := seating(1), filepath.Join(t.TempDir(), "replays")
	config.EndTick = 4
	s := start(t, server.Config{MaxMatches: 1, StopAfter: 2, Replays: folder, Open: hosting(config, nil)})
	s.expectRefusal(session.Config{GameVersion: "older"}, "game version differs") // which uses up no match
	s.expectRefusal(named("../up"), reason.BadName)
	s.expectClosed("unstarted", 1)
	for range 2 {
		c := s.join(session.Config{})
		s.until("the end", func() bool { return c.State() == session.Ended })
		check(t, c.err)
	}
	s.until("the stop", s.hasStopped)
	check(t, s.err)
	files := must(os.ReadDir(folder))
	if len(files) != 2 {
		t.Fatal(files)
	}
	for _, file := range files {
		replay := must(record.OpenReplayFile(filepath.Join(folder, file.Name())))
		if replay.Damage() != nil || replay.End() != 4 {
			t.Errorf("%s ends at tick %d: %v", file.Name(), replay.End(), replay.Damage())
		}
		check(t, replay.Close())
	}
}

func TestAMatchLastsWhileASeatIsKeptOrItsOnlyPlayerIsLoading(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{})
	first := s.play(session.Config{})
	s.lose(first)
	s.until("the loss", func() bool { return strings.Contains(s.log.String(), "msg=disconnected") })
	back := s.play(session.Config{Token: first.Token()})

	late := s.join(session.Config{})
	s.until("its hello", func() bool { return late.Stats().BytesSent > 0 })
	late.asleep = true
	s.until("its seat", func() bool { return strings.Count(s.log.String(), "msg=connected") == 3 })
	s.leave(back)
	s.until("the world to have no player", func() bool { return strings.Contains(s.log.String(), "msg=left") })
	late.asleep = false
	s.until("its turn", func() bool { return late.world.Sync.Seats().Taken == 1<<late.seat() && late.playing() })

	s.leave(late)
	s.expectClosed("abandoned", 1)
	if n := strings.Count(s.log.String(), "match opened"); n != 1 {
		t.Errorf("%d matches were opened", n)
	}
}

func TestAMatchThatNeverFillsIsClosed(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{WaitLimit: 100 * time.Millisecond, Open: hosting(seating(2), nil)})
	s.expectEnd(s.join(session.Config{}), session.ErrDisconnected, reason.NoPlayers)
}

func TestDraining(t *testing.T) {
	t.Parallel()
	s := start(t, server.Config{Drain: time.Hour, Open: func(m *server.Match) (server.Game, error) {
		return hosting(seating(1+len(m.Name)), nil)(m)
	}})
	player, waiting := s.play(session.Config{}), s.join(named("2"))
	s.until("a seat", func() bool { return waiting.State() == session.Waiting })
	if response, body := s.get("/healthz"); response.StatusCode != http.StatusOK || body != "ok\n" {
		t.Error(response.Status, body)
	}
	s.stop()
	s.expectEnd(waiting, session.ErrDisconnected, reason.Stopping)
	if response, body := s.get("/healthz"); response.StatusCode != http.StatusServiceUnavailable || body != "draining\n" {
		t.Error(response.Status, body)
	}
	s.expectRefusal(session.Config{}, reason.Stopping)
	s.expectRefusal(session.Config{Spectate: true}, reason.Stopping)
	s.expectRefusal(named("new"), reason.Stopping)
	s.lose(player)
	s.leave(s.play(session.Config{Token: player.Token()}))
	s.until("the stop", s.hasStopped)
	check(t, s.err)
}

func TestAtTheDeadlineAMatchOfAnyModelIsFinished(t *testing.T) {
	t.Parallel()
	var warned atomic.Bool
	s := start(t, server.Config{Drain: -1, Open: func(m *server.Match) (server.Game, error) {
		switch m.Name {
		case "state":
			_, schedule := newGame()
			host, err := replicate.Host(schedule, m.Link, replicate.Config{Config: m.Configure(session.Config{})})
			return server.Game{Session: host}, err
		case "stubborn":
			return hosting(seating(1), func(m *server.Match, g *server.Game) {
				g.Finish = func() error { _, ok := m.Deadline(); warned.Store(ok); return nil }
			})(m)
		}
		return hosting(seating(1), nil)(m)
	}})
	w, schedule := newGame()
	mirror := &client{world: w, link: s.dial()}
	mirror.Session = must(replicate.Join(schedule, mirror.link, replicate.Config{Config: session.Config{Credentials: "match=state", Input: idle}}))
	s.clients = append(s.clients, mirror)
	locked, stubborn := s.play(session.Config{}), s.play(named("stubborn"))
	s.until("the mirror", mirror.playing)
	s.stop()
	s.expectEnd(stubborn, session.ErrDisconnected, reason.Stopping)
	s.until("the stop", s.hasStopped)
	for _, c := range []*client{mirror, locked} {
		if c.State() != session.Ended || c.err != nil {
			t.Errorf("a client is %v: %v", c.State(), c.err)
		}
	}
	s.expectClosed("drained", 3)
	if !warned.Load() {
		t.Error("the game was not told")
	}
}

func TestAClientCannotPileUpMessagesAtASlowMatch(t *testing.T) {
	t.Parallel()
	thaw := make(chan struct{})
	defer close(thaw)
	s := start(t, server.Config{Open: hosting(seating(2), func(_ *server.Match, g *server.Game) {
		g.Update = func(time.Time) error { <-thaw; return nil }
	})})
	c := s.join(session.Config{})
	s.until("a seat", func() bool { return c.State() == session.Waiting })
	s.until("the limit", func() bool {
		_ = c.link.Send(transport.Host, transport.Reliable, make([]byte, transport.MaxReliable)) // the queue may be full
		return c.err != nil
	})
	s.expectEnd(c, session.ErrDisconnected, "more than the match could read")

	stranger := s.dial()
	defer stranger.Close()
	var e transport.Event
	s.until("a refusal", func() bool {
		if e, _ = stranger.Poll(); e.Kind == transport.Connected {
			check(t, stranger.Send(transport.Host, transport.Reliable, []byte("GET /")))
		}
		return e.Kind == transport.Disconnected
	})
	if e.Reason != reason.BadHello {
		t.Error(e.Reason)
	}
}
