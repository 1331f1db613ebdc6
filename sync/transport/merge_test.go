package transport_test

import (
	"context"
	"errors"
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

func TestMergedHostsConform(t *testing.T) {
	transporttest.Run(t, func(*testing.T) transporttest.Network {
		hubs, dialed := []*transport.Hub{transport.NewHub(), transport.NewHub(), transport.NewHub()}, 0
		return transporttest.Network{
			Host: transport.Merge(hubs[0], hubs[1], hubs[2]),
			Dial: func() transport.Transport {
				dialed++
				return hubs[dialed*dialed%5%3].Dial() // unevenly, and none to the last
			},
		}
	})
}

func TestMergingAClientPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a client passed for a host")
		}
	}()
	_, client := transport.NewPair()
	transport.Merge(client).Poll()
}

// A silent host has a peer that never takes the last messages.
type silent struct{ *transport.Hub }

func (silent) Shutdown(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }

func TestShutdownClosesAndWaitsForEachMergedHost(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	hub := transport.NewHub()
	if err := transport.Shutdown(ctx, transport.Merge(hub, silent{transport.NewHub()})); !errors.Is(err, context.Canceled) {
		t.Errorf("a merged host was not waited for: %v", err)
	}
	if err := hub.Send(1, transport.Reliable, []byte{1}); !errors.Is(err, transport.ErrClosed) {
		t.Errorf("a merged host is still open: %v", err)
	}
	if err := transport.Shutdown(ctx, hub); err != nil {
		t.Errorf("a closed transport gave %v", err)
	}
}
