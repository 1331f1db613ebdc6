package simnet_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

const ms = time.Millisecond

var bad = simnet.Link{Latency: 20 * ms, Jitter: 10 * ms, Loss: 0.1, Duplicate: 0.05, Reorder: 0.05}

func TestConforms(t *testing.T) {
	for name, link := range map[string]simnet.Link{"Perfect": {}, "Bad": bad} {
		t.Run(name, func(t *testing.T) {
			transporttest.Run(t, func(*testing.T) transporttest.Network {
				n := simnet.New(1, link)
				return transporttest.Network{
					Host: n.Host(),
					Dial: func() transport.Transport { return n.Dial() },
					Wait: func() { n.Advance(ms) },
				}
			})
		})
	}
}

func drain(end transport.Transport) (events []transport.Event) {
	for e, ok := end.Poll(); ok; e, ok = end.Poll() {
		e.Payload = slices.Clone(e.Payload)
		events = append(events, e)
	}
	return events
}

// connect returns a client that both ends have seen connect, and then gives it link.
func connect(n *simnet.Network, link simnet.Link) *simnet.Client {
	c := n.Dial()
	drain(c)
	drain(n.Host())
	c.SetLink(link, link)
	return c
}

func send(tb testing.TB, from transport.Transport, to transport.Peer, delivery transport.Delivery, payload []byte) {
	if err := from.Send(to, delivery, payload); err != nil {
		tb.Fatal(err)
	}
}

type arrival struct{ number, delay int } // in messages and milliseconds

// stream sends a numbered message every gap milliseconds, and lists what arrives.
func stream(t *testing.T, seed uint64, link simnet.Link, delivery transport.Delivery, count, gap int) (got []arrival, up simnet.Traffic) {
	n := simnet.New(seed, simnet.Link{})
	c := connect(n, link)
	before, _ := c.Traffic()
	for now := range count*gap + 5000 {
		if now%gap == 0 && now/gap < count {
			send(t, c, transport.Host, delivery, binary.LittleEndian.AppendUint32(nil, uint32(now/gap)))
		}
		for _, e := range drain(n.Host()) {
			number := int(binary.LittleEndian.Uint32(e.Payload))
			got = append(got, arrival{number, now - number*gap})
		}
		n.Advance(ms)
	}
	up, _ = c.Traffic()
	up.Packets -= before.Packets
	return got, up
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > want/10 {
		t.Errorf("%s is %v, want about %v", what, got, want)
	}
}

func inOrder(got []arrival) bool {
	return slices.IsSortedFunc(got, func(a, b arrival) int { return a.number - b.number })
}

func TestDatagramsMeetTheLinksOdds(t *testing.T) {
	const count = 10_000
	got, up := stream(t, 1, simnet.Link{Latency: 75 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.2}, transport.Unreliable, count, 1)
	seen, sum, least, most := map[int]bool{}, 0, math.MaxInt, 0
	for _, a := range got {
		seen[a.number], sum, least, most = true, sum+a.delay, min(least, a.delay), max(most, a.delay)
	}
	near(t, "loss", float64(count-len(seen)), count*0.1)
	near(t, "duplication", float64(len(got)-len(seen)), count*0.9*0.2)
	near(t, "the mean delay", float64(sum)/float64(len(got)), 75)
	if least != 46 || most != 105 || inOrder(got) {
		t.Errorf("delays are %d to %d ms, in order: %v", least, most, inOrder(got))
	}
	if want := (simnet.Traffic{Packets: count, Bytes: 4 * count, Lost: int64(count - len(seen))}); up != want {
		t.Errorf("counted %+v, want %+v", up, want)
	}
}

func TestReorderingNeedsNoJitter(t *testing.T) {
	got, _ := stream(t, 1, simnet.Link{Latency: 10 * ms, Reorder: 0.25}, transport.Unreliable, 4000, 1)
	if len(got) != 4000 || inOrder(got) {
		t.Errorf("%d arrived, in order: %v", len(got), inOrder(got))
	}
	near(t, "the number held back", float64(len(slices.DeleteFunc(got, func(a arrival) bool { return a.delay == 10 }))), 1000)
}

func TestALostReliablePacketCostsARoundTrip(t *testing.T) {
	const count, retry = 1000, 2*5 + 10
	got, up := stream(t, 1, simnet.Link{Latency: 5 * ms, Loss: 0.25}, transport.Reliable, count, 200)
	retries := 0
	for _, a := range got {
		if (a.delay-5)%retry != 0 {
			t.Fatalf("message %d took %d ms", a.number, a.delay)
		}
		retries += (a.delay - 5) / retry
	}
	near(t, "the number of retries", float64(retries), count*0.25/0.75)
	if want := (simnet.Traffic{Packets: int64(count + retries), Bytes: int64(4 * (count + retries)), Lost: int64(retries)}); up != want {
		t.Errorf("counted %+v, want %+v", up, want)
	}
}

