//go:build !js

package websocket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	ws "github.com/coder/websocket"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

func opener(target string, config Config) (func(context.Context) (wire.Conn, error), error) {
	secure, err := wire.ClientTLS(config.TLS, config.Fingerprint)
	if err != nil {
		return nil, err
	}
	secure.NextProtos = nil
	options := &ws.DialOptions{
		Subprotocols: []string{wire.Protocol},
		HTTPClient: &http.Client{
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: secure, DisableKeepAlives: true},
			// A redirect could lead from wss to ws. Browsers follow none either.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	return func(ctx context.Context) (wire.Conn, error) {
		conn, response, err := ws.Dial(ctx, target, options)
		switch {
		case err == nil && conn.Subprotocol() == wire.Protocol:
			return stream(conn), nil
		case err == nil:
			_ = conn.CloseNow() // nothing was sent
			return wire.Conn{}, wire.Refusal{Err: fmt.Errorf("the server doesn't speak %s", wire.Protocol)}
		case response == nil || response.StatusCode == http.StatusSwitchingProtocols:
			return wire.Conn{}, err
		case response.StatusCode == http.StatusOK:
			return wire.Conn{}, wire.Refusal{Err: errors.New("the server answered with a page, and not a WebSocket: check the URL's path")}
		}
		body, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status is enough without it
		err = fmt.Errorf("the server answered %s: %s", response.Status, strings.TrimSpace(string(body)))
		if response.StatusCode < http.StatusInternalServerError {
			err = wire.Refusal{Err: err}
		}
		return wire.Conn{}, err
	}, nil
}

// stream reads messages as they come, so their size doesn't matter.
func stream(conn *ws.Conn) wire.Conn {
	ctx, cancel := context.WithCancel(context.Background())
	return wire.Conn{
		Stream: ws.NetConn(ctx, conn, ws.MessageBinary),
		Close: func() {
			cancel()
			_ = conn.CloseNow() // the goodbye was the closing handshake
		},
	}
}
