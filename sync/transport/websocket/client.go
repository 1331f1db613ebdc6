package websocket

import (
	"errors"
	"fmt"
	"net/url"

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
	target, err := url.Parse(address)
	switch {
	case err != nil || target.Scheme != "ws" && target.Scheme != "wss" || target.Host == "":
		return nil, fmt.Errorf("%q is not a URL such as ws://host:port or wss://host/path", address)
	case target.Scheme == "ws" && (config.TLS != nil || config.Fingerprint != ""):
		return nil, errors.New("a ws:// URL has no certificate to verify; use wss://")
	case target.Hostname() == "":
		target.Host = "127.0.0.1" + target.Host
	}
	if err := wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections); err != nil {
		return nil, err
	}
	open, err := opener(target.String(), config)
	if err != nil {
		return nil, err
	}
	return &Client{wire.Dial(config.IdleTimeout, open)}, nil
}
