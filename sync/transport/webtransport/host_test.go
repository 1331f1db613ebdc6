//go:build !js

package webtransport_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

func TestMain(m *testing.M) { wiretest.Main(m) }

// listen returns a host, and the configuration with which to dial it.
func listen(t *testing.T, config webtransport.Config) (*webtransport.Host, webtransport.Config) {
	client := webtransport.Config{IdleTimeout: config.IdleTimeout}
	config.TLS, client.Fingerprint = wiretest.Certificate(t)
	host := wiretest.Keep[*webtransport.Host](t)(webtransport.Listen(":0", config))
	if !host.Addr().(*net.UDPAddr).IP.IsLoopback() {
		t.Fatalf("listening on %v", host.Addr())
	}
	return host, client
}

func dial(t *testing.T, addr net.Addr, config webtransport.Config) *webtransport.Client {
	return wiretest.Keep[*webtransport.Client](t)(webtransport.Dial("https://"+addr.String(), config))
}

func dialQUIC(t *testing.T, addr net.Addr, config webtransport.Config) *quic.Client {
	return wiretest.Keep[*quic.Client](t)(quic.Dial(addr.String(), quic.Config{Fingerprint: config.Fingerprint}))
}

func TestConforms(t *testing.T) {
	t.Parallel()
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		t.Parallel()
		host, config := listen(t, webtransport.Config{})
		return wiretest.Network(host, func() transport.Transport { return dial(t, host.Addr(), config) })
	})
}

func TestCertificatesAreVerified(t *testing.T) {
	wiretest.Trust(t, func(t *testing.T, hostTLS, clientTLS *tls.Config, fingerprint string) transport.Transport {
		host := wiretest.Keep[*webtransport.Host](t)(webtransport.Listen("", webtransport.Config{TLS: hostTLS}))
		return dial(t, host.Addr(), webtransport.Config{TLS: clientTLS, Fingerprint: fingerprint})
	})
}

func TestTheLargestMessagesOfBothKindsOfClientCrossAnMTUOf1280(t *testing.T) {
	t.Parallel()
	host, config := listen(t, webtransport.Config{})
	wiretest.ExchangeTheLargest(t, host, dial(t, wiretest.Relay(t, host.Addr(), wiretest.FitsMTU1280), config))
	wiretest.ExchangeTheLargest(t, host, dialQUIC(t, wiretest.Relay(t, host.Addr(), wiretest.FitsMTU1280), config))
}

func TestAFullHostSaysSoToBothKindsOfClient(t *testing.T) {
	for _, connect := range []func(net.Addr, webtransport.Config) transport.Transport{
		func(addr net.Addr, config webtransport.Config) transport.Transport { return dial(t, addr, config) },
		func(addr net.Addr, config webtransport.Config) transport.Transport { return dialQUIC(t, addr, config) },
	} {
		host, config := listen(t, webtransport.Config{MaxConnections: 1})
		wiretest.Await(t, dial(t, host.Addr(), config), transport.Connected)
		wiretest.AwaitEnd(t, connect(host.Addr(), config), "could not connect: the host is full", true)
	}
}

