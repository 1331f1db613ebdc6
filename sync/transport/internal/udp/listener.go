package udp

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Listener is a host's UDP port, and the server that its connections join.
type Listener struct {
	*wire.Server
	udp  *quicgo.Transport
	idle time.Duration
}

// Listen binds an address as [wire.Address] reads it. Connections come after [Listener.Start].
func Listen(address string, idle time.Duration, limit int) (*Listener, error) {
	address, err := wire.Address(address)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	udp := &quicgo.Transport{Conn: socket}
	server := wire.NewServer(idle, limit, func() {
		udp.Close()
		socket.Close()
	})
	// Under load a client must prove its address, so that forged ones can't take all the room.
	udp.VerifySourceAddress = func(net.Addr) bool { return server.Crowded() }
	udp.ConnContext = func(ctx context.Context, _ *quicgo.ClientInfo) (context.Context, error) {
		if err := server.Reserve(); err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, server.Free)
		return ctx, nil
	}
	return &Listener{server, udp, idle}, nil
}

// Addr returns the address that was bound.
func (l *Listener) Addr() net.Addr { return l.udp.Conn.LocalAddr() }

// Start gives each connection to serve, on a goroutine of its own, until the server closes.
// If it fails, it frees the port.
func (l *Listener) Start(secure *tls.Config, settings *quicgo.Config, serve func(*quicgo.Conn)) error {
	var listener *quicgo.Listener
	listening := make(chan struct{})
	accept := func(ctx context.Context) bool {
		<-listening
		conn, err := listener.Accept(ctx)
		if err == nil {
			go serve(conn)
		}
		return err == nil
	}
	// quic-go refuses a connection if 32 are waiting to be accepted, as they are after a burst on a
	// busy machine. So each handshake adds a goroutine that waits to take one.
	reserve := l.udp.ConnContext
	l.udp.ConnContext = func(ctx context.Context, client *quicgo.ClientInfo) (context.Context, error) {
		ctx, err := reserve(ctx, client)
		if err == nil {
			go accept(ctx)
		}
		return ctx, err
	}
	listener, err := l.udp.Listen(secure, settings)
	if err != nil {
		l.udp.Conn.Close()
		return err
	}
	close(listening)
	context.AfterFunc(l.Closing(), func() { listener.Close() })
	go func() {
		for accept(context.Background()) {
		}
	}()
	return nil
}

// Pending hangs up on a connection after the idle timeout, or when the server closes, unless
// begin is called before. Only the first call of begin that is in time returns true.
func (l *Listener) Pending(conn *quicgo.Conn) (begin func() bool) {
	ctx, cancel := context.WithTimeout(l.Closing(), l.idle)
	context.AfterFunc(conn.Context(), cancel)
	return context.AfterFunc(ctx, func() { HangUp(conn) })
}

// ServeQUIC serves a client that speaks the protocol straight over QUIC, until it has gone.
func (l *Listener) ServeQUIC(conn *quicgo.Conn) {
	begin := l.Pending(conn)
	stream, err := conn.AcceptStream(conn.Context())
	if err == nil && begin() {
		l.Serve(wire.Conn{Stream: stream, Datagrams: conn, Close: func() { HangUp(conn) }})
	}
}
