package wire

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
)

const ms = time.Millisecond

// route is a network with buffers that never fill, like a proxy's.
type route struct {
	rate    int // bytes a second
	latency time.Duration
	loss    int           // every so many datagrams is lost
	detour  time.Duration // more latency after the first second
}

type packet struct {
	bytes []byte
	at    time.Time
}

// lane is one direction of a stream, or of the datagrams beside it.
type lane struct {
	route
	start   time.Time
	mu      sync.Mutex
	idleAt  time.Time
	count   int
	packets chan packet
}

func (p route) lane() *lane {
	return &lane{route: p, start: time.Now(), packets: make(chan packet, 1<<14)}
}

func (l *lane) Write(bytes []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idleAt = time.Now().Add(max(0, time.Until(l.idleAt)) + time.Duration(len(bytes))*time.Second/time.Duration(l.rate))
	at := l.idleAt.Add(l.latency)
	if time.Since(l.start) > time.Second {
		at = at.Add(l.detour)
	}
	l.packets <- packet{slices.Clone(bytes), at}
	return len(bytes), nil
}

func (l *lane) SendDatagram(bytes []byte) error {
	l.count++
	if l.loss > 0 && l.count%l.loss == 0 {
		return nil
	}
	_, err := l.Write(bytes)
	return err
}

func (l *lane) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	select {
	case p := <-l.packets:
		select {
		case <-time.After(time.Until(p.at)):
			return p.bytes, nil
		case <-ctx.Done():
		}
	case <-ctx.Done():
	}
	return nil, net.ErrClosed
}

type datagramLanes struct{ out, in *lane }

func (d datagramLanes) SendDatagram(bytes []byte) error { return d.out.SendDatagram(bytes) }

func (d datagramLanes) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	return d.in.ReceiveDatagram(ctx)
}

func streamConn(out, in *lane) Conn {
	reader, writer := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for bytes, err := in.ReceiveDatagram(ctx); err == nil; bytes, err = in.ReceiveDatagram(ctx) {
			_, _ = writer.Write(bytes)
		}
	}()
	return Conn{Stream: struct {
		io.Reader
		io.Writer
	}{reader, out}, Close: func() { cancel(); writer.Close() }}
}

// flow is what arrived of one delivery.
type flow struct {
	rate   int // bytes a second
	oldest time.Duration
}

// offer sends rate bytes a second unreliably, and a reliable message of bulk bytes in
// every tick that has room. It measures the last five of ten seconds.
func offer(t *testing.T, p route, datagrams bool, rate, bulk int) (flows [2]flow) {
	down, up := p.lane(), p.lane()
	near, far := streamConn(down, up), streamConn(up, down)
	if datagrams {
		down, up = p.lane(), p.lane()
		near.Datagrams, far.Datagrams = datagramLanes{down, up}, datagramLanes{up, down}
	}
	host := newServer(t)
	go host.Serve(near)
	client := wiretest.Keep[*Endpoint](t)(Dial(idle, func(context.Context) (Conn, error) { return far, nil }), nil)
	t.Cleanup(func() { near.Close(); far.Close() })
	peer := wiretest.Await(t, host, transport.Connected).Peer
	wiretest.Await(t, client, transport.Connected)

	const tick, ticks = 20 * ms, 500
	payload := make([]byte, max(bulk, 1000))
	for now, sent := 0, 0; now < ticks; now++ {
		binary.LittleEndian.PutUint16(payload, uint16(now))
		_ = host.Send(peer, transport.Reliable, payload[:bulk]) // bulk fills the queue
		for ; sent < rate*now/50; sent += 1000 {
			if err := host.Send(peer, transport.Unreliable, payload[:1000]); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(tick)
		for event, ok := client.Poll(); ok; event, ok = client.Poll() {
			if event.Kind != transport.Message {
				t.Fatalf("got %+v", event)
			}
			if f := &flows[event.Delivery]; now >= ticks/2 {
				f.rate += len(event.Payload) / 5
				f.oldest = max(f.oldest, time.Duration(now+1-int(binary.LittleEndian.Uint16(event.Payload)))*tick)
			}
		}
	}
	return flows
}

func TestTheWindowKeepsQueuesShortAndTheLinkBusy(t *testing.T) {
	for name, test := range map[string]struct {
		route                route
		rate, bulk           int
		reliable, unreliable int           // the least that must arrive in a second
		oldest               time.Duration // of the unreliable, and of the reliable unless they are bulk
	}{
		"Thin":         {route{rate: 64_000, latency: 25 * ms}, 128_000, 2, 0, 60_000, 400 * ms},
		"Flooded":      {route{rate: 64_000, latency: 25 * ms}, 2_000_000, 2, 0, 60_000, 400 * ms},
		"VeryThin":     {route{rate: 8000, latency: 25 * ms}, 128_000, 2, 0, 7000, 1500 * ms},
		"Wide":         {route{rate: 10_000_000, latency: 100 * ms}, 500_000, 2, 0, 500_000, 120 * ms},
		"Rerouted":     {route{rate: 10_000_000, latency: 10 * ms, detour: 200 * ms}, 50_000, 2, 0, 49_000, 220 * ms},
		"BesideBulk":   {route{rate: 64_000, latency: 25 * ms}, 10_000, 40_000, 48_000, 9000, 500 * ms},
		"BothWantAll":  {route{rate: 64_000, latency: 25 * ms}, 128_000, 40_000, 24_000, 20_000, 500 * ms},
		"BulkAlone":    {route{rate: 2_000_000, latency: 50 * ms}, 0, 100_000, 1_900_000, 0, 0},
		"MarksAreLost": {route{rate: 64_000, latency: 25 * ms, loss: 2}, 0, 40_000, 56_000, 0, 0},
	} {
		for channels, datagrams := range map[string]bool{"Stream": false, "Datagrams": true} {
			t.Run(name+"/"+channels, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					flows := offer(t, test.route, datagrams, test.rate, test.bulk)
					reliable, unreliable := flows[transport.Reliable], flows[transport.Unreliable]
					if reliable.rate < test.reliable || unreliable.rate < test.unreliable {
						t.Errorf("%d reliable and %d unreliable bytes arrived in a second", reliable.rate, unreliable.rate)
					}
					if unreliable.oldest > test.oldest || test.reliable == 0 && (reliable.oldest == 0 || reliable.oldest > test.oldest) {
						t.Errorf("reliable messages took up to %v, and unreliable ones %v", reliable.oldest, unreliable.oldest)
					}
				})
			})
		}
	}
}
