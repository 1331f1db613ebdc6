package peer

import (
	"cmp"
	"iter"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/session"
)

// base is an alias so that the embedded field is not exported.
type base = model.Base

// Controls has the methods of [session.Session] that are the same in every model, which
// documents them. A model's Session embeds it, so it must export nothing else.
type Controls struct {
	base
	p *Peer
}

// NewControls returns the controls of p.
func NewControls(p *Peer) Controls {
	c := Controls{p: p}
	*model.Of(&c.base) = model.Hooks{Effects: p.Effects, Send: p.send, SendAsHost: p.sendAsHost}
	model.Of(&c.base).Occupancy = func() (uint64, bool) { return p.Host.Net.Taken(), p.Host.Net.Locked() }
	return c
}

// State returns how far the session has come.
func (c *Controls) State() session.State { return c.p.State }

// Seat returns the local player's seat, if it has one.
func (c *Controls) Seat() (seat ecs.Seat, ok bool) { return c.p.Seat, c.p.Seat != session.NoSeat }

// Authority reports whether this is the host.
func (c *Controls) Authority() bool { return c.p.Host != nil }

// Token returns what reclaims the local player's seat.
func (c *Controls) Token() session.Token {
	if c.p.Client != nil {
		return c.p.Client.Net.Token()
	}
	_, token := c.p.Host.Net.Own()
	return token
}

// Events yields each event once, oldest first.
func (c *Controls) Events() iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for q := &c.p.events; q.Len() > 0 && yield(q.Take(1)[0]); {
		}
	}
}

// SeatStats describes a host's connection to one player. ok is false if there is none.
func (c *Controls) SeatStats(seat ecs.Seat) (stats session.LinkStats, ok bool) {
	if h := c.p.Host; h != nil && h.GuestAt(seat) != nil {
		return h.Net.Stats(h.GuestAt(seat).Peer), true
	}
	return stats, false
}

// SendCommand is [session.SendAsHost] on the host and [session.Send] on a client.
func (c *Controls) SendCommand(command ecs.Command) error {
	h := model.Of(c)
	if h.Wire = command.AppendBlit(h.Wire[:0]); c.Authority() {
		return c.p.sendAsHost(command.CommandID(), h.Wire)
	}
	return c.p.send(command.CommandID(), h.Wire)
}

// SetReady says whether the local player wants the match to start.
func (c *Controls) SetReady(ready bool) { c.p.player.unready = !ready }

// SetPaused pauses the match or lets it go on. It fails on a client.
func (c *Controls) SetPaused(paused bool) error {
	p := c.p
	if err := p.CheckControl("pause the match"); err != nil {
		return err
	}
	if paused && !p.Pace.Paused {
		p.Pace.PauseTick = p.Host.model.Unsealed()
	}
	p.Pace.Paused = paused
	return nil
}

// SetSpeed has ticks come from 0.01 to 16 times as fast as the tick rate. It fails on a client.
func (c *Controls) SetSpeed(speed float64) error {
	p := c.p
	if err := p.CheckControl("change the speed"); err != nil {
		return err
	}
	if !(speed >= 0.01 && speed <= maxSpeed) {
		return p.Errorf("the speed cannot be %v: give 0.01 to %d", speed, maxSpeed)
	}
	p.Pace.Speed = uint16(math.Round(speed * normalSpeed))
	p.Clock.speed = int64(p.Pace.Speed)
	return nil
}

// Speed returns what the host last gave SetSpeed, to a thousandth, or 1.
func (c *Controls) Speed() float64 { return float64(c.p.Pace.Speed) / normalSpeed }

// Kick frees a client's seat, whether it is connected or kept for its return. It fails on a client.
func (c *Controls) Kick(seat ecs.Seat, reason string) error {
	h := c.p.Host
	if h == nil {
		return c.p.Errorf("only the host can kick %v", seat)
	}
	return h.kick(seat, cmp.Or(reason, "the host kicked the player"))
}

// Close leaves the match for good and closes the transport.
func (c *Controls) Close() error {
	if c.p.Err != nil {
		return nil
	}
	return c.p.close(session.ErrClosed)
}

// CheckControl returns an error unless this is the host of a match that is running.
func (p *Peer) CheckControl(action string) error {
	if p.Host == nil {
		return p.Errorf("only the host can %s", action)
	}
	if p.State != session.Running {
		return p.Errorf("cannot %s while the session is %v", action, p.State)
	}
	return nil
}

// HoldForPause keeps the clock from passing the tick of a pause.
func (p *Peer) HoldForPause() {
	if p.Pace.Paused {
		p.Clock.Due = min(p.Clock.Due, p.Pace.PauseTick)
	}
}

// AnnouncePause tells the game when this peer, whose next tick is given, has come to a pause or left it.
func (p *Peer) AnnouncePause(next uint64) {
	paused := p.Pace.Paused && next >= p.Pace.PauseTick
	if paused == p.Paused {
		return
	}
	kind := session.Unpaused
	if p.Paused = paused; paused {
		kind = session.Paused
	}
	p.Tell(session.Event{Kind: kind, Tick: p.Pace.PauseTick, Seat: p.Seat})
}
