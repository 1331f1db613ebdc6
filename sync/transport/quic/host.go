package quic

import (
	"fmt"
	"net"

	"github.com/ecsgen/ecsgen/sync/transport/internal/udp"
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
	settings := udp.Settings(config.IdleTimeout)
	settings.MaxIncomingStreams = 1
	listener, err := udp.Listen(address, config.IdleTimeout, config.MaxConnections)
	if err != nil {
		return nil, err
	}
	if err := listener.Start(secure, settings, listener.ServeQUIC); err != nil {
		return nil, err
	}
	return &Host{listener.Endpoint, listener.Addr()}, nil
}

// Addr returns the address that the host listens on.
func (h *Host) Addr() net.Addr { return h.addr }
