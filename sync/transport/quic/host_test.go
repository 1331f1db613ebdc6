package quic_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

func TestMain(m *testing.M) { wiretest.Main(m) }

// listen returns a host, and the configuration with which to dial it.
func listen(t *testing.T, config quic.Config) (*quic.Host, quic.Config) {
	client := quic.Config{IdleTimeout: config.IdleTimeout}
	config.TLS, client.Fingerprint = wiretest.Certificate(t)
	return wiretest.Keep[*quic.Host](t)(quic.Listen("", config)), client
}

func dial(t *testing.T, addr net.Addr, config quic.Config) *quic.Client {
	return wiretest.Keep[*quic.Client](t)(quic.Dial(addr.String(), config))
}

func TestConforms(t *testing.T) {
	t.Parallel()
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		t.Parallel()
		host, config := listen(t, quic.Config{})
		return wiretest.Network(host, func() transport.Transport { return dial(t, host.Addr(), config) })
	})
}

func TestCertificatesAreVerified(t *testing.T) {
	wiretest.Trust(t, func(t *testing.T, hostTLS, clientTLS *tls.Config, fingerprint string) transport.Transport {
		host := wiretest.Keep[*quic.Host](t)(quic.Listen("", quic.Config{TLS: hostTLS}))
		return dial(t, host.Addr(), quic.Config{TLS: clientTLS, Fingerprint: fingerprint})
	})
}

func TestAnAddressWithoutAHostIsLoopbackAndShutdownFreesIt(t *testing.T) {
	first, _ := listen(t, quic.Config{})
	if err := first.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	port := fmt.Sprint(":", first.Addr().(*net.UDPAddr).Port)
	secure, fingerprint := wiretest.Certificate(t)
	host := wiretest.Keep[*quic.Host](t)(quic.Listen(port, quic.Config{TLS: secure}))
	if want := "127.0.0.1" + port; first.Addr().String() != want || host.Addr().String() != want {
		t.Errorf("listened on %v and %v", first.Addr(), host.Addr())
	}
	wiretest.Await(t, wiretest.Keep[*quic.Client](t)(quic.Dial(port, quic.Config{Fingerprint: fingerprint})), transport.Connected)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	host, _ := listen(t, quic.Config{})
	secure, _ := wiretest.Certificate(t)
	addr := host.Addr().String()
	wiretest.Refusals(t, map[string]error{
		"lan.NewCertificate": wiretest.Err(quic.Listen("", quic.Config{})),
		"host:port":          wiretest.Err(quic.Listen("7000", quic.Config{TLS: secure})),
		addr:                 wiretest.Err(quic.Listen(addr, quic.Config{TLS: secure})),
		"MaxConnections":     wiretest.Err(quic.Listen("", quic.Config{TLS: secure, MaxConnections: -1})),
		"IdleTimeout":        wiretest.Err(quic.Dial(addr, quic.Config{IdleTimeout: 10})),
		"64 hexadecimal":     wiretest.Err(quic.Dial(addr, quic.Config{Fingerprint: "abcd"})),
		"InsecureSkipVerify": wiretest.Err(quic.Dial(addr, quic.Config{TLS: &tls.Config{InsecureSkipVerify: true}})),
	})
}

func TestAFullHostSaysSo(t *testing.T) {
	host, config := listen(t, quic.Config{MaxConnections: 1})
	wiretest.Await(t, dial(t, host.Addr(), config), transport.Connected)
	wiretest.AwaitEnd(t, dial(t, host.Addr(), config), "full", true)
}

func TestSendGoesOnWhenAPeerFallsSilentAndBothEndsTimeOut(t *testing.T) {
	t.Parallel()
	host, config := listen(t, quic.Config{IdleTimeout: time.Second})
	var cut atomic.Bool
	client := dial(t, wiretest.Relay(t, host.Addr(), func(int) bool { return !cut.Load() }), config)
	peer := wiretest.Await(t, host, transport.Connected).Peer
	wiretest.Await(t, client, transport.Connected)
	cut.Store(true)
	for range 5000 { // a Send that waited would outlast the connection, and the next would fail
		if err := host.Send(peer, transport.Unreliable, make([]byte, transport.MaxUnreliable)); err != nil {
			t.Fatal(err)
		}
	}
	wiretest.AwaitEnd(t, host, "timed out", true)
	wiretest.AwaitEnd(t, client, "timed out", true)
}

func TestTheLargestMessagesCrossAnMTUOf1280(t *testing.T) {
	t.Parallel()
	host, config := listen(t, quic.Config{})
	wiretest.ExchangeTheLargest(t, host, dial(t, wiretest.Relay(t, host.Addr(), wiretest.FitsMTU1280), config))
}

func TestANameConnectsAtWhicheverAddressHasTheHost(t *testing.T) {
	for _, address := range []string{"127.0.0.1", "::1"} {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			secure, fingerprint := wiretest.Certificate(t)
			host := wiretest.Keep[*quic.Host](t)(quic.Listen(net.JoinHostPort(loopback(t, address), "0"), quic.Config{TLS: secure}))
			port := fmt.Sprint(host.Addr().(*net.UDPAddr).Port)
			other := map[string]string{"127.0.0.1": "::1", "::1": "127.0.0.1"}[address]
			silent, err := net.ListenPacket("udp", net.JoinHostPort(other, port))
			if err != nil {
				t.Skip(err)
			}
			defer silent.Close()
			client := wiretest.Keep[*quic.Client](t)(quic.DialWith(wiretest.Resolver(other, address), "game.test.:"+port, quic.Config{Fingerprint: fingerprint}))
			wiretest.Await(t, client, transport.Connected)
		})
	}
}

// loopback skips the test on a machine that lacks the address.
func loopback(t *testing.T, address string) string {
	socket, err := net.ListenPacket("udp", net.JoinHostPort(address, "0"))
	if err != nil {
		t.Skip(err)
	}
	socket.Close()
	return address
}

func TestASuspendedProcessKeepsItsPeers(t *testing.T) {
	wiretest.Suspend(t, func(idle time.Duration) (transport.Transport, transport.Transport) {
		host, config := listen(t, quic.Config{IdleTimeout: idle})
		return host, dial(t, host.Addr(), config)
	})
}

func TestADialThatIsNotAnsweredTimesOut(t *testing.T) {
	t.Parallel()
	host, config := listen(t, quic.Config{IdleTimeout: 100 * time.Millisecond})
	wiretest.AwaitEnd(t, dial(t, wiretest.Relay(t, host.Addr(), func(int) bool { return false }), config), "could not connect: timed out after 100ms", true)
}

func TestTheLastMessagesAndTheReasonSurviveLoss(t *testing.T) {
	t.Parallel()
	host, config := listen(t, quic.Config{IdleTimeout: 2 * time.Second})
	packets := 0
	client := dial(t, wiretest.Relay(t, host.Addr(), func(int) bool { packets++; return packets%7 != 0 }), config)
	peer := wiretest.Await(t, host, transport.Connected).Peer
	if err := host.Send(peer, transport.Reliable, make([]byte, 50_000)); err != nil {
		t.Fatal(err)
	}
	host.Disconnect(peer, "game over")
	wiretest.Await(t, client, transport.Connected)
	if got := len(wiretest.Await(t, client, transport.Message).Payload); got != 50_000 {
		t.Errorf("%d bytes arrived", got)
	}
	wiretest.AwaitEnd(t, client, "game over", false)
}
