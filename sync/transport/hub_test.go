package transport_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

func TestHubConforms(t *testing.T) {
	transporttest.Run(t, func(*testing.T) transporttest.Network {
		hub := transport.NewHub()
		return transporttest.Network{Host: hub, Dial: hub.Dial}
	})
}

func drain(ends ...transport.Transport) (events int) {
	for _, end := range ends {
		for _, ok := end.Poll(); ok; _, ok = end.Poll() {
			events++
		}
	}
	return events
}

func TestSendingWaitsForTheConnectedEvent(t *testing.T) {
	host, client := transport.NewPair()
	if err := client.Send(transport.Host, transport.Reliable, nil); !errors.Is(err, transport.ErrNotConnected) {
		t.Errorf("before Poll: %v", err)
	}
	drain(client)
	if err := client.Send(transport.Host, transport.Reliable, nil); err != nil {
		t.Errorf("after Poll: %v", err)
	}
	for _, want := range []transport.EventKind{transport.Connected, transport.Message} {
		if event, _ := host.Poll(); event.Kind != want || event.Peer != 1 {
			t.Errorf("got %+v, want kind %d from peer 1", event, want)
		}
	}
}

func TestSoloHasNoPeers(t *testing.T) {
	solo := transport.NewSolo()
	if err := solo.Send(transport.Host, transport.Reliable, nil); !errors.Is(err, transport.ErrNotConnected) || drain(solo) != 0 {
		t.Errorf("Send returned %v, or Poll yielded an event", err)
	}
}

func TestDialingAClosedHubYieldsOnlyDisconnected(t *testing.T) {
	hub := transport.NewHub()
	hub.Close()
	client := hub.Dial()
	if event, _ := client.Poll(); event.Kind != transport.Disconnected || event.Reason != transport.ReasonClosed || drain(client, hub) != 0 {
		t.Errorf("got %+v, or further events", event)
	}
}

func TestEmptyMessagesFillTheQueueToo(t *testing.T) {
	host, client := transport.NewPair()
	drain(host, client)
	for range transport.MaxQueued {
		if errors.Is(host.Send(1, transport.Reliable, nil), transport.ErrQueueFull) {
			return
		}
	}
	t.Error("the queue has no end")
}

func TestClientsRunOnTheirOwnGoroutines(t *testing.T) {
	const clients, rounds = 8, 300
	hub := transport.NewHub()
	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			client := hub.Dial()
			defer client.Close()
			for count := range uint32(rounds) {
				if event := await(client); count > 0 && binary.LittleEndian.Uint32(event.Payload) != count-1 {
					t.Errorf("echo %d was %v", count-1, event.Payload)
				}
				if err := client.Send(transport.Host, transport.Reliable, binary.LittleEndian.AppendUint32(nil, count)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	var seen [transport.Disconnected + 1]int
	for seen[transport.Disconnected] < clients {
		event := await(hub)
		seen[event.Kind]++
		if event.Kind == transport.Message {
			if err := hub.Send(event.Peer, transport.Reliable, event.Payload); err != nil && !errors.Is(err, transport.ErrNotConnected) {
				t.Fatal(err)
			}
		}
	}
	running.Wait()
	if seen[transport.Message] != clients*rounds {
		t.Errorf("%d messages arrived, want %d", seen[transport.Message], clients*rounds)
	}
}

func await(end transport.Transport) transport.Event {
	for {
		if event, ok := end.Poll(); ok {
			return event
		}
		runtime.Gosched()
	}
}

// exchange returns one tick's traffic, both ways and in both deliveries.
func exchange(tb testing.TB) func() {
	host, client := transport.NewPair()
	drain(host, client)
	payload := make([]byte, 64)
	return func() {
		for _, delivery := range []transport.Delivery{transport.Reliable, transport.Unreliable} {
			if host.Send(1, delivery, payload) != nil || client.Send(transport.Host, delivery, payload) != nil {
				tb.Fatal("Send failed")
			}
		}
		if drain(host, client) != 4 {
			tb.Fatal("a message is missing")
		}
	}
}

func TestSteadyTrafficDoesNotAllocate(t *testing.T) {
	tick := exchange(t)
	if mallocs := alloctest.Steady(func() {
		for range 1000 {
			tick()
		}
	}); mallocs != 0 {
		t.Errorf("%v allocations in 1,000 ticks", mallocs)
	}
}

func BenchmarkExchange(b *testing.B) {
	tick := exchange(b)
	for b.Loop() {
		tick()
	}
}
