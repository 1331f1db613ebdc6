package simnet_test

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// arrivals is what came of one kind of message.
type arrivals struct {
	count  int
	oldest time.Duration
}

// overload queues bulk reliable messages, and then sends rate unreliable ones a second
// for ten seconds. Each is 1,000 bytes on the wire, and the link passes 100 a second.
func overload(t *testing.T, link simnet.Link, bulk, rate int) (reliable, unreliable arrivals) {
	t.Helper()
	network := simnet.New(1, simnet.Link{})
	host, client := network.Host(), network.Dial()
	host.Poll()
	client.Poll()
	link.Bandwidth = 100_000
	network.SetLink(link)
	send := func(delivery transport.Delivery, at int) {
		payload := make([]byte, 950)
		payload[0], payload[1] = byte(at), byte(at>>8)
		if err := host.Send(client.Peer(), delivery, payload); err != nil {
			t.Fatal(err)
		}
	}
	for range bulk {
		send(transport.Reliable, 0)
	}
	for ms := range 10_000 {
		if rate > 0 && ms%(1000/rate) == 0 {
			send(transport.Unreliable, ms)
		}
		network.Advance(time.Millisecond)
		for event, ok := client.Poll(); ok; event, ok = client.Poll() {
			kind := &reliable
			if event.Delivery == transport.Unreliable {
				kind = &unreliable
			}
			sent := int(event.Payload[0]) | int(event.Payload[1])<<8
			kind.count++
			kind.oldest = max(kind.oldest, time.Duration(ms+1-sent)*time.Millisecond)
		}
	}
	return reliable, unreliable
}

func TestBandwidthIsShared(t *testing.T) {
	const ms = time.Millisecond
	for _, test := range []struct {
		name                 string
		link                 simnet.Link
		bulk, rate           int
		reliable, unreliable int
		oldest               time.Duration // of the unreliable
	}{
		{"bulk alone", simnet.Link{}, 1020, 0, 1000, 0, 0},
		{"datagrams that fit", simnet.Link{}, 0, 50, 0, 500, 10 * ms},
		{"too many datagrams", simnet.Link{}, 0, 200, 0, 1000, 110 * ms},
		{"a longer queue", simnet.Link{Queue: time.Second}, 0, 200, 0, 1000, 1010 * ms},
		{"bulk takes what is left", simnet.Link{}, 1000, 20, 800, 200, 20 * ms},
		{"both want all", simnet.Link{}, 1000, 200, 500, 500, 120 * ms},
		{"a stream falls behind", simnet.Link{Stream: true}, 0, 200, 0, 1000, 5005 * ms},
		{"a stream behind bulk", simnet.Link{Stream: true}, 300, 50, 300, 500, 3010 * ms},
	} {
		reliable, unreliable := overload(t, test.link, test.bulk, test.rate)
		if reliable.count != test.reliable || unreliable != (arrivals{test.unreliable, test.oldest}) {
			t.Errorf("%s: %d reliable and %v unreliable arrived, want %d and {%d %v}",
				test.name, reliable.count, unreliable, test.reliable, test.unreliable, test.oldest)
		}
	}
}

func TestLostPacketGoesAheadOfTheQueue(t *testing.T) {
	reliable, _ := overload(t, simnet.Link{Latency: 50 * time.Millisecond, Loss: 0.1}, 1020, 0)
	if reliable.count < 950 || reliable.count > 1000 {
		t.Errorf("%d messages arrived, want nearly 1,000", reliable.count)
	}
}
