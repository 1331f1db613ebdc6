package webtransport

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport/internal/socket"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

const defaultFallbackDelay = 500 * time.Millisecond

// Client is a transport.Transport to one host. It may be used from any goroutines,
// though its events need a single reader.
//
// Close returns at once. Before the program exits, call Shutdown(ctx), which closes
// and waits until the host has the last messages. Only Shutdown blocks, so all else
// is safe in a browser's callbacks.
type Client struct {
	*endpoint
	fellBack atomic.Bool
}

// Dial starts to connect to a URL such as https://game.example:7000, and returns at once.
// Its error is about the arguments: a failure to connect is a Disconnected event.
func Dial(address string, config Config) (*Client, error) {
	c, err := dial(address, config)
	if err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	return c, nil
}

func dial(address string, config Config) (*Client, error) {
	target, err := parseURL(address)
	if err := cmp.Or(err, wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections)); err != nil {
		return nil, err
	}
	open, err := opener(target, config)
	if err == nil && config.Fallback != "" {
		open, err = withFallback(open, config)
	}
	if err != nil {
		return nil, err
	}
	c := new(Client)
	c.endpoint = wire.Dial(config.IdleTimeout, func(ctx context.Context) (wire.Conn, error) {
		conn, err := open(ctx)
		c.fellBack.Store(err == nil && conn.Datagrams == nil)
		return conn, err
	})
	return c, nil
}

// parseURL also fills in loopback for a missing host name, and names the protocol.
func parseURL(address string) (*url.URL, error) {
	target, err := url.Parse(address)
	switch {
	case err != nil || target.Scheme != "https" || target.Host == "" || target.Fragment != "":
		return nil, fmt.Errorf("%q is not a URL such as https://host:port", address)
	case target.Hostname() == "":
		target.Host = "127.0.0.1" + target.Host
	}
	query := target.Query()
	query.Set(protocolKey, wire.Protocol)
	target.Path, target.RawQuery = cmp.Or(target.Path, "/"), query.Encode()
	return target, nil
}

func withFallback(first wire.Opener, config Config) (wire.Opener, error) {
	if config.FallbackDelay < 0 {
		return nil, fmt.Errorf("FallbackDelay is %v; it must not be negative", config.FallbackDelay)
	}
	target, err := socket.ParseURL(config.Fallback)
	if err != nil {
		return nil, fmt.Errorf("the fallback %w", err)
	}
	second, err := socket.Opener(target, config.TLS, config.Fingerprint)
	if err != nil {
		return nil, err
	}
	return wire.Fallback(first, second, cmp.Or(config.FallbackDelay, defaultFallbackDelay)), nil
}

// FellBack reports whether the client has connected by [Config.Fallback], so that its
// unreliable messages wait behind a lost packet. It is settled by the Connected event.
func (c *Client) FellBack() bool { return c.fellBack.Load() }
