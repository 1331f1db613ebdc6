// Package link turns the flags' addresses into transports, and into a served inspector. A
// native game joins by QUIC or WebSocket, and a browser by WebSocket.
package link

import (
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

// IdleTimeout is how long a WebSocket may be silent. A page is, while a slow device draws its first frame.
const IdleTimeout = 30 * time.Second

// ListenTCP listens for HTTP. As for every transport, an address without a host admits only this machine.
func ListenTCP(address string) (net.Listener, error) {
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	return net.Listen("tcp", address)
}

// Dial connects to ws://HOST/play, wss://HOST/play or quic://HOST:PORT. After a # comes the
// fingerprint of a certificate that no authority has signed.
func Dial(address string) (transport.Transport, error) {
	u, err := url.Parse(address)
	switch {
	case err == nil && u.Scheme == "quic":
		return dialQUIC(u.Host, u.Fragment)
	case err == nil && (u.Scheme == "ws" || u.Scheme == "wss"):
		fingerprint := u.Fragment
		u.Fragment = ""
		return websocket.Dial(u.String(), websocket.Config{Fingerprint: fingerprint, IdleTimeout: IdleTimeout})
	}
	return nil, fmt.Errorf("cannot join %q: give the address that the host logged, which starts with quic://, ws:// or wss://", address)
}
