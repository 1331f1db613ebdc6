//go:build !js

package socket

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	ws "github.com/coder/websocket"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Opener returns the means to connect to target. It verifies a wss:// host as [wire.ClientTLS] does.
func Opener(target *url.URL, config *tls.Config, fingerprint string) (wire.Opener, error) {
	secure, err := wire.ClientTLS(config, fingerprint)
	if err != nil {
		return nil, err
	}
	secure.NextProtos = nil
	return func(ctx context.Context) (wire.Conn, error) {
		conn, response, err := ws.Dial(ctx, target.String(), &ws.DialOptions{Subprotocols: []string{wire.Protocol}, HTTPClient: httpClient(ctx, secure)})
		switch {
		case err == nil && conn.Subprotocol() == wire.Protocol:
			return Stream(conn), nil
		case err == nil:
			_ = conn.CloseNow() // nothing was sent
			return wire.Conn{}, wire.Refusal{Err: fmt.Errorf("the server doesn't speak %s", wire.Protocol)}
		case response == nil || response.StatusCode == http.StatusSwitchingProtocols:
			return wire.Conn{}, err
		case response.StatusCode == http.StatusOK:
			return wire.Conn{}, wire.Refusal{Err: errors.New("the server answered with a page, and not a WebSocket: check the URL's path")}
		}
		return wire.Conn{}, wire.StatusError(response)
	}, nil
}

// httpClient returns a client for one attempt, which ctx bounds.
func httpClient(ctx context.Context, secure *tls.Config) *http.Client {
	// net.Dialer alone would wait out a dead address before the next of its family.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		return wire.Race(ctx, net.DefaultResolver, address, func(ctx context.Context, address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		}, func(conn net.Conn) { conn.Close() })
	}
	return &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dial, TLSClientConfig: secure, DisableKeepAlives: true},
		// A redirect could lead from wss to ws. Browsers follow none either.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Stream joins the binary messages of an open WebSocket. It reads them as they come, so their size doesn't matter.
func Stream(conn *ws.Conn) wire.Conn {
	ctx, cancel := context.WithCancel(context.Background())
	return wire.Conn{
		Stream: ws.NetConn(ctx, conn, ws.MessageBinary),
		Close: func() {
			cancel()
			_ = conn.CloseNow() // the goodbye was the closing handshake
		},
	}
}
