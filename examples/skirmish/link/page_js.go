package link

import (
	"errors"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A page cannot listen, so its download has neither QUIC nor the inspector.

var errBrowser = errors.New("a browser can only join, and only by https://, ws:// or wss://")

// A Port is where a player hosts.
type Port struct{ Address string }

// Listen fails in a browser.
func (*Port) Listen() (transport.Transport, string, error) { return nil, "", errBrowser }

func dialQUIC(string, string) (transport.Transport, error) { return nil, errBrowser }

// An Inspector does nothing in a browser.
type Inspector struct{}

// Inspect returns an inspector that does nothing.
func Inspect(string) (*Inspector, error) { return nil, nil }

// Show returns functions that let every tick run.
func (*Inspector) Show(*ecs.Schedule) (poll func(), mayStep func() bool) {
	return func() {}, func() bool { return true }
}
