//go:build !js

package link

import (
	"crypto/tls"
	"net/url"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
)

// A Port is where a player hosts. Each of its matches is joined by the same address.
type Port struct {
	Address string

	secure      *tls.Config
	fingerprint string
}

// Listen returns a QUIC host, and the address that joins it. The last one must have shut down.
func (p *Port) Listen() (t transport.Transport, join string, err error) {
	if p.secure == nil {
		if p.secure, p.fingerprint, err = lan.NewCertificate(); err != nil {
			return nil, "", err
		}
	}
	host, err := quic.Listen(p.Address, quic.Config{TLS: p.secure})
	if err != nil {
		return nil, "", err
	}
	p.Address = host.Addr().String()
	return host, (&url.URL{Scheme: "quic", Host: p.Address, Fragment: p.fingerprint}).String(), nil
}

func dialQUIC(address, fingerprint string) (transport.Transport, error) {
	return quic.Dial(address, quic.Config{Fingerprint: fingerprint})
}
