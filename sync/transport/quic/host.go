package quic

import (
	"context"
	"fmt"
	"net"

	quicgo "github.com/quic-go/quic-go"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Host is a transport.Transport that clients dial. It may be used from any
// goroutines, though its events need a single reader.
//
// Close returns at once. Before the program exits, call Shutdown(ctx), which closes
// and waits until the clients have their last messages and the port is free.
type Host struct {
	*endpoint
	addr net.Addr
}

// Listen returns a host on a UDP address. Without a host name, as in ":7000", it
// listens on loopback only; "0.0.0.0:7000" admits other machines. An empty address
// or port 0 picks a free port.
func Listen(address string, config Config) (*Host, error) {
	h, err := listen(address, config)
	if err != nil {
		return nil, fmt.Errorf("quic: %w", err)
	}
	return h, nil
}

func listen(address string, config Config) (*Host, error) {
	if err := wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections); err != nil {
		return nil, err
	}
	secure, err := wire.HostTLS(config.TLS, func([]string) []string { return []string{wire.Protocol} })
	if err != nil {
		return nil, err
	}
	if address, err = wire.Address(address); err != nil {
		return nil, err
	}
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}

	udp := &quicgo.Transport{Conn: socket}
	server := wire.NewServer(config.IdleTimeout, config.MaxConnections, func() {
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
	listener, err := udp.Listen(secure, config.quic(1))
	if err != nil {
		socket.Close()
		return nil, err
	}
	context.AfterFunc(server.Closing(), func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept(context.Background())
			if err != nil {
				return
			}
			go serve(server, conn, config)
		}
	}()
	return &Host{server.Endpoint, socket.LocalAddr()}, nil
}

func serve(server *wire.Server, conn *quicgo.Conn, config Config) {
	ctx, cancel := context.WithTimeout(server.Closing(), config.IdleTimeout)
	stream, err := conn.AcceptStream(ctx)
	cancel()
	if err != nil {
		hangUp(conn)
		return
	}
	server.Serve(wire.Conn{Stream: stream, Datagrams: conn, Close: func() { hangUp(conn) }})
}

// Addr returns the address that the host listens on.
func (h *Host) Addr() net.Addr { return h.addr }
