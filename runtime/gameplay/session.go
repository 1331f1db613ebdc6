package gameplay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Session steps the world together with other peers, or mirrors it. Any
// session.Session is one. It must run the authority's commands in order,
// and only on ticks that it never rolls back.
type Session interface {
	// Seat returns the local human's, if there is one.
	Seat() (seat ecs.Seat, ok bool)
	// Authority reports whether this peer's commands come from [ecs.Host].
	Authority() bool
	// SendCommand has a command run on every peer. It must not keep the command.
	SendCommand(command ecs.Command) error
	// FastForwarding reports whether the world is catching up with the match.
	FastForwarding() bool
	// Restores counts the times that the world was rolled back or replaced.
	Restores() uint64
}

// Playback returns a [Session] for a world that a replay steps: it has no seat, and
// decides nothing. Give the game a new one after each seek.
func Playback() Session { return new(playback) }

// A playback has a size, so that two of them differ.
type playback struct{ _ byte }

func (*playback) Seat() (ecs.Seat, bool)        { return ecs.Host, false }
func (*playback) Authority() bool               { return false }
func (*playback) SendCommand(ecs.Command) error { return ErrNotAuthority }
func (*playback) FastForwarding() bool          { return false }
func (*playback) Restores() uint64              { return 0 }

// A matchEnded is a session's error for a command that comes after the end.
type matchEnded interface {
	error
	MatchEnded()
}

// A command is any kind, as wire bytes.
type command struct {
	id   ecs.CommandID
	wire []byte
}

func (c *command) AppendBlit(b []byte) []byte { return append(b, c.wire...) }
func (c *command) CommandID() ecs.CommandID   { return c.id }

// An outbox holds the authority's commands until the tick boundary, and keeps their memory.
type outbox struct {
	commands []command
	// number is that of the last decision.
	number uint64
	// change is the number of a level change that has yet to run, or 0.
	change uint64
	// unsure says that something waits for its tick to be confirmed.
	unsure bool
}

// next returns the free command after the last one.
func (o *outbox) next() *command {
	n := len(o.commands)
	o.commands = slices.Grow(o.commands, 1)
	return &o.commands[:n+1][n]
}

// SetSession has the game play in a session on its world, or offline if s is nil. After
// a reconnect, give it the new one: the actors go on. Decisions that the last session did
// not run are dropped.
func (g *Game) SetSession(s Session) {
	if s == g.session {
		return
	}
	if g.session != nil || !s.Authority() {
		g.outbox = outbox{}
		for _, a := range g.actors {
			if a.doomed = false; a.state == awaited {
				a.end(Destroyed)
			}
		}
	}
	if g.session == nil && !s.Authority() {
		g.view.own = g.view.sealed
	}
	_, replays := s.(*playback)
	g.view.stale = g.session != nil && !replays
	g.view.present = g.view.present && s != nil
	g.view.returning = g.view.present
	if g.session, g.view.mayRewind = s, true; s != nil {
		g.view.restores = s.Restores()
	}
}

// Session returns the session, or nil offline.
func (g *Game) Session() Session { return g.session }

// Authority reports whether this peer decides: offline, or as the host.
func (g *Game) Authority() bool { return g.session == nil || g.session.Authority() }

// Mirrored reports whether the session is one of state sync, in which only the authority simulates.
func (g *Game) Mirrored() bool {
	s, ok := g.session.(interface{ Mirrored() bool }) // optional, since a game may write its own Session
	return ok && s.Mirrored()
}

func (g *Game) seat() (ecs.Seat, bool) {
	if g.session == nil {
		return 0, true
	}
	return g.session.Seat()
}

// Send has one of the game's own commands run on every peer. A client's goes to the
// session at once, and comes from its seat. The authority's comes from [ecs.Host], and
// waits with its decisions for the end of the update, or offline for [Game.Fill].
func Send[T ecs.Command](g *Game, c T) error {
	next := g.outbox.next()
	next.id, next.wire = c.CommandID(), c.AppendBlit(next.wire[:0])
	return g.post(next)
}

