package udp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// A Setup opens a client's stream and datagrams on a new connection.
type Setup func(context.Context, *quicgo.Conn) (io.ReadWriter, wire.Datagrams, error)

// Opener returns the means to connect to "name:port", at whichever of its addresses answers first.
func Opener(resolver *net.Resolver, address string, secure *tls.Config, settings *quicgo.Config, setup Setup) wire.Opener {
	name, _, _ := net.SplitHostPort(address) // the look-up reports a bad address
	secure = secure.Clone()
	secure.ServerName = cmp.Or(secure.ServerName, name)
	return func(ctx context.Context) (wire.Conn, error) {
		return wire.Race(ctx, resolver, address, func(ctx context.Context, address string) (wire.Conn, error) {
			return open(ctx, address, secure, settings, setup)
		}, func(conn wire.Conn) { conn.Close() })
	}
}

func open(ctx context.Context, address string, secure *tls.Config, settings *quicgo.Config, setup Setup) (wire.Conn, error) {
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
	conn, err := quicgo.Dial(ctx, socket, remote, secure, settings)
	if err != nil {
		socket.Close()
		return wire.Conn{}, explain(err)
	}
	release := func() {
		HangUp(conn)
		socket.Close()
	}
	// Not every step of a setup watches the context, but each ends with the connection.
	stop := context.AfterFunc(ctx, func() { HangUp(conn) })
	stream, datagrams, err := setup(ctx, conn)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		release()
		return wire.Conn{}, err
	}
	return wire.Conn{Stream: stream, Datagrams: datagrams, Close: release}, nil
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
