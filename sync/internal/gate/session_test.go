package gate

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

var config = Config{Protocol: "test/1", Longest: 100 << 10, Config: session.Config{GameVersion: "1.0", MaxPlayers: 3}}

// A room is a host and its clients, with the last event that each has seen.
type room struct {
	t    testing.TB
	now  time.Time
	hub  *transport.Hub
	host *Host
	last map[any]Event
	seen []Event // by the host
}

func newRoom(t testing.TB, limits session.Limits) *room {
	c, hub := config, transport.NewHub()
	c.Limits = limits
	host, err := NewHost(syncdata.NewWorld().World, hub, c)
	if err != nil {
		t.Fatal(err)
	}
	return &room{t: t, hub: hub, host: host, last: map[any]Event{}}
}

type poller interface {
	Poll(time.Time) (Event, bool)
}

func (r *room) pump(ends ...poller) {
	for _, end := range slices.Repeat(ends, 3) {
		for e, ok := end.Poll(r.now); ok; e, ok = end.Poll(r.now) {
			e.Payload = slices.Clone(e.Payload)
			if r.last[end] = e; end == r.host {
				r.seen = append(r.seen, e)
			}
		}
	}
}

// wait lets time pass, in which only these ends poll.
func (r *room) wait(d time.Duration, ends ...poller) {
	for range d / time.Second {
		r.now = r.now.Add(time.Second)
		r.pump(ends...)
	}
}

func (r *room) client(w *ecs.World, c Config) *Client {
	client, err := NewClient(w, r.hub.Dial(), c)
	if err != nil {
		r.t.Fatal(err)
	}
	return client
}

func (r *room) join() *Client {
	client := r.client(syncdata.NewWorld().World, config)
	r.pump(r.host, client)
	return client
}

// raw connects and sends first in place of a hello.
func (r *room) raw(first []byte) {
	link := r.hub.Dial()
	link.Poll()
	if err := link.Send(transport.Host, transport.Reliable, first); err != nil {
		r.t.Fatal(err)
	}
	r.pump(r.host)
}

func (r *room) want(end poller, kind Kind, reason string) {
	r.t.Helper()
	if e := r.last[end]; e.Kind != kind || !strings.Contains(e.Reason, reason) {
		r.t.Errorf("got %+v, want kind %d with %q", e, kind, reason)
	}
}

func TestTheHandshakeNamesWhatDiffers(t *testing.T) {
	same := syncdata.NewWorld().World
	for _, c := range []struct {
		world  *ecs.World
		config Config
		want   string
	}{
		{same, Config{Protocol: "test/2"}, `the protocol version differs (host "test/1", client "test/2")`},
		{core.NewWorld().World, config, "the schema differs"},
		{same, Config{Protocol: "test/1", Config: session.Config{GameVersion: "1.1"}}, `the game version differs (host "1.0", client "1.1")`},
		{syncdata.NewWorld(ecs.WithTickRate(30)).World, Config{Protocol: "test/1"}, "the tick rate differs (host 60, client 30); the game version"},
	} {
		r := newRoom(t, session.Limits{})
		client := r.client(c.world, c.config)
		r.pump(r.host, client)
		r.want(client, Refused, c.want)
		r.want(r.host, Refused, c.want)
	}
}

func TestAFirstMessageThatIsNoGoodHelloIsRefused(t *testing.T) {
	r := newRoom(t, session.Limits{})
	otherAssets := r.host.hello
	otherAssets.Assets = 1
	for want, first := range map[string][]byte{
		"not a hello":              {},
		"is damaged":               r.host.hello.AppendBlit([]byte{kindHello})[:20],
		"protocol version differs": []byte("\x01\x06\x00test/9 and a new layout"),
		"asset set differs":        otherAssets.AppendBlit([]byte{kindHello}),
	} {
		r.raw(first)
		r.want(r.host, Refused, want)
	}
}

