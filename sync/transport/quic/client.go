package quic

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport/internal/udp"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Client is a transport.Transport to one host. Like a [Host], it may be used from
// any goroutines, and has Shutdown(ctx) for the end of the program.
type Client struct{ *endpoint }

// Dial starts to connect to "host:port", or to ":port" on loopback, and returns at
// once. Its error is about the arguments: a failure to connect is a Disconnected event.
// It tries every address of a name, and keeps the first that connects.
func Dial(address string, config Config) (*Client, error) {
	return dial(net.DefaultResolver, address, config)
}

func dial(resolver *net.Resolver, address string, config Config) (*Client, error) {
	address, addressErr := wire.Address(address)
	secure, tlsErr := wire.ClientTLS(config.TLS, config.Fingerprint)
	if err := cmp.Or(addressErr, tlsErr, wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections)); err != nil {
		return nil, fmt.Errorf("quic: %w", err)
	}
	secure.NextProtos = []string{wire.Protocol}
	settings := udp.Settings(config.IdleTimeout)
	return &Client{wire.Dial(config.IdleTimeout, udp.Opener(resolver, address, secure, settings, openStream))}, nil
}

func openStream(_ context.Context, conn *quicgo.Conn) (io.ReadWriter, wire.Datagrams, error) {
	stream, err := conn.OpenStream()
	return stream, conn, err
}