// post takes the outbox's next command.
func (g *Game) post(c *command) error {
	if !g.Authority() {
		return g.session.SendCommand(c)
	}
	switch err := g.world.CheckCommand(c.id, c.wire); {
	case err != nil:
		return fmt.Errorf("gameplay: %w", err)
	case g.session != nil && (c.id == (syncdata.ChangeSeat{}).CommandID() || c.id == (syncdata.ClaimSeat{}).CommandID()):
		return errors.New("gameplay: only the session sends ChangeSeat and ClaimSeat")
	}
	g.outbox.commands = g.outbox.commands[:len(g.outbox.commands)+1]
	return nil
}

func (g *Game) mayDecide() error {
	switch {
	case g.closed:
		return ErrClosed
	case !g.Authority():
		return ErrNotAuthority
	}
	return nil
}

// decide numbers d and queues it.
func (g *Game) decide(d *gameplaydata.Decision) error {
	if err := g.mayDecide(); err != nil {
		return err
	}
	d.Number = max(g.outbox.number, g.world.Ledger().Decided) + 1
	next := g.outbox.next()
	next.id, next.wire = d.CommandID(), d.AppendBlit(next.wire[:0])
	err := g.post(next)
	if err == nil {
		g.outbox.number = d.Number
	}
	return err
}

// Fill adds to the frame of an offline step the commands that are waiting, and seats the
// local human at 0. In a session it does nothing.
func (g *Game) Fill(frame *ecs.Frame) {
	if g.session != nil {
		return
	}
	if g.world.Sync.Seats().Taken&1 == 0 {
		ecs.AddCommand(frame, ecs.Host, syncdata.ChangeSeat{Change: syncdata.ChangeJoined})
	}
	for _, c := range g.outbox.commands {
		frame.AddCommandWire(ecs.Host, c.id, c.wire)
	}
	g.outbox.commands = g.outbox.commands[:0]
}

func (g *Game) flush() (err error) {
	if g.session == nil {
		return nil
	}
	commands, sent := g.outbox.commands, 0
	for ; sent < len(commands); sent++ {
		if err = g.session.SendCommand(&commands[sent]); err != nil {
			break
		}
	}
	if _, ended := errors.AsType[matchEnded](err); ended { // no tick is left to run them
		sent, err = len(commands), nil
	}
	for i := sent; i < len(commands); i++ { // swapping keeps every buffer
		commands[i-sent], commands[i] = commands[i], commands[i-sent]
	}
	g.outbox.commands = commands[:len(commands)-sent]
	return err
}

// Confirmed reports whether no rollback can undo the step with that number. If not, the
// authority sends a decision that shows every peer how far the ticks are sealed: so ask
// on the authority too, and again in later updates.
func (g *Game) Confirmed(tick uint64) bool {
	confirmed := tick < g.world.Ledger().Sealed || g.mirrors() && tick < g.world.Tick()
	g.outbox.unsure = g.outbox.unsure || !confirmed
	return confirmed
}

// mirrors reports whether this is a state-sync client.
func (g *Game) mirrors() bool { return g.Mirrored() && !g.Authority() }

// News returns the steps, from first up to but without end, that became certain in this
// update. A component that tells only their events tells each once, and none from before
// this peer joined or loaded its save.
func (g *Game) News() (first, end uint64) { return g.view.newsFirst, g.view.newsEnd }

// requestConfirmation sends nothing while another decision is under way.
func (g *Game) requestConfirmation() {
	if g.outbox.unsure && g.mayDecide() == nil && g.outbox.number <= g.world.Ledger().Decided {
		g.warn(g.decide(&gameplaydata.Decision{Verb: gameplaydata.VerbConfirm}))
	}
	g.outbox.unsure = false
}

// warn logs the error of something that the game did by itself.
func (g *Game) warn(err error) {
	if err != nil {
		g.config.Logger.Warn(err.Error())
	}
}
