package peer

import (
	"log/slog"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Claim marks the schedule as stepped by s, and gives an inspector its figures under a title,
// with those that own picks from its Stats.
func (p *Peer) Claim(s session.Session, over transport.Transport, title string, own func(session.Stats) []slog.Attr) {
	_, alone := over.(interface{ Solo() })
	d := &driver{session: s, title: title, own: own, alone: alone}
	delta.SetDriver(p.Schedule, d)
	p.MayStep = d.mayStep
}

// A driver is a session as a delta.Driver.
type driver struct {
	session session.Session
	title   string
	own     func(session.Stats) []slog.Attr
	alone   bool
	gate    func() bool
}

func (d *driver) Figures() []slog.Attr {
	t := d.session.Stats()
	return cards(d.title, d.session, t, d.own(t))
}

func (d *driver) Shared() bool             { return !d.alone }
func (d *driver) SetGate(pass func() bool) { d.gate = pass }
func (d *driver) mayStep() bool            { return !d.alone || d.gate == nil || d.gate() }

func cards(model string, s session.Session, t session.Stats, own []slog.Attr) []slog.Attr {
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
