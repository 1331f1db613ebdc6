// Package quic is a [transport.Transport] over QUIC, for native games.
//
// Reliable messages share one stream, and unreliable ones are datagrams, which never
// wait for a lost packet. Clients always verify the host's certificate: by its chain,
// or by a fingerprint from package lan.
package quic

import (
	"crypto/tls"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Config holds the settings of either end.
type Config struct {
	// TLS has a host's certificate. On a client it may be nil, to trust the system's
	// authorities; InsecureSkipVerify is refused. NextProtos is replaced, also in
	// what GetConfigForClient returns.
	TLS *tls.Config

	// Fingerprint makes a client accept only the certificate with this SHA-256, in
	// hexadecimal, whoever signed it.
	Fingerprint string

	// IdleTimeout bounds the silence of a peer, and each step of connecting. Ends
	// keep each other informed even while the game doesn't poll. The default is 10 s.
	IdleTimeout time.Duration

	// MaxConnections bounds a host's connections, counting those that are still
	// connecting or closing. The default is 512.
	MaxConnections int
}

type endpoint = wire.Endpoint
