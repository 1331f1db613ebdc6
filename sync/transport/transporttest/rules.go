package transporttest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/sync/transport"
)

type rule struct {
	name  string
	check func(*star)
}

var rules = slices.Concat(
	bothWays("ReliableMessagesArriveOnceAndInOrder", reliableOrder),
	bothWays("UnreliableMessagesArriveWhole", unreliableWhole),
	bothWays("SendCopiesAndAPayloadLastsUntilTheNextPoll", payloadLifetime),
	bothWays("ARefusedMessageLeavesTheConnectionUp", refusals),
	bothWays("DisconnectDeliversEarlierMessagesAndTheReason", disconnect),
	bothWays("ALongReasonIsCutBetweenCharacters", longReason),
	bothWays("CloseTellsThePeerAndRefusesUse", closing),
	bothWays("APeerThatStopsReadingFillsABoundedQueueAndCanResume", stalledReader),
	bothWays("UnreliableMessagesToAPeerThatStopsReadingAreLost", stalledDatagrams),
	[]rule{
		{"APeerThatStopsReadingHoldsUpNobodyAndCanBeDropped", stalledBystander},
		{"AFloodFromOnePeerDoesNotStarveAnother", fairness},
		{"ManyClientsJoinLeaveAndRejoin", crowd},
	},
)

func bothWays(name string, check func(route)) []rule {
	return []rule{
		{name + "/ToClient", func(s *star) { check(s.connect()) }},
		{name + "/ToHost", func(s *star) { check(s.connect().reverse()) }},
	}
}

// message returns bytes that depend on the seed.
func message(seed, size int) []byte {
	random, payload := rand.NewPCG(uint64(seed), 1), make([]byte, size)
	for i := range payload {
		payload[i] = byte(random.Uint64())
	}
	return payload
}

func reliableOrder(r route) {
	var sent [][]byte
	for i := range 300 {
		sent = append(sent, message(i, i*i%3000))
	}
	for i := range 6 {
		sent = append(sent, message(i, transport.MaxReliable), nil)
	}
	r.deliver(sent...)
	r.expect(sent...)
}

func unreliableWhole(r route) {
	sent := [][]byte{nil, message(1, 1), message(2, 100), message(3, transport.MaxUnreliable)}
	got := &r.received.messages[transport.Unreliable]
	for _, payload := range sent {
		r.until("an unreliable message, sent repeatedly", func() bool {
			r.must(r.send(transport.Unreliable, payload))
			return contains(*got, payload)
		})
	}
	for _, payload := range *got {
		if !contains(sent, payload) {
			r.t.Fatalf("received %d bytes that were never sent", len(payload))
		}
	}
	r.expect()
}

func contains(payloads [][]byte, want []byte) bool {
	return slices.ContainsFunc(payloads, func(p []byte) bool { return bytes.Equal(p, want) })
}

func payloadLifetime(r route) {
	r.to.deaf = true
	buffer := message(0, 500)
	r.deliver(buffer)
	clear(buffer)
	var event transport.Event
	r.until("a message", func() (ok bool) {
		event, ok = r.to.Poll()
		return ok
	})
	for i := range 50 {
		r.deliver(message(i+1, 500))
	}
	r.reverse().deliver(event.Payload)
	r.reverse().expect(message(0, 500))
	r.to.Disconnect(r.sender, "done")
	r.reverse().expectEnd("done")
	if !bytes.Equal(event.Payload, message(0, 500)) {
		r.t.Fatal("the payload changed before the next Poll")
	}
}

func refusals(r route) {
	r.refused(r.send(transport.Reliable, make([]byte, transport.MaxReliable+1)), transport.ErrTooLarge)
	r.refused(r.send(transport.Unreliable, make([]byte, transport.MaxUnreliable+1)), transport.ErrTooLarge)
	r.refused(r.from.Send(r.receiver+1, transport.Reliable, nil), transport.ErrNotConnected)
	if r.send(transport.Unreliable+100, nil) == nil {
		r.t.Fatal("Send accepted an unknown delivery")
	}
	r.from.Disconnect(r.receiver+1, "nobody")
	r.deliver(message(1, 10))
	r.expect(message(1, 10))
}

func disconnect(r route) {
	r.reverse().deliver(message(0, 10))
	r.must(r.send(transport.Reliable, message(1, 50_000)))
	r.from.Disconnect(r.receiver, "wrong schema")
	r.from.Disconnect(r.receiver, "a second thought")
	r.refused(r.send(transport.Reliable, nil), transport.ErrNotConnected)
	r.expectEnd("wrong schema")
	r.expect(message(1, 50_000))
	r.reverse().expectEnd("wrong schema")
	r.reverse().expect()
}

