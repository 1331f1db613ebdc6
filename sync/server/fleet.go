package server

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/sync/server/internal/agones"
)

const (
	// healthInterval fits Agones's default period of 5 seconds twice.
	healthInterval = 2 * time.Second
	stateInterval  = 250 * time.Millisecond
	// readyLimit is how long the sidecar may take to start, and shutdownLimit how long it is tried at the end.
	readyLimit    = time.Minute
	shutdownLimit = 2 * time.Second
)

// AgonesFromEnvironment returns the URL for [Config.Agones] in a pod of Agones, and elsewhere "".
func AgonesFromEnvironment() string {
	if port := os.Getenv("AGONES_SDK_HTTP_PORT"); port != "" {
		return "http://" + net.JoinHostPort("localhost", port)
	}
	return ""
}

// Metadata returns the labels and annotations of the server's GameServer, which include those that
// its allocation added, such as the map to play. Without Agones they are nil.
func (m *Match) Metadata() (labels, annotations map[string]string) {
	if f := m.server.fleet; f != nil {
		if g := f.state.Load(); g != nil {
			return maps.Clone(g.Meta.Labels), maps.Clone(g.Meta.Annotations)
		}
	}
	return nil, nil
}

// A fleet is the server's standing with Agones. The nil fleet is that of a server on its own, which is always allocated.
type fleet struct {
	sidecar      *agones.Sidecar
	log          *slog.Logger
	selfAllocate bool
	state        atomic.Pointer[agones.GameServer]
	// used says that a match has been opened.
	used atomic.Bool
}

func newFleet(c Config) (*fleet, error) {
	if c.Agones == "" {
		return nil, nil
	}
	sidecar, err := agones.New(c.Agones)
	if err != nil {
		return nil, fmt.Errorf("for Agones, %w", err)
	}
	return &fleet{sidecar: sidecar, log: c.Log, selfAllocate: c.SelfAllocate}, nil
}

func (f *fleet) allocated() bool {
	if f == nil {
		return true
	}
	g := f.state.Load()
	return g != nil && g.Status.State == agones.Allocated
}

// admits reports whether matches may open. Agones may delete a server that is not allocated at any time.
func (f *fleet) admits() bool { return f.allocated() || f.selfAllocate }

func (f *fleet) use() {
	if f != nil {
		f.used.Store(true)
	}
}

// join keeps in touch with the sidecar until leave is called, which tells it that the server has stopped.
func (f *fleet) join(fingerprint string, stop context.CancelCauseFunc) (leave func() error) {
	if f == nil {
		return func() error { return nil }
	}
	ctx, cancel := context.WithCancel(context.Background())
	var calls sync.WaitGroup
	calls.Go(func() {
		f.repeat(ctx, healthInterval, func(ctx context.Context) error { return f.sidecar.Post(ctx, "health") })
	})
	calls.Go(func() {
		if err := f.ready(ctx, fingerprint); err != nil {
			if ctx.Err() == nil {
				stop(failure{err})
			}
			return
		}
		f.repeat(ctx, stateInterval, func(ctx context.Context) error { return f.follow(ctx, stop) })
	})
	return func() error {
		cancel()
		calls.Wait()
		defer f.sidecar.Close()
		if g := f.state.Load(); g != nil && g.Status.State == agones.Shutdown {
			return nil
		}
		last, cancel := context.WithTimeout(context.Background(), shutdownLimit)
		defer cancel()
		return f.sidecar.Post(last, "shutdown")
	}
}

// ready first publishes the fingerprint, so that whoever allocates the server can pass it to the players.
func (f *fleet) ready(ctx context.Context, fingerprint string) error {
	ctx, cancel := context.WithTimeout(ctx, readyLimit)
	defer cancel()
	if fingerprint != "" {
		if err := f.sidecar.Annotate(ctx, "fingerprint", fingerprint); err != nil {
			return err
		}
	}
	return f.sidecar.Post(ctx, "ready")
}

// repeat makes a call again and again. Matches go on while the sidecar is away.
func (f *fleet) repeat(ctx context.Context, interval time.Duration, call func(context.Context) error) {
	for failing := false; ; {
		attempt, cancel := context.WithTimeout(ctx, 2*healthInterval)
		err := call(attempt)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			f.log.Warn("the Agones sidecar does not answer", "err", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}

// follow reads the GameServer's state, and acts on it.
func (f *fleet) follow(ctx context.Context, stop context.CancelCauseFunc) error {
	g, err := f.sidecar.GameServer(ctx)
	if err != nil {
		return err
	}
	if old := f.state.Swap(g); old == nil || old.Status.State != g.Status.State {
		f.log.Info("agones", "name", g.Meta.Name, "state", g.Status.State)
	}
	switch state := g.Status.State; {
	case state == agones.Shutdown:
		stop(nil)
	// The sidecar keeps only the last state that it was asked for, so this waits until ready has taken effect.
	case state == agones.Ready && f.selfAllocate && f.used.Load():
		return f.sidecar.Post(ctx, "allocate")
	}
	return nil
}
