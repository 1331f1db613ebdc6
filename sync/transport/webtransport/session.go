//go:build !js

package webtransport

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/url"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/udp"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// sessionLimits has every limit set, because Safari connects only to a host that announces all three.
var sessionLimits = &wt.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: transport.MaxQueued}

// settings adds what HTTP/3 and WebTransport need of QUIC.
func (c Config) settings() *quicgo.Config {
	settings := udp.Settings(c.IdleTimeout)
	settings.MaxIncomingUniStreams = 8 // HTTP/3 has three, and a browser may add some of reserved types
	settings.EnableStreamResetPartialDelivery, settings.RequireStreamCreditRelease = true, true
	return settings
}

func opener(target *url.URL, config Config) (wire.Opener, error) {
	secure, err := wire.ClientTLS(config.TLS, config.Fingerprint)
	if err != nil {
		return nil, err
	}
	secure.NextProtos = []string{http3.NextProtoH3}
	address := net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), "443"))
	return udp.Opener(net.DefaultResolver, address, secure, config.settings(), func(ctx context.Context, conn *quicgo.Conn) (io.ReadWriter, wire.Datagrams, error) {
		session, err := openSession(ctx, conn, target)
		if err != nil {
			return nil, nil, err
		}
		stream, err := session.OpenStreamSync(ctx)
		return stream, session, err
	}), nil
}

func openSession(ctx context.Context, conn *quicgo.Conn, target *url.URL) (*wt.Session, error) {
	client, err := (&wt.Transport{Config: sessionLimits}).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	response, session, err := client.Dial(ctx, target.String(), nil)
	switch {
	case err != nil && response != nil:
		return nil, wire.StatusError(response)
	case errors.As(err, new(*wt.RequirementsNotMetError)):
		return nil, wire.Refusal{Err: err}
	}
	return session, err
}
