package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A relay passes inputs on before they are sealed, so that a client predicts no further
// than the host. Nothing is asked for again: the sealed frame follows.
type relay struct {
	// ends is where each seat's inputs end, and sent where they did at the last three sends.
	ends      [ecs.MaxSeats]uint64
	sent      [3][ecs.MaxSeats]uint64
	heartbeat heartbeat
	run       []byte
}

func (y *relay) note(seat ecs.Seat, tick uint64) { y.ends[seat] = max(y.ends[seat], tick+1) }

func (h *host) sendRelays() {
	y, s, now := &h.relay, h.s, h.s.peer.Now
	if s.peer.World.Schema().Input == nil || y.ends == y.sent[0] && !y.heartbeat.due(now, s.peer.World.TickRate()) {
		return
	}
	h.buffer = append(h.buffer[:0], kindRelay)
	fit := uint64((peer.MaxInput + 2) / (s.peer.World.Schema().Input.Type.MaxWire + 2))
	for seat := range peer.EachSeat(h.core.Members()) {
		to := y.ends[seat]
		from := max(s.line.Sealed(), y.sent[len(y.sent)-1][seat], minus(to, fit))
		if from >= to {
			continue
		}
		y.run = appendRun(append(y.run[:0], byte(seat)), from, to, func(tick uint64) []byte {
			wire, _ := s.line.Input(seat, tick)
			return wire
		})
		if len(h.buffer)+len(y.run) > transport.MaxUnreliable {
			h.sendRelay()
		}
		h.buffer = append(h.buffer, y.run...)
	}
	h.sendRelay()
	copy(y.sent[1:], y.sent[:])
	y.sent[0], y.heartbeat.last = y.ends, now
}

func (h *host) sendRelay() {
	for _, r := range h.remotes {
		if len(h.buffer) > 1 && r.started && !r.lagging() && r.Seat != session.NoSeat {
			r.send(transport.Unreliable, h.buffer)
		}
	}
	h.buffer = h.buffer[:1]
}

func (c *client) handleRelay(r *blit.Reader) error {
	for r.Len() > 0 {
		seat := ecs.Seat(r.Uint8())
		if seat >= ecs.MaxSeats {
			r.Invalid("seat", uint64(seat))
		}
		_, _, err := readRun(r, peer.MaxInput, func(tick uint64, wire []byte) error {
			err := c.s.peer.World.CheckInput(wire)
			if err == nil {
				c.s.line.Learn(seat, tick, wire)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