func longReason(r route) {
	const character = "€"
	r.from.Disconnect(r.receiver, strings.Repeat(character, transport.MaxReason))
	r.expectEnd(strings.Repeat(character, transport.MaxReason/len(character)))
}

func closing(r route) {
	r.reverse().deliver(message(0, 10))
	r.deliver(message(1, 10))
	r.must(r.from.Close())
	r.must(r.from.Close())
	r.from.Disconnect(r.receiver, "too late")
	r.refused(r.send(transport.Reliable, nil), transport.ErrClosed)
	r.expectEnd(transport.ReasonClosed)
	r.expect(message(1, 10))
	if r.returned.ending != nil || len(r.returned.messages[transport.Reliable]) > 0 {
		r.t.Fatal("Poll yielded an event after Close")
	}
}

// floodLimit leaves room for the queues at both ends and for the operating
// system's buffers between them.
const floodLimit = 32 * transport.MaxQueued

// fill stops the receiver reading, and sends until the queue stays full.
func (r route) fill() (accepted [][]byte) {
	const size = 32 << 10
	r.to.deaf = true
	for failures := 0; failures < 300; {
		payload := bytes.Repeat(message(len(accepted), 8), size/8)
		if err := r.send(transport.Reliable, payload); errors.Is(err, transport.ErrQueueFull) {
			failures++
			r.step()
		} else {
			r.must(err)
			accepted, failures = append(accepted, payload), 0
		}
		if len(accepted)*size > floodLimit {
			r.t.Fatalf("Send accepted over %d bytes for a peer that isn't reading", floodLimit)
		}
	}
	if len(accepted)*size < transport.MaxQueued-size {
		r.t.Fatalf("the queue was full after %d bytes, well short of MaxQueued", len(accepted)*size)
	}
	return accepted
}

func stalledReader(r route) {
	accepted := r.fill()
	r.to.deaf = false
	r.deliver(message(1, 10))
	r.expect(append(accepted, message(1, 10))...)
}

func stalledDatagrams(r route) {
	r.to.deaf = true
	payload := message(1, transport.MaxUnreliable)
	const count = floodLimit / transport.MaxUnreliable
	for i := range count {
		r.must(r.send(transport.Unreliable, payload))
		if i%100 == 0 {
			r.step()
		}
	}
	r.must(r.send(transport.Reliable, message(2, 10)))
	r.to.deaf = false
	r.expect(message(2, 10))
	r.settle()
	if got := len(r.received.messages[transport.Unreliable]); got > count/2 {
		r.t.Fatalf("%d of %d unreliable messages were kept for a peer that wasn't reading", got, count)
	}
}

func stalledBystander(s *star) {
	stalled, healthy := s.connect(), s.connect()
	stalled.fill()
	for _, r := range []route{healthy, healthy.reverse()} {
		r.must(r.send(transport.Reliable, message(1, transport.MaxReliable)))
		r.expect(message(1, transport.MaxReliable))
	}
	s.host.Disconnect(stalled.receiver, "too slow")
	stalled.reverse().expectEnd("too slow")
	stalled.to.deaf = false
	s.until("the dropped peer to learn of it", func() bool { return stalled.received.ending != nil })
}

func fairness(s *star) {
	loud, quiet := s.connect().reverse(), s.connect().reverse()
	s.host.deaf = true
	for range 1000 {
		loud.deliver(nil)
	}
	s.settle()
	quiet.deliver(nil)
	s.settle()
	for range 100 {
		var event transport.Event
		s.until("a message", func() (ok bool) {
			event, ok = s.host.Poll()
			return ok
		})
		if event.Peer == quiet.sender {
			return
		}
	}
	s.t.Fatal("one peer's message waited behind 100 of another's")
}

func crowd(s *star) {
	routes := make([]route, 64+16) // players and spectators
	for i := range routes {
		routes[i] = s.connect()
	}
	for i := 0; i < len(routes); i += 8 {
		old := routes[i]
		s.must(old.to.Close())
		old.reverse().expectEnd(transport.ReasonClosed)
		routes[i] = s.connect()
		old.refused(old.send(transport.Reliable, nil), transport.ErrNotConnected)
	}
	for i, r := range routes {
		r.deliver(message(i, 20))
		r.reverse().deliver(message(-i, 30))
	}
	for i, r := range routes {
		r.expect(message(i, 20))
		r.reverse().expect(message(-i, 30))
	}
	s.must(s.host.Close())
	for _, r := range routes {
		r.expectEnd(transport.ReasonClosed)
	}
}
