// Package link turns the flags' addresses into transports, and into a served inspector.
package link

import (
	"fmt"
	"net/url"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

const (
	// idleTimeout is how long a server may be silent, as the server allows a page to be.
	idleTimeout = 30 * time.Second
	// fallbackDelay outlasts a page's first frame, which compiles shaders and holds up WebTransport's handshake.
	fallbackDelay = 2 * time.Second
)

// Dial connects to quic://HOST:PORT, to https://HOST:PORT by WebTransport, or to ws://HOST/play or
// wss://HOST/play. After a # comes the fingerprint of a certificate that no authority has signed.
// fallback is the WebSocket to take if WebTransport does not get through, or "".
func Dial(address, fallback string) (transport.Transport, error) {
	if u, err := url.Parse(address); err == nil {
		fingerprint := u.Fragment
		switch u.Fragment = ""; u.Scheme {
		case "quic":
			return dialQUIC(u.Host, fingerprint)
		case "https":
			config := webtransport.Config{Fingerprint: fingerprint, Fallback: fallback, FallbackDelay: fallbackDelay, IdleTimeout: idleTimeout}
			return webtransport.Dial(u.String(), config)
		case "ws", "wss":
			return websocket.Dial(u.String(), websocket.Config{Fingerprint: fingerprint, IdleTimeout: idleTimeout})
		}
	}
	return nil, fmt.Errorf("cannot join %q: give the address that the host logged, which starts with quic://, https://, ws:// or wss://", address)
}

// Name says how a page's client has connected. It is "" for other transports.
func Name(t transport.Transport) string {
	switch t := t.(type) {
	case *webtransport.Client:
		if !t.FellBack() {
			return "WebTransport"
		}
		return "WebSocket"
	case *websocket.Client:
		return "WebSocket"
	}
	return ""
}
