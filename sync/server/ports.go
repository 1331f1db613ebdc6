package server

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

// silenceLimit is how long a connection may be silent, or take over its hello. A page is silent
// while a slow device draws its first frame.
const silenceLimit = 30 * time.Second

// ports are what a server listens on.
type ports struct {
	tcp     net.Listener
	metrics net.Listener // nil unless asked for
	sockets *websocket.Host
	// host has the clients of every transport.
	host        transport.Transport
	fingerprint string
}

func bind(c Config) (_ *ports, err error) {
	p, secure := new(ports), c.TLS
	if secure == nil {
		if secure, p.fingerprint, err = lan.NewCertificate(); err != nil {
			return nil, err
		}
	}
	if p.sockets, err = websocket.NewHost(websocket.Config{Origins: c.Origins, IdleTimeout: silenceLimit, MaxConnections: c.MaxConnections}); err != nil {
		return nil, err
	}
	if c.Metrics != "" {
		if p.metrics, err = listenTCP(c.Metrics); err != nil {
			return nil, fmt.Errorf("for metrics: %w", err)
		}
	}
	// A port that the system picks for TCP may be taken for UDP.
	for tries := 1; ; tries++ {
		err = p.bindBoth(c, secure)
		if _, port, _ := net.SplitHostPort(cmp.Or(c.Address, ":0")); err == nil || port != "0" || tries == 8 {
			break
		}
	}
	if err != nil && p.metrics != nil {
		p.metrics.Close()
	}
	return p, err
}

func (p *ports) bindBoth(c Config, secure *tls.Config) (err error) {
	if p.tcp, err = listenTCP(c.Address); err != nil {
		return err
	}
	udp, err := webtransport.Listen(p.tcp.Addr().String(), webtransport.Config{
		TLS: secure, IdleTimeout: silenceLimit, MaxConnections: c.MaxConnections, SameOrigin: true,
		Origins: append(slices.Clone(c.Origins), "localhost:"+p.port()), // see udpAddress
	})
	if err != nil {
		p.tcp.Close()
		return err
	}
	p.host = transport.Merge(udp, p.sockets)
	return nil
}

func (p *ports) port() string {
	_, port, _ := net.SplitHostPort(p.tcp.Addr().String())
	return port
}

// udpAddress returns where a browser that asked this HTTP host should dial. For WebTransport,
// Chromium tries only the first address of localhost, which may not be the one that was bound.
func (p *ports) udpAddress(httpHost string) string {
	if httpHost != "localhost:"+p.port() {
		return httpHost
	}
	if bound := p.tcp.Addr().(*net.TCPAddr); !bound.IP.IsUnspecified() {
		return bound.String()
	}
	return net.JoinHostPort("127.0.0.1", p.port())
}

// listenTCP reads an address as the transports do.
func listenTCP(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return nil, fmt.Errorf("%w; write it as host:port or :port", err)
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
}
