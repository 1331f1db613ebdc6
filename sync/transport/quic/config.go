// Package quic is a [transport.Transport] over QUIC, for native games.
//
// Reliable messages share one stream, and unreliable ones are datagrams, which never
// wait for a lost packet. Clients always verify the host's certificate: by its chain,
// or by a fingerprint from package lan.
package quic

import (
	"crypto/tls"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport"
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

func (c Config) quic(incomingStreams int64) *quicgo.Config {
	return &quicgo.Config{
		// The protocol on the stream notices silence. QUIC's own timeout reads the clock,
		// so it would blame the peer for the time that this process was suspended.
		MaxIdleTimeout: 365 * 24 * time.Hour,

		// Every path that QUIC may use passes 1,200 bytes. Larger packets would save little,
		// and stop arriving if the route moved into a tunnel.
		InitialPacketSize:       1200,
		DisablePathMTUDiscovery: true,

		HandshakeIdleTimeout:       c.IdleTimeout,
		MaxIncomingStreams:         incomingStreams,
		MaxIncomingUniStreams:      -1,
		MaxStreamReceiveWindow:     transport.MaxQueued,
		MaxConnectionReceiveWindow: transport.MaxQueued,
		EnableDatagrams:            true,
	}
}

func hangUp(conn *quicgo.Conn) { _ = conn.CloseWithError(0, "") } // it has no failure to report
