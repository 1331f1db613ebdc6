package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const reasonReplaced = "another connection reclaimed the seat"

// admit answers a guest's first message. If it displaces the seat's earlier
// connection, the event is that one's Left, and Joined comes next.
func (h *Host) admit(g *guest, payload []byte) (Event, bool) {
	hello, reason := readHello(&h.hello, payload)
	var request session.Request
	if reason == "" {
		request, reason = h.decide(g.peer, &hello)
	}
	if reason == "" {
		reason = h.welcome(g, request, hello.Token)
	}
	if reason != "" {
		h.Drop(g.peer, reason)
		return Event{}, false
	}
	joined := Event{Kind: Joined, Peer: g.peer, Seat: g.seat, Reclaimed: request.Reclaimed, Ready: hello.Ready}
	i := slices.IndexFunc(h.admitted, func(old *guest) bool { return g.seat != session.NoSeat && old != g && old.seat == g.seat })
	if i < 0 {
		return joined, true
	}
	old := h.admitted[i]
	h.Drop(old.peer, reasonReplaced)
	h.forget(old)
	h.next = joined
	return Event{Kind: Left, Peer: old.peer, Seat: old.seat, Reason: reasonReplaced, Lost: true}, true
}

// decide finds a client its seat and asks the game, or returns the reason why it has none.
func (h *Host) decide(peer transport.Peer, hello *messages.Hello) (r session.Request, reason string) {
	if h.locked != "" {
		return r, h.locked
	}
	r, reason = h.place(peer, hello)
	// The game can still seat a player who has no place, if a seat waits for somebody.
	if h.config.Admit == nil || reason != "" && (r.Spectate || !h.missesPlayer()) {
		return r, reason
	}
	assigned := r.Seat
	model.AssignTo(&r, &assigned)
	switch err := h.config.Admit(r); {
	case err != nil:
		return r, cmp.Or(err.Error(), "the host said no")
	case assigned == r.Seat:
		return r, reason
	case r.Spectate || r.Reclaimed:
		return r, "the host assigned a seat to a spectator, or to a player who has one"
	case assigned == h.own || int(assigned) >= h.seats.count && h.seats.taken>>assigned&1 == 0:
		return r, fmt.Sprintf("the host assigned seat %d, which is its own or does not exist", assigned)
	}
	r.Seat = assigned
	return r, ""
}

// missesPlayer reports whether a seat is kept, or its player has gone silent. One whose process
// crashed is back long before its old connection counts as lost.
func (h *Host) missesPlayer() bool {
	silent := func(g *guest) bool { return g.seat != session.NoSeat && h.watch.awake-g.heard >= time.Second }
	return h.seats.kept() != 0 || slices.ContainsFunc(h.admitted, silent)
}

// place is decide without the game.
func (h *Host) place(peer transport.Peer, hello *messages.Hello) (r session.Request, reason string) {
	r = session.Request{Peer: peer, Seat: session.NoSeat, Spectate: hello.Spectate, Credentials: hello.Credentials.String(), Kept: h.seats.kept()}
	switch {
	case hello.Spectate && h.spectators() >= h.config.Spectators:
		return r, "there is no room for a spectator"
	case hello.Spectate:
	case hello.Token != session.Token{}:
		seat, ok := h.seats.find(keyOf(hello.Token))
		// A player who is being dropped has forfeited the seat.
		if !ok || seat == h.own || slices.ContainsFunc(h.admitted, func(g *guest) bool { return g.seat == seat && g.forfeits }) {
			return r, "the token reclaims no seat: it has expired, or is of another match"
		}
		r.Seat, r.Reclaimed = seat, true
	default:
		seat, ok := h.seats.lowestFree()
		if !ok && h.seats.saved != 0 {
			return r, "every seat is taken, or kept for a player of the saved match: join with that player's token"
		} else if !ok {
			return r, "every seat is taken"
		}
		r.Seat = seat
	}
	return r, ""
}

func (h *Host) spectators() (n int) {
	for _, g := range h.admitted {
		if g.seat == session.NoSeat {
			n++
		}
	}
	return n
}

func (h *Host) welcome(g *guest, r session.Request, token session.Token) (reason string) {
	if r.Seat != session.NoSeat && !r.Reclaimed {
		token = newToken()
	}
	m := messages.Welcome{Seat: uint8(r.Seat), Token: token, Reclaimed: r.Reclaimed, BytesPerSecond: uint32(min(h.config.Limits.BytesPerSecond, math.MaxInt32))}
	if err := g.send(transport.Reliable, m.AppendBlit([]byte{kindWelcome})); err != nil {
		return err.Error()
	}
	h.pending, h.admitted = without(h.pending, g), append(h.admitted, g)
	if g.seat, g.admitted = r.Seat, true; r.Seat != session.NoSeat {
		h.seats.take(r.Seat, keyOf(token))
	}
	return ""
}
