// Package udp makes the QUIC connections of packages quic and webtransport.
package udp

import (
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Settings returns QUIC's settings for an end that accepts no streams.
func Settings(idle time.Duration) *quicgo.Config {
	return &quicgo.Config{
		// The protocol on the stream notices silence. QUIC's own timeout reads the clock,
		// so it would blame the peer for the time that this process was suspended.
		MaxIdleTimeout: 365 * 24 * time.Hour,

		// Every path that QUIC may use passes 1,200 bytes. Larger packets would save little,
		// and stop arriving if the route moved into a tunnel.
		InitialPacketSize:       1200,
		DisablePathMTUDiscovery: true,

		HandshakeIdleTimeout:       idle,
		MaxIncomingStreams:         -1,
		MaxIncomingUniStreams:      -1,
		MaxStreamReceiveWindow:     transport.MaxQueued,
		MaxConnectionReceiveWindow: transport.MaxQueued,
		EnableDatagrams:            true,
	}
}

// HangUp closes a connection at once.
func HangUp(conn *quicgo.Conn) { _ = conn.CloseWithError(0, "") } // it has no failure to report
