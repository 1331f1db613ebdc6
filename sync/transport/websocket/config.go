// Package websocket is a transport.Transport over WebSocket, for browsers and for
// networks that pass only HTTP. [Dial] also works with GOOS=js; a host is native.
//
// Both deliveries share one TCP connection, so an unreliable message waits behind
// a lost packet like any other, and is dropped only when the connection is behind.
package websocket

import (
	"crypto/tls"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Config holds the settings of either end.
type Config struct {
	// TLS has the certificate with which Listen serves wss; if nil, it serves ws,
	// unencrypted. On a native client it may be nil, to trust the system's
	// authorities; InsecureSkipVerify is refused.
	TLS *tls.Config

	// Fingerprint makes a native client accept only the certificate with this
	// SHA-256, in hexadecimal, whoever signed it.
	Fingerprint string

	// Origins lists the pages from which a browser may connect to a host, as patterns
	// for path.Match: "game.example", "https://*.game.example", "localhost:*".
	// Native clients send no origin, and need no entry.
	Origins []string

	// IdleTimeout bounds the silence of a peer, and each step of connecting. Ends
	// keep each other informed even while the game doesn't poll. The default is 10 s.
	IdleTimeout time.Duration

	// MaxConnections bounds a host's connections, counting those that are still
	// connecting or closing. The default is 512.
	MaxConnections int
}

type endpoint = wire.Endpoint
