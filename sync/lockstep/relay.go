package lockstep

import (
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A relay passes inputs on before they are sealed, so that a client predicts no further
// than the host. Nothing is asked for again: the sealed frame follows.
type relay struct {
	// ends is where each seat's inputs end, and sent where they did at the last three sends.
	ends  [ecs.MaxSeats]uint64
	sent  [3][ecs.MaxSeats]uint64
	pulse pulse
	run   []byte
}

func (y *relay) note(seat ecs.Seat, tick uint64) { y.ends[seat] = max(y.ends[seat], tick+1) }

func (h *host) sendRelays(now time.Time) {
	y, s := &h.relay, h.s
	if !h.sealer.hasInput || y.ends == y.sent[0] && !y.pulse.due(now, s.world.TickRate()) {
		return
	}
	h.buffer = append(h.buffer[:0], kindRelay)
	fit := uint64((maxInput + 2) / (s.world.Schema().Input.Type.MaxWire + 2))
	for seat := range eachSeat(h.sealer.connected) {
		to := y.ends[seat]
		from := max(s.log.end(), y.sent[len(y.sent)-1][seat], minus(to, fit))
		if from >= to {
			continue
		}
		y.run = appendRun(append(y.run[:0], byte(seat)), from, to, func(tick uint64) []byte {
			wire, _ := s.inputs[seat].get(tick)
			return wire
		})
		if len(h.buffer)+len(y.run) > transport.MaxUnreliable {
			h.sendRelay()
		}
		h.buffer = append(h.buffer, y.run...)
	}
	h.sendRelay()
	copy(y.sent[1:], y.sent[:])
	y.sent[0], y.pulse.last = y.ends, now
}

func (h *host) sendRelay() {
	for _, r := range h.remotes {
		if len(h.buffer) > 1 && r.started && r.seat != session.NoSeat {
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
		_, _, err := readRun(r, maxInput, func(tick uint64, wire []byte) error {
			err := c.s.world.CheckInput(wire)
			if err == nil {
				c.s.learn(seat, tick, wire)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
