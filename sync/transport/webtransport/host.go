//go:build !js

package webtransport

import (
	"cmp"
	"fmt"
	"net"
	"net/http"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/ecsgen/ecsgen/sync/transport/internal/udp"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Host is a transport.Transport that the clients of this package and of package quic dial.
// It may be used from any goroutines, though its events need a single reader.
//
// Close returns at once. Before the program exits, call Shutdown(ctx), which closes
// and waits until the clients have their last messages and the port is free.
type Host struct {
	*endpoint
	listener *udp.Listener
	origins  wire.Origins
	hasPages bool
}

// Listen returns a host on a UDP address, which answers at any path. Browsers may connect
// only as [Config.Origins] and [Config.SameOrigin] allow.
//
// Without a host name, as in ":7000", it listens on loopback only; "0.0.0.0:7000"
// admits other machines. An empty address or port 0 picks a free port.
func Listen(address string, config Config) (*Host, error) {
	h, err := listen(address, config)
	if err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	return h, nil
}

func listen(address string, config Config) (*Host, error) {
	secure, tlsErr := wire.HostTLS(config.TLS, func([]string) []string { return []string{wire.Protocol, http3.NextProtoH3} })
	origins, originsErr := wire.NewOrigins(config.Origins)
	if err := cmp.Or(tlsErr, originsErr, wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections)); err != nil {
		return nil, err
	}
	listener, err := udp.Listen(address, config.IdleTimeout, config.MaxConnections)
	if err != nil {
		return nil, err
	}
	listener.Overbook() // a browser would take a refused handshake for blocked UDP, and fall back
	h := &Host{endpoint: listener.Endpoint, listener: listener, origins: origins, hasPages: config.SameOrigin}
	settings := config.settings()
	settings.MaxIncomingStreams = 2 // the request, and the session's stream
	if err := listener.Start(secure, settings, h.serve); err != nil {
		return nil, err
	}
	return h, nil
}

// Addr returns the address that the host listens on.
func (h *Host) Addr() net.Addr { return h.listener.Addr() }

// serve returns when the connection is over. Each has an HTTP/3 server of its own, for one session.
func (h *Host) serve(conn *quicgo.Conn) {
	if conn.ConnectionState().TLS.NegotiatedProtocol == wire.Protocol {
		h.listener.ServeQUIC(conn)
		return
	}
	defer udp.HangUp(conn)
	begin := h.listener.Pending(conn)
	web := &wt.Server{
		H3:          &http3.Server{MaxHeaderBytes: 32 << 10},
		Config:      sessionLimits,
		CheckOrigin: func(*http.Request) bool { return true }, // see refusal
	}
	web.H3.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, err := web.Upgrade(w, r)
		if err != nil {
			http.Error(w, "this is a game's WebTransport: "+err.Error(), http.StatusBadRequest)
			return
		}
		stream, err := session.AcceptStream(conn.Context())
		if err != nil || !begin() {
			udp.HangUp(conn)
			return
		}
		client := wire.Conn{Stream: stream, Datagrams: session, Close: func() { udp.HangUp(conn) }}
		if why := h.refusal(r); why != nil {
			h.listener.Refuse(client, why)
			return
		}
		h.listener.Serve(client)
	})
	_ = web.ServeQUICConn(conn) // it fails only if the connection has
}

// refusal returns why a request may not join, or nil. The client is told on its stream, since a
// browser hides an HTTP status from the page, which could then not tell a refusal from blocked UDP.
func (h *Host) refusal(r *http.Request) error {
	if r.URL.Query().Get(protocolKey) != wire.Protocol {
		return fmt.Errorf("the host speaks only %s", wire.Protocol)
	}
	own := ""
	if h.hasPages {
		own = r.Host
	}
	return h.origins.Check(r.Header.Get("Origin"), own)
}
