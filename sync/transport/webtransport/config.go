// Package webtransport is a transport.Transport over WebTransport, which gives a browser
// datagrams that never wait for a lost packet. [Dial] also works with GOOS=js; a host is native.
//
// A host also admits the native clients of package quic, so one UDP port serves both.
// Where WebTransport is missing or UDP is blocked, a client takes [Config.Fallback], a WebSocket.
package webtransport

import (
	"crypto/tls"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Config holds the settings of either end.
type Config struct {
	// TLS has a host's certificate. On a native client it may be nil, to trust the system's
	// authorities; InsecureSkipVerify is refused. In a browser it must be nil. NextProtos is
	// replaced, also in what GetConfigForClient returns.
	TLS *tls.Config

	// Fingerprint makes a client accept only the certificate with this SHA-256, in hexadecimal,
	// whoever signed it. A browser also demands an ECDSA P-256 key, and dates that hold
	// today and span at most two weeks. lan.NewCertificate makes such a certificate.
	Fingerprint string

	// Fallback is the ws:// or wss:// URL of a host from package websocket, in the same match.
	// A client dials it if the browser has no WebTransport, or UDP doesn't get through,
	// but not if the host turns it away. A browser verifies a wss:// host by its own authorities,
	// whatever the Fingerprint, and ws:// is unencrypted.
	Fallback string

	// FallbackDelay is how long WebTransport has to itself before Fallback is tried too.
	// The first to connect is kept. The default is 500 ms, and the most a quarter of IdleTimeout.
	FallbackDelay time.Duration

	// Origins lists the pages from which a browser may connect to a host, as patterns
	// for path.Match: "game.example", "https://*.game.example", "localhost:*".
	// Native clients send no origin, and need no entry.
	Origins []string

	// SameOrigin also admits a page from the host name and port that it dials. Set it if
	// this program serves the game's pages on the TCP port of the same number.
	SameOrigin bool

	// IdleTimeout bounds the silence of a peer, and each step of connecting. Ends
	// keep each other informed even while the game doesn't poll. The default is 10 s.
	IdleTimeout time.Duration

	// MaxConnections bounds a host's clients. As many again may be connecting or closing,
	// or be told that the host is full. The default is 512.
	MaxConnections int
}

type endpoint = wire.Endpoint

// protocolKey is the key in a URL's query under which a client names its protocol.
// Only some browsers can send WebTransport's own header for that.
const protocolKey = "protocol"
