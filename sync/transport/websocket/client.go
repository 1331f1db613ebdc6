package websocket

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/ecsgen/ecsgen/sync/transport/internal/socket"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Client is a transport.Transport to one host. It may be used from any goroutines,
// though its events need a single reader.
//
// Close returns at once. Before the program exits, call Shutdown(ctx), which closes
// and waits until the host has the last messages. Only Shutdown blocks, so all else
// is safe in a browser's callbacks.
type Client struct{ *endpoint }

// Dial starts to connect to a ws:// or wss:// URL, and returns at once. Its error is
// about the arguments: a failure to connect is a Disconnected event.
func Dial(address string, config Config) (*Client, error) {
	c, err := dial(address, config)
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	return c, nil
}

func dial(address string, config Config) (*Client, error) {
	target, err := socket.ParseURL(address)
	switch {
	case err != nil:
		return nil, err
	case config.TLS == nil && config.Fingerprint == "":
	case target.Scheme == "ws":
		return nil, errors.New("a ws:// URL has no certificate to verify; use wss://")
	case runtime.GOOS == "js":
		return nil, errors.New("a browser verifies a WebSocket's certificate itself and can't pin one; leave out TLS and Fingerprint")
	}
	if err := wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections); err != nil {
		return nil, err
	}
	open, err := socket.Opener(target, config.TLS, config.Fingerprint)
	if err != nil {
		return nil, err
	}
	return &Client{wire.Dial(config.IdleTimeout, open)}, nil
}
