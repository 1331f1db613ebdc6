package gate

import (
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/sync/internal/messages"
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
		request, reason = h.place(g.peer, &hello)
	}
	if reason == "" && h.config.Admit != nil {
		if err := h.config.Admit(request); err != nil {
			reason = cmp.Or(err.Error(), "the host said no")
		}
	}
	if reason == "" {
		reason = h.welcome(g, request, hello.Token)
	}
	if reason != "" {
		h.Drop(g.peer, reason)
		return Event{}, false
	}
	joined := Event{Kind: Joined, Peer: g.peer, Seat: g.seat, Reclaimed: request.Reclaimed}
	i := slices.IndexFunc(h.admitted, func(old *guest) bool { return request.Reclaimed && old != g && old.seat == g.seat })
	if i < 0 {
		return joined, true
	}
	old := h.admitted[i]
	h.Drop(old.peer, reasonReplaced)
	h.forget(old)
	h.next = joined
	return Event{Kind: Left, Peer: old.peer, Seat: old.seat, Reason: reasonReplaced, Lost: true}, true
}

// place finds a client its seat, or the reason why there is none.
func (h *Host) place(peer transport.Peer, hello *messages.Hello) (r session.Request, reason string) {
	r = session.Request{Peer: peer, Seat: session.NoSeat, Credentials: hello.Credentials.String()}
	var ok bool
	switch {
	case h.locked != "":
		return r, h.locked
	case hello.Token != session.Token{}:
		r.Seat, r.Reclaimed = h.seats.find(hello.Token)
		// A player who is being dropped has forfeited the seat.
		ok = r.Reclaimed && !slices.ContainsFunc(h.admitted, func(g *guest) bool { return g.seat == r.Seat && g.forfeits })
		reason = "the token reclaims no seat: it has expired, or is of another match"
	case hello.Spectate:
		ok, reason = h.spectators() < h.config.Spectators, "there is no room for a spectator"
	default:
		r.Seat, ok = h.seats.lowestFree()
		reason = "every seat is taken"
	}
	if ok {
		reason = ""
	}
	return r, reason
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
	m := messages.Welcome{Seat: uint8(r.Seat), Token: token, Reclaimed: r.Reclaimed}
	if err := g.send(transport.Reliable, m.AppendBlit([]byte{kindWelcome})); err != nil {
		return err.Error()
	}
	h.pending, h.admitted = without(h.pending, g), append(h.admitted, g)
	if g.seat, g.admitted = r.Seat, true; r.Seat != session.NoSeat {
		h.seats.take(r.Seat, token)
	}
	return ""
}