func TestClientsGetTheLowestFreeSeat(t *testing.T) {
	r := newRoom(t, session.Limits{})
	first, second := r.join(), r.join()
	r.want(r.join(), Refused, "every seat is taken")
	if r.last[first].Seat != 1 || r.last[second].Seat != 2 || r.host.Taken() != 7 {
		t.Errorf("seats %b after %+v", r.host.Taken(), r.last)
	}
	first.Leave("bored")
	r.pump(r.host, first)
	r.want(r.host, Left, "bored")
	r.want(first, Left, "bored")
	r.host.Lock("not now")
	r.want(r.join(), Refused, "not now")
	r.host.Lock("")
	if e := r.last[r.join()]; e.Kind != Joined || e.Seat != 1 {
		t.Errorf("the next client got %+v", e)
	}
}

func TestSilenceEndsAHandshakeOnBothEnds(t *testing.T) {
	r := newRoom(t, session.Limits{Pending: 2})
	for range 3 {
		r.hub.Dial()
	}
	r.pump(r.host)
	r.want(r.host, Refused, "too many connections")
	r.wait(30*time.Second, r.host)
	if r.want(r.host, Refused, "no hello within 30s"); len(r.host.guests) != 0 {
		t.Errorf("%d connections are left", len(r.host.guests))
	}

	client := r.client(syncdata.NewWorld().World, config)
	r.pump(client)
	r.wait(30*time.Second, client)
	r.want(client, Refused, "did not answer within 30s")
}

func TestOnlyAClientOverTheRateIsDropped(t *testing.T) {
	r := newRoom(t, session.Limits{BytesPerSecond: 2000})
	steady, hasty := r.join(), r.join()
	message := bytes.Repeat([]byte{FirstKind}, 100-messageOverhead)
	send := func(c *Client) {
		if err := c.Send(transport.Reliable, message); err != nil {
			t.Fatal(err)
		}
	}
	for range 21 {
		send(hasty)
	}
	for range 100 {
		r.now = r.now.Add(100 * time.Millisecond)
		send(steady)
		r.pump(r.host, steady, hasty)
	}
	r.want(hasty, Left, "more than 2000 bytes a second")
	if e := r.last[r.host]; e.Kind != Message || e.Seat != 1 || !bytes.Equal(e.Payload, message) {
		t.Errorf("the host last saw %+v", e)
	}
}

func TestAClientRefusesABadWelcome(t *testing.T) {
	seated := func(seat uint8) []byte { return messages.Welcome{Seat: seat}.AppendBlit([]byte{kindWelcome}) }
	for _, welcome := range [][]byte{{}, {kindWelcome}, seated(64), seated(255), append(seated(1), 0), {FirstKind, 1}} {
		r := newRoom(t, session.Limits{})
		client := r.client(syncdata.NewWorld().World, config)
		r.hub.Poll()
		if err := r.hub.Send(1, transport.Reliable, welcome); err != nil {
			t.Fatal(err)
		}
		r.pump(client)
		r.want(client, Refused, "not a welcome")
	}
}

func FuzzOnlyTheRightHelloGetsASeat(f *testing.F) {
	right := newRoom(f, session.Limits{}).host.hello.AppendBlit([]byte{kindHello})
	f.Add(right)
	f.Add(right[:9])
	f.Fuzz(func(t *testing.T, first []byte) {
		r := newRoom(t, session.Limits{})
		r.raw(first[:min(len(first), transport.MaxReliable)])
		if joined := r.last[r.host].Kind == Joined; joined && !bytes.HasPrefix(first, right[:len(right)-2]) || !joined && bytes.Equal(first, right) {
			t.Errorf("%x gave %+v", first, r.last[r.host])
		}
	})
}

func TestWhatPiledUpWhileTheHostWasBusyIsNoFlood(t *testing.T) {
	r := newRoom(t, session.Limits{BytesPerSecond: 2000})
	steady, hasty := r.join(), r.join()
	message := bytes.Repeat([]byte{FirstKind}, 100-messageOverhead)
	for client, messages := range map[*Client]int{steady: 5 * 15, hasty: 5 * 25} {
		for range messages {
			if err := client.Send(transport.Reliable, message); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, wait := range []time.Duration{5 * time.Second, 100 * time.Millisecond} {
		r.now = r.now.Add(wait)
		r.pump(r.host, steady, hasty)
	}
	r.want(steady, Joined, "")
	r.want(hasty, Left, "more than 2000 bytes a second")
}