func TestALostReliablePacketHoldsUpOnlyReliableOnes(t *testing.T) {
	n, link := simnet.New(1, simnet.Link{}), simnet.Link{Latency: 50 * ms}
	c := connect(n, link)
	c.Partition()
	send(t, c, transport.Host, transport.Reliable, []byte("a"))
	send(t, c, transport.Host, transport.Unreliable, []byte("x"))
	c.Heal()
	send(t, c, transport.Host, transport.Reliable, []byte("b"))
	send(t, c, transport.Host, transport.Unreliable, []byte("y"))
	for _, step := range []struct {
		wait time.Duration
		want string
	}{{50*ms - 1, ""}, {1, "y"}, {110*ms - 1, ""}, {1, "ab"}} {
		n.Advance(step.wait)
		got := ""
		for _, e := range drain(n.Host()) {
			got += string(e.Payload)
		}
		if got != step.want {
			t.Errorf("at %v got %q, want %q", n.Now().Sub(time.Unix(0, 0)), got, step.want)
		}
	}
}

func TestTheSeedDecidesEverything(t *testing.T) {
	run := func(seed uint64) []arrival {
		got, _ := stream(t, seed, bad, transport.Unreliable, 200, 1)
		return got
	}
	if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
		t.Error("one seed gave two runs, or two seeds gave one")
	}
}

func lost(events []transport.Event) bool {
	return len(events) == 1 && events[0].Kind == transport.Disconnected && events[0].Lost
}

func TestSilenceEndsAConnectionAtTheTimeout(t *testing.T) {
	for name, silence := range map[string]func(*simnet.Network, *simnet.Client){
		"Partition":    func(_ *simnet.Network, c *simnet.Client) { c.Partition() },
		"OneWay":       func(_ *simnet.Network, c *simnet.Client) { c.SetLink(simnet.Link{Loss: 1}, simnet.Link{}) },
		"HostVanishes": func(n *simnet.Network, _ *simnet.Client) { n.SetLink(simnet.Link{Loss: 1}) },
		"Vanish":       func(_ *simnet.Network, c *simnet.Client) { c.Vanish(); c.Heal() },
	} {
		n := simnet.New(1, simnet.Link{})
		c := connect(n, bad)
		silence(n, c)
		n.Advance(n.Timeout - 1)
		if early := append(drain(c), drain(n.Host())...); len(early) > 0 {
			t.Errorf("%s: before the timeout: %+v", name, early)
		}
		n.Advance(1)
		if host, client := drain(n.Host()), drain(c); !lost(host) || host[0].Peer != c.Peer() || lost(client) == (name == "Vanish") {
			t.Errorf("%s: the host got %+v and the client %+v", name, host, client)
		}
	}
}

func TestADialThatReachesNoHostYieldsOnlyDisconnected(t *testing.T) {
	n := simnet.New(1, simnet.Link{Loss: 1})
	c := n.Dial()
	n.Advance(n.Timeout)
	if got := drain(c); !lost(got) || len(drain(n.Host())) > 0 {
		t.Errorf("in a partition: %+v", got)
	}
	n.SetLink(bad)
	c = n.Dial()
	n.Host().Close()
	n.Advance(n.Timeout)
	if got := drain(c); len(got) != 1 || got[0].Reason != transport.ReasonClosed {
		t.Errorf("at a closed host: %+v", got)
	}
}

// match returns one tick of a host and ten clients that each send in both deliveries.
func match(tb testing.TB) func() {
	n := simnet.New(1, simnet.Link{})
	var clients []*simnet.Client
	for range 10 {
		clients = append(clients, connect(n, simnet.Link{Latency: 75 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.01}))
	}
	payload, host := make([]byte, 100), n.Host()
	return func() {
		n.Advance(time.Second / 60)
		for _, c := range clients {
			for delivery := range transport.Unreliable + 1 {
				send(tb, c, transport.Host, delivery, payload[:20])
				send(tb, host, c.Peer(), delivery, payload)
			}
			for _, ok := c.Poll(); ok; _, ok = c.Poll() {
			}
		}
		for _, ok := host.Poll(); ok; _, ok = host.Poll() {
		}
	}
}

func TestSteadyTrafficDoesNotAllocate(t *testing.T) {
	tick := match(t)
	for range 10_000 {
		tick()
	}
	if mallocs := alloctest.Steady(func() {
		for range 1000 {
			tick()
		}
	}); mallocs != 0 {
		t.Errorf("%v allocations in 1,000 ticks", mallocs)
	}
}

func BenchmarkTickOfTenClients(b *testing.B) {
	tick := match(b)
	for b.Loop() {
		tick()
	}
}
