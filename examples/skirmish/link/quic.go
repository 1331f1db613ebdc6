//go:build !js

package link

import (
	"crypto/tls"
	"net/url"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
)

// Listen returns a QUIC host, and the address that joins it. If secure is nil it makes a certificate.
func Listen(address string, secure *tls.Config) (t transport.Transport, join string, err error) {
	u := url.URL{Scheme: "quic"}
	if secure == nil {
		if secure, u.Fragment, err = lan.NewCertificate(); err != nil {
			return nil, "", err
		}
	}
	host, err := quic.Listen(address, quic.Config{TLS: secure})
	if err != nil {
		return nil, "", err
	}
	u.Host = host.Addr().String()
	return host, u.String(), nil
}

func dialQUIC(address, fingerprint string) (transport.Transport, error) {
	return quic.Dial(address, quic.Config{Fingerprint: fingerprint})
}