func http3TLS(t *testing.T, config webtransport.Config) *tls.Config {
	secure, err := wire.ClientTLS(&tls.Config{NextProtos: []string{http3.NextProtoH3}}, config.Fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	return secure
}

// knock connects with the library's own client, as a page at origin would.
func knock(t *testing.T, host *webtransport.Host, config webtransport.Config, origin, protocol string) transport.Transport {
	library := wt.Transport{TLSClientConfig: http3TLS(t, config), DialAddr: loopbackDialer(t)}
	_, session, err := library.Dial(t.Context(), "https://"+host.Addr().String()+"/any?protocol="+protocol, http.Header{"Origin": {origin}})
	if err != nil {
		t.Fatal(err)
	}
	stream, err := session.OpenStream()
	conn := wire.Conn{Stream: stream, Close: func() { _ = session.CloseWithError(0, "") }}
	return wiretest.Keep[*wire.Endpoint](t)(wire.Dial(time.Minute, func(context.Context) (wire.Conn, error) { return conn, err }), nil)
}

func TestOnlyListedOriginsMayConnect(t *testing.T) {
	listed, config := listen(t, webtransport.Config{Origins: []string{"https://*.Game.test", "localhost:*"}})
	for origin, admitted := range map[string]bool{
		"":                                  true,
		"https://www.game.test":             true,
		"http://localhost:8080":             true,
		"http://www.game.test":              false,
		"https://other.test":                false,
		"null":                              false,
		"https://" + listed.Addr().String(): false,
	} {
		if client := knock(t, listed, config, origin, wire.Protocol); admitted {
			wiretest.Await(t, client, transport.Connected)
			wiretest.Await(t, listed, transport.Connected)
		} else {
			wiretest.AwaitEnd(t, client, origin+"\" is not among the host's Config.Origins", false)
		}
	}
	plain, config := listen(t, webtransport.Config{})
	wiretest.AwaitEnd(t, knock(t, plain, config, "http://localhost:8080", wire.Protocol), "Config.Origins", false)
	for _, host := range []*webtransport.Host{listed, plain} {
		if event, ok := host.Poll(); ok {
			t.Errorf("a refused page caused %+v", event)
		}
	}
}

func TestAnotherProtocolIsRefused(t *testing.T) {
	host, config := listen(t, webtransport.Config{})
	wiretest.AwaitEnd(t, knock(t, host, config, "", "ecsgen.0"), "speaks only "+wire.Protocol, false)

	plain := wiretest.Keep[*quic.Host](t)(quic.Listen("", quic.Config{TLS: certificate(t, &config)}))
	wiretest.AwaitEnd(t, dial(t, plain.Addr(), config), "no application protocol", false)
}

// certificate returns a host's configuration, and has the client pin it.
func certificate(t *testing.T, client *webtransport.Config) (secure *tls.Config) {
	secure, client.Fingerprint = wiretest.Certificate(t)
	return secure
}

func TestARequestForAPageIsAnsweredAndItsConnectionTimesOut(t *testing.T) {
	t.Parallel()
	host, config := listen(t, webtransport.Config{IdleTimeout: time.Second})
	conn, err := loopbackDialer(t)(t.Context(), host.Addr().String(), http3TLS(t, config), nil)
	if err != nil {
		t.Fatal(err)
	}
	web := http.Client{Transport: new(http3.Transport).NewClientConn(conn)}
	response, err := web.Get("https://" + host.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusBadRequest || !strings.Contains(string(body), "a game's WebTransport") {
		t.Errorf("got %s: %s", response.Status, body)
	}
	<-conn.Context().Done()
	if closed, ok := errors.AsType[*quicgo.ApplicationError](context.Cause(conn.Context())); !ok || !closed.Remote {
		t.Errorf("the connection ended with %v", context.Cause(conn.Context()))
	}
}

// loopbackDialer returns a function that dials from a port on loopback.
func loopbackDialer(t *testing.T) func(context.Context, string, *tls.Config, *quicgo.Config) (*quicgo.Conn, error) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	return func(ctx context.Context, address string, secure *tls.Config, settings *quicgo.Config) (*quicgo.Conn, error) {
		return quicgo.Dial(ctx, socket, net.UDPAddrFromAddrPort(netip.MustParseAddrPort(address)), secure, settings)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	type config = webtransport.Config
	host, _ := listen(t, config{})
	secure, _ := wiretest.Certificate(t)
	addr := host.Addr().String()
	url := "https://" + addr
	wiretest.Refusals(t, map[string]error{
		"lan.NewCertificate":        wiretest.Err(webtransport.Listen("", config{})),
		addr:                        wiretest.Err(webtransport.Listen(addr, config{TLS: secure})),
		`origin "game.test/"`:       wiretest.Err(webtransport.Listen("", config{TLS: secure, Origins: []string{"game.test/"}})),
		"MaxConnections":            wiretest.Err(webtransport.Listen("", config{TLS: secure, MaxConnections: -1})),
		"such as https://":          wiretest.Err(webtransport.Dial(addr, config{})),
		`#pin" is not a URL`:        wiretest.Err(webtransport.Dial(url+"#pin", config{})),
		`fallback "/play" is not a`: wiretest.Err(webtransport.Dial(url, config{Fallback: "/play"})),
		"FallbackDelay":             wiretest.Err(webtransport.Dial(url, config{Fallback: "ws://" + addr, FallbackDelay: -1})),
		"IdleTimeout":               wiretest.Err(webtransport.Dial(url, config{IdleTimeout: 10})),
		"64 hexadecimal":            wiretest.Err(webtransport.Dial(url, config{Fingerprint: "abcd"})),
		"InsecureSkipVerify":        wiretest.Err(webtransport.Dial(url, config{TLS: &tls.Config{InsecureSkipVerify: true}})),
	})
}
