package quic

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	quicgo "github.com/quic-go/quic-go"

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
	name, _, _ := net.SplitHostPort(address) // wire.Address has joined it
	secure.ServerName, secure.NextProtos = cmp.Or(secure.ServerName, name), []string{wire.Protocol}
	return &Client{wire.Dial(config.IdleTimeout, func(ctx context.Context) (wire.Conn, error) {
		return wire.Race(ctx, resolver, address, func(ctx context.Context, address string) (wire.Conn, error) {
			return open(ctx, address, secure, config)
		}, func(conn wire.Conn) { conn.Close() })
	})}, nil
}

func open(ctx context.Context, address string, secure *tls.Config, config Config) (wire.Conn, error) {
	remote, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return wire.Conn{}, err
	}
	local := &net.UDPAddr{}
	if remote.IP.IsLoopback() {
		local.IP = remote.IP // a local game opens no port to the network
	}
	socket, err := net.ListenUDP("udp", local)
	if err != nil {
		return wire.Conn{}, err
	}
	conn, err := quicgo.Dial(ctx, socket, remote, secure, config.quic(-1))
	if err != nil {
		socket.Close()
		return wire.Conn{}, explain(err)
	}
	release := func() {
		hangUp(conn)
		socket.Close()
	}
	stream, err := conn.OpenStream()
	if err != nil {
		release()
		return wire.Conn{}, err
	}
	return wire.Conn{Stream: stream, Datagrams: conn, Close: release}, nil
}

func explain(err error) error {
	_, silent := errors.AsType[*quicgo.IdleTimeoutError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failure, refused := errors.AsType[*quicgo.TransportError](err)
	switch {
	case silent:
		return context.DeadlineExceeded
	case untrusted:
		return wire.Refusal{Err: err}
	case !refused || failure.ErrorCode == quicgo.InternalError && !failure.Remote: // such as no route to the address
		return err
	case failure.ErrorCode == quicgo.ConnectionRefused:
		return wire.ErrFull
	}
	return wire.Refusal{Err: err}
}
