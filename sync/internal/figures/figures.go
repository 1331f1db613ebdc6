// Package figures tells an inspector about a session.
package figures

import (
	"log/slog"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Lockstep claims the schedule for a lockstep session, as [delta.Claim] does.
func Lockstep(schedule *ecs.Schedule, s session.Session, over transport.Transport) (mayStep func() bool) {
	return delta.Claim(schedule, alone(over), func() []slog.Attr {
		t := s.Stats()
		return cards("lockstep", s, t,
			slog.Int("input delay, ticks", t.InputDelay), slog.Int("last rollback, ticks", t.RollbackDepth), slog.Uint64("rollbacks", t.Rollbacks))
	})
}

// StateSync is Lockstep for state sync.
func StateSync(schedule *ecs.Schedule, s session.Session, over transport.Transport) (mayStep func() bool) {
	return delta.Claim(schedule, alone(over), func() []slog.Attr {
		t := s.Stats()
		return cards("state sync", s, t,
			slog.Uint64("values clamped", t.Clamped), slog.Uint64("entities deferred", t.Deferred),
			slog.Uint64("datagrams damaged", t.Damaged), slog.Uint64("datagrams late", t.Late))
	})
}

func alone(t transport.Transport) bool {
	_, ok := t.(interface{ Solo() })
	return ok
}

func cards(model string, s session.Session, t session.Stats, own ...slog.Attr) []slog.Attr {
	role, peers, seated := "client", "to the host", "none"
	if s.Authority() {
		role, peers = "host", "all clients: the worst, and the sum"
	}
	if seat, ok := s.Seat(); ok {
		seated = seat.String()
	}
	common := []slog.Attr{slog.String("state", s.State().String()), slog.String("seat", seated), slog.Int("predicted, ticks", t.Predicted)}
	all := []slog.Attr{slog.GroupAttrs(model+" "+role, append(common, own...)...), link(peers, t.LinkStats)}
	for seat := range ecs.Seat(ecs.MaxSeats) {
		if stats, ok := s.SeatStats(seat); ok {
			all = append(all, link(seat.String(), stats))
		}
	}
	return all
}

func link(name string, t session.LinkStats) slog.Attr {
	return slog.GroupAttrs(name,
		slog.Duration("round trip", t.RoundTrip), slog.Duration("jitter", t.Jitter), slog.Float64("loss", t.Loss),
		slog.Uint64("bytes sent", t.BytesSent), slog.Uint64("bytes received", t.BytesReceived))
}
