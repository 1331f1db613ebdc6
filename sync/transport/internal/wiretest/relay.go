package wiretest

import (
	"bytes"
	"errors"
	"net"
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Relay passes UDP packets between one client and the host, if pass says so.
func Relay(t *testing.T, host net.Addr, pass func(size int) bool) net.Addr {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	go func() {
		var client net.Addr
		packet := make([]byte, 2048)
		for n, from, err := socket.ReadFrom(packet); err == nil; n, from, err = socket.ReadFrom(packet) {
			to := client
			if from.String() != host.String() {
				client, to = from, host
			}
			if pass(n) {
				_, _ = socket.WriteTo(packet[:n], to)
			}
		}
	}()
	return socket.LocalAddr()
}

// FitsMTU1280 reports whether a UDP payload crosses the narrowest link that IPv6 allows.
func FitsMTU1280(size int) bool {
	const ipv6AndUDP = 40 + 8 // IPv4's header is shorter
	return ipv6AndUDP+size <= 1280
}

// ExchangeTheLargest waits for a connection, and sends the largest message of each delivery once each way.
func ExchangeTheLargest(t *testing.T, host, client transport.Transport) {
	t.Helper()
	peer := Await(t, host, transport.Connected).Peer
	Await(t, client, transport.Connected)
	for i, size := range []int{transport.Reliable: transport.MaxReliable, transport.Unreliable: transport.MaxUnreliable} {
		delivery, payload := transport.Delivery(i), bytes.Repeat([]byte{1, 2, 3, 0xff}, size/4)
		if err := errors.Join(host.Send(peer, delivery, payload), client.Send(transport.Host, delivery, payload)); err != nil {
			t.Fatal(err)
		}
		for _, end := range []transport.Transport{host, client} {
			if got := Await(t, end, transport.Message); got.Delivery != delivery || !bytes.Equal(got.Payload, payload) {
				t.Errorf("%d bytes were sent, and %d others arrived with delivery %d", size, len(got.Payload), got.Delivery)
			}
		}
	}
}
