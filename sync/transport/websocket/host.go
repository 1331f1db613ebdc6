//go:build !js

package websocket

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"

	ws "github.com/coder/websocket"
	"golang.org/x/net/netutil"

	"github.com/ecsgen/ecsgen/sync/transport/internal/socket"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// Host is a transport.Transport that clients dial, and the [http.Handler] that
// admits them. It may be used from any goroutines, though its events need a single reader.
//
// Close returns at once. Before the program exits, call Shutdown(ctx), which closes
// and waits until the clients have their last messages and the port is free.
type Host struct {
	*endpoint
	server  *wire.Server
	origins wire.Origins
	addr    net.Addr
}

// NewHost returns a host to mount in your own HTTP server, which decides about TLS.
// Browsers may connect from that server's pages, and from [Config.Origins].
func NewHost(config Config) (*Host, error) {
	h, err := newHost(&config, func() {})
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	return h, nil
}

func newHost(config *Config, release func()) (*Host, error) {
	if err := wire.CheckLimits(&config.IdleTimeout, &config.MaxConnections); err != nil {
		return nil, err
	}
	origins, err := wire.NewOrigins(config.Origins)
	if err != nil {
		return nil, err
	}
	server := wire.NewServer(config.IdleTimeout, config.MaxConnections, release)
	return &Host{endpoint: server.Endpoint, server: server, origins: origins}, nil
}

// Listen returns a host with an HTTP server of its own, which answers at any path.
// Browsers may connect only from [Config.Origins].
//
// Without a host name, as in ":7000", it listens on loopback only; "0.0.0.0:7000"
// admits other machines. An empty address or port 0 picks a free port.
func Listen(address string, config Config) (*Host, error) {
	h, err := listen(address, config)
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	return h, nil
}

func listen(address string, config Config) (*Host, error) {
	web := &http.Server{MaxHeaderBytes: 32 << 10, ErrorLog: log.New(io.Discard, "", 0)}
	var listener net.Listener
	h, err := newHost(&config, func() {
		web.Close()
		listener.Close() // in case Serve has yet to start
	})
	if err != nil {
		return nil, err
	}
	if listener, err = bind(address, config); err != nil {
		return nil, err
	}
	h.addr, web.ReadTimeout, web.WriteTimeout = listener.Addr(), config.IdleTimeout, config.IdleTimeout
	web.Handler = h
	go web.Serve(listener) //nolint:errcheck // it returns when the host has closed
	return h, nil
}

func bind(address string, config Config) (net.Listener, error) {
	address, err := wire.Address(address)
	if err == nil && config.TLS != nil {
		config.TLS, err = wire.HostTLS(config.TLS, withoutHTTP2)
	}
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	// Twice the limit leaves sockets on which to say that the host is full.
	listener = netutil.LimitListener(listener, 2*config.MaxConnections)
	if config.TLS != nil {
		listener = tls.NewListener(listener, config.TLS)
	}
	return listener, nil
}

// withoutHTTP2 keeps clients on HTTP/1.1, which alone can upgrade to a WebSocket.
func withoutHTTP2(protocols []string) []string {
	return slices.DeleteFunc(protocols, func(name string) bool { return name == "h2" })
}

// Addr returns the address that [Listen] listens on, or nil after [NewHost].
func (h *Host) Addr() net.Addr { return h.addr }

// ServeHTTP admits a client, and returns when it has gone.
func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !offersProtocol(r) {
		http.Error(w, "this is a game's WebSocket, and it speaks only "+wire.Protocol, http.StatusBadRequest)
		return
	}
	// The server of Listen has no pages, so an origin equal to its Host header can only be a
	// stranger's name, pointed at this address.
	own := r.Host
	if h.addr != nil {
		own = ""
	}
	if err := h.origins.Check(r.Header.Get("Origin"), own); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if err := h.server.Reserve(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer h.server.Free()
	options := ws.AcceptOptions{Subprotocols: []string{wire.Protocol}, InsecureSkipVerify: true} // of the origin, which was checked above
	if conn, err := ws.Accept(w, r, &options); err == nil {                                      // or Accept has answered
		h.server.Serve(socket.Stream(conn))
	}
}

func offersProtocol(r *http.Request) bool {
	offers := strings.Split(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",")
	return slices.ContainsFunc(offers, func(offer string) bool { return strings.TrimSpace(offer) == wire.Protocol })
}
