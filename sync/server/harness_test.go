package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

const patience = time.Minute

var idle = session.Sample(func(ecs.Seat, uint64) buttons.Input { return buttons.Input{} })

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newGame() (*buttons.World, *ecs.Schedule) {
	w := buttons.NewWorld(ecs.WithTickRate(20))
	for seat := range uint8(2) {
		w.SpawnPlayer(buttons.Player{Pad: buttons.Pad{Seat: seat}})
	}
	return w, buttons.NewSchedule(w, buttons.Rules{})
}

// hosting returns an Open for lockstep matches. edit, if given, adds to each game.
func hosting(c lockstep.Config, edit func(*server.Match, *server.Game)) func(*server.Match) (server.Game, error) {
	return func(m *server.Match) (server.Game, error) {
		_, schedule := newGame()
		config := c
		config.Config = m.Configure(c.Config)
		s, err := lockstep.Host(schedule, m.Link, config)
		g := server.Game{Session: s}
		if edit != nil {
			edit(m, &g)
		}
		return g, err
	}
}

// seating returns the settings of a match that starts with so many players, and has room for three.
func seating(players int) lockstep.Config {
	return lockstep.Config{Config: session.Config{Players: players, MaxPlayers: 3, Spectators: 1}}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// A site is a running server with its clients, which play while the test waits.
type site struct {
	*server.Server
	t       *testing.T
	log     logBuffer
	stop    context.CancelFunc
	stopped chan struct{}
	err     error
	clients []*client
	dials   int
}

func start(t *testing.T, c server.Config) *site {
	s := &site{t: t, stopped: make(chan struct{})}
	if c.Log == nil {
		c.Log = slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	if c.Open == nil {
		c.Open = hosting(seating(1), nil)
	}
	if c.Interval == 0 {
		c.Interval = 10 * time.Millisecond
	}
	s.Server = must(server.Listen(c))
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	go func() {
		defer close(s.stopped)
		s.err = s.Run(ctx)
	}()
	t.Cleanup(func() {
		s.leave(s.clients...)
		s.stop()
		<-s.stopped
		if t.Failed() {
			t.Log(s.log.String())
		}
	})
	return s
}

func (s *site) hasStopped() bool {
	select {
	case <-s.stopped:
		return true
	default:
		return false
	}
}

func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting for ", what)
		}
		for _, c := range s.clients {
			if !c.asleep {
				c.err = c.Update(time.Now())
			}
		}
	}
}

// dial takes the transports in turns.
func (s *site) dial() transport.Transport {
	switch s.dials++; s.dials % 3 {
	case 0:
		return must(quic.Dial(s.Addr().String(), quic.Config{Fingerprint: s.Fingerprint(), IdleTimeout: patience}))
	case 1:
		return must(websocket.Dial("ws://"+s.Addr().String()+"/play", websocket.Config{IdleTimeout: patience}))
	default:
		return must(webtransport.Dial("https://"+s.Addr().String(), webtransport.Config{Fingerprint: s.Fingerprint(), IdleTimeout: patience}))
	}
}

type client struct {
	session.Session
	world  *buttons.World
	link   transport.Transport
	err    error
	asleep bool
}

func (c *client) playing() bool { return c.State() == session.Running && c.world.Tick() > 0 }

func (c *client) seat() ecs.Seat { seat, _ := c.Seat(); return seat }

func (s *site) join(config session.Config) *client {
	if config.Input == nil {
		config.Input = idle
	}
	w, schedule := newGame()
	c := &client{world: w, link: s.dial()}
	c.Session = must(lockstep.Join(schedule, c.link, lockstep.Config{Config: config}))
	s.clients = append(s.clients, c)
	return c
}

// play joins, and waits until the match runs.
func (s *site) play(config session.Config) *client {
	s.t.Helper()
	c := s.join(config)
	s.until("play", func() bool { return c.playing() || c.err != nil })
	check(s.t, c.err)
	return c
}

func (s *site) leave(clients ...*client) {
	for _, c := range clients {
		c.asleep = true
		if err := c.Close(); err != nil {
			s.t.Error(err)
		}
	}
	for _, c := range clients {
		if err := transport.Shutdown(context.Background(), c.link); err != nil {
			s.t.Error(err)
		}
	}
}

// lose ends a client's connection as a broken network would.
func (s *site) lose(c *client) {
	c.asleep = true
	c.link.Disconnect(transport.Host, "the connection was lost: by the test")
}

func (s *site) expectEnd(c *client, kind error, why string) {
	s.t.Helper()
	s.until(why, func() bool { return c.err != nil })
	if !errors.Is(c.err, kind) || !strings.Contains(c.err.Error(), why) {
		s.t.Errorf("got %v, want %v: %s", c.err, kind, why)
	}
}

func (s *site) expectRefusal(config session.Config, why string) {
	s.t.Helper()
	s.expectEnd(s.join(config), session.ErrRefused, why)
}

// metric returns the value of a counter or gauge, and of the one with that label if it has any.
func (s *site) metric(name, label string) float64 {
	for _, family := range must(s.Registry().Gather()) {
		for _, m := range family.GetMetric() {
			if family.GetName() == "ecsgen_"+name && (label == "" || m.GetLabel()[0].GetValue() == label) {
				return m.GetCounter().GetValue() + m.GetGauge().GetValue()
			}
		}
	}
	panic(fmt.Sprintf("there is no metric %s %s", name, label))
}

func (s *site) expectClosed(outcome string, n int) {
	s.t.Helper()
	s.until("matches that are "+outcome, func() bool { return strings.Count(s.log.String(), "outcome="+outcome) >= n })
	if got := s.metric("matches_closed_total", outcome); got != float64(n) {
		s.t.Errorf("%v matches are %s, want %d", got, outcome, n)
	}
}

// fetch follows no redirect, and leaves the body as it came. header has names and values in turns.
func fetch(url string, header ...string) (*http.Response, string) {
	request := must(http.NewRequest(http.MethodGet, url, nil))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response := must((&http.Transport{DisableCompression: true, DisableKeepAlives: true}).RoundTrip(request))
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body)))
}

func (s *site) get(path string, header ...string) (*http.Response, string) {
	return fetch("http://"+s.Addr().String()+path, header...)
}

func named(match string) session.Config { return session.Config{Credentials: "match=" + match} }
