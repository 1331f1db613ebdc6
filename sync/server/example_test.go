package server_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
)

// A server that plays one short match, and a client for it. Package buttons stands for a game's generated code.
func Example() {
	s, err := server.Listen(server.Config{
		StopAfter: 1,
		Log:       slog.New(slog.DiscardHandler),
		Open: func(m *server.Match) (server.Game, error) {
			fmt.Println("opening", m.Name)
			schedule := buttons.NewSchedule(buttons.NewWorld(), buttons.Rules{})
			host, err := lockstep.Host(schedule, m.Link, lockstep.Config{Config: m.Configure(session.Config{Players: 1}), EndTick: 10})
			return server.Game{Session: host}, err
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- s.Run(context.Background()) }()

	link, err := quic.Dial(s.Addr().String(), quic.Config{Fingerprint: s.Fingerprint()})
	if err != nil {
		log.Fatal(err)
	}
	w := buttons.NewWorld()
	config := session.Config{Credentials: "match=practice", Input: idle}
	client, err := lockstep.Join(buttons.NewSchedule(w, buttons.Rules{}), link, lockstep.Config{Config: config})
	if err != nil {
		log.Fatal(err)
	}
	for err == nil && client.State() != session.Ended {
		time.Sleep(5 * time.Millisecond)
		err = client.Update(time.Now())
	}
	fmt.Println("tick", w.Tick(), err, client.Close(), <-stopped)
	// Output:
	// opening practice
	// tick 10 <nil> <nil> <nil>
}
