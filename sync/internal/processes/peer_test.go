//go:build !wasm

package processes

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

const (
	ordersVariable = "ECSGEN_TEST_PEER"

	players   = 3
	killTick  = 30
	pauseTick = 75 // the host waits here if the restart is slow
	endTick   = 150
)

// orders tell a process what to be.
type orders struct {
	Listen   []string // a host's transports
	Rollback int

	Dial, Address, Fingerprint string
	Token                      session.Token
	DesyncDir                  string
}

// A report is one line of a peer's output. A host's first has its addresses, and
// each other follows a confirmed tick.
type report struct {
	Addresses   map[string]string `json:",omitempty"`
	Fingerprint string            `json:",omitempty"`

	Tick, Checksum, Inputs uint64
	Seat                   ecs.Seat
	Token                  session.Token
}

func TestMain(m *testing.M) {
	text := os.Getenv(ordersVariable)
	if text == "" {
		m.Run()
		return
	}
	var o orders
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		log.Fatal(err)
	}
	go publish()
	if err := play(o); err != nil {
		log.Fatal(err)
	}
}

// reports has room for a whole match, which goes on while the test reads another peer.
var reports = make(chan report, endTick+1)

func publish() {
	for r := range reports {
		if err := json.NewEncoder(os.Stdout).Encode(r); err != nil {
			log.Fatal(err)
		}
	}
}

func listen(names []string) (transport.Transport, error) {
	secure, fingerprint, err := lan.NewCertificate()
	if err != nil {
		return nil, err
	}
	var hosts []transport.Transport
	addresses := map[string]string{}
	for _, name := range names {
		if name == "quic" {
			host, err := quic.Listen("", quic.Config{TLS: secure})
			if err != nil {
				return nil, err
			}
			hosts, addresses[name] = append(hosts, host), host.Addr().String()
		} else {
			host, err := websocket.Listen("", websocket.Config{TLS: secure})
			if err != nil {
				return nil, err
			}
			hosts, addresses[name] = append(hosts, host), "wss://"+host.Addr().String()
		}
	}
	reports <- report{Addresses: addresses, Fingerprint: fingerprint}
	return transport.Merge(hosts...), nil
}

func connect(o orders) (transport.Transport, error) {
	switch o.Dial {
	case "quic":
		return quic.Dial(o.Address, quic.Config{Fingerprint: o.Fingerprint})
	case "websocket":
		return websocket.Dial(o.Address, websocket.Config{Fingerprint: o.Fingerprint})
	}
	return listen(o.Listen)
}

// play runs a peer until its standard input ends, which it also does if the test dies.
func play(o orders) error {
	link, err := connect(o)
	if err != nil {
		return err
	}
	var s *lockstep.Session
	config := lockstep.Config{
		Config: session.Config{
			Players: players,
			Token:   o.Token,
			Input: session.Sample(func(_ ecs.Seat, tick uint64) derby.Input {
				random := detmath.Stream(1, tick, uint64(os.Getpid()))
				return derby.Input{Steer: random.Range(-1, 1), Held: derby.Pedals(random.IntN(4))}
			}),
		},
		InputDelay: 3,
		Rollback:   o.Rollback,
		EndTick:    endTick,
		DesyncDir:  o.DesyncDir,
		OnConfirm: func(tick uint64, frame *ecs.Frame, after *ecs.World) {
			seat, _ := s.Seat()
			reports <- report{Tick: tick, Checksum: after.Checksum(), Inputs: frame.Seats(), Seat: seat, Token: s.Token()}
		},
	}
	start, w := lockstep.Join, derby.NewWorld()
	if o.Dial == "" {
		start = lockstep.Host
	}
	if s, err = start(derby.NewSchedule(w, derby.Rules{}), link, config); err != nil {
		return err
	}
	if o.Token == (session.Token{}) {
		if err := session.Send(s, derby.Enter{}); err != nil {
			return err
		}
	}
	err = errors.Join(loop(s, w), s.Close())
	if client, ok := link.(interface{ Shutdown(context.Context) error }); ok {
		err = errors.Join(err, client.Shutdown(context.Background()))
	}
	return err
}

func loop(s *lockstep.Session, w *derby.World) error {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	for connections, paused := 0, false; ctx.Err() == nil; time.Sleep(4 * time.Millisecond) {
		if err := s.Update(time.Now()); err != nil {
			return err
		}
		for event := range s.Events() {
			log.Print(event)
			switch event.Kind {
			case session.Desynced:
				return errors.New(event.String())
			case session.Connected:
				connections++
			}
		}
		if wait := s.Authority() && w.Tick() >= pauseTick && connections < players; wait != paused {
			paused = wait
			if err := s.SetPaused(paused); err != nil {
				return err
			}
		}
	}
	return nil
}
