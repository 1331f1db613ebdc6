package lockstep

import (
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// ErrBusy says that too many of the sender's commands have yet to run. Send the
// command again after some ticks.
var ErrBusy = errors.New("lockstep: too many commands are waiting")

// A quota bounds the cost of one sender's commands, in a frame and waiting for one.
// A full frame of 64 players and the host fits one reliable message.
type quota struct{ frame, waiting int }

var (
	playerQuota = quota{frame: 2 << 10, waiting: 64 << 10}
	hostQuota   = quota{frame: 48 << 10, waiting: 1 << 20}
)

const commandOverhead = 32

func cost(wire []byte) int { return len(wire) + commandOverhead }

// Send has a command from the local player run on every peer, on the tick of the
// next input that it gives, or later if it sends many. A player's commands run
// once and in order, unless [Config.Approve] rejects them. Those sent before the
// start wait for it.
func Send[T ecs.Command](s *Session, command T) error {
	switch {
	case s.config.Spectate && !s.Authority():
		return errors.New("lockstep: a spectator cannot send commands")
	case s.config.Dedicated && s.Authority():
		return errors.New("lockstep: a dedicated host has no seat: use SendAsHost")
	}
	p := &s.player
	p.command = command.AppendBlit(p.command[:0])
	if err := s.checkOwnCommand(command.CommandID(), p.command, playerQuota, p.outbox.cost+s.role.unsettled()); err != nil {
		return err
	}
	p.outbox.push(0, command.CommandID(), p.command)
	return nil
}

// SendAsHost is Send for the authority: the command runs in the next frame to be
// sealed, and systems see [ecs.Host] as its sender. It fails on a client.
func SendAsHost[T ecs.Command](s *Session, command T) error {
	h, ok := s.role.(*host)
	if !ok {
		return errors.New("lockstep: only the host can send as the host: use Send")
	}
	queue, p := &h.sealer.hostCommands, &s.player
	p.command = command.AppendBlit(p.command[:0])
	if err := s.checkOwnCommand(command.CommandID(), p.command, hostQuota, queue.cost); err != nil {
		return err
	}
	queue.push(0, command.CommandID(), p.command)
	return nil
}

// SendCommand is [SendAsHost] on the host and [Send] on a client, for code that knows
// a session through an interface.
func (s *Session) SendCommand(command ecs.Command) error {
	if s.Authority() {
		return SendAsHost(s, command)
	}
	return Send(s, command)
}

func (s *Session) checkOwnCommand(id ecs.CommandID, wire []byte, q quota, waiting int) error {
	if s.state == Ended {
		return errors.New("lockstep: cannot send a command after the end of the match")
	}
	if err := checkCommand(s.world, id, wire, q); err != nil {
		return fmt.Errorf("lockstep: %w", err)
	}
	if waiting+cost(wire) > q.waiting {
		return ErrBusy
	}
	return nil
}

func checkCommand(w *ecs.World, id ecs.CommandID, wire []byte, q quota) error {
	if id == (syncdata.ChangeSeat{}).CommandID() {
		return errors.New("only the session sends ChangeSeat")
	}
	if cost(wire) > q.frame {
		return fmt.Errorf("the command takes %d bytes, and %d fit", len(wire), q.frame-commandOverhead)
	}
	return w.CheckCommand(id, wire)
}

func (s *Session) giveCommands() {
	for p := &s.player; p.outbox.len() > 0; p.outbox.pop() {
		c, wire := p.outbox.front()
		s.role.command(p.next, c.id, wire)
	}
}

// A commandQueue holds one sender's commands in order.
type commandQueue struct {
	commands queue[queuedCommand]
	wires    queue[byte]
	cost     int
}

type queuedCommand struct {
	earliest uint64
	id       ecs.CommandID
	size     int
}

func (q *commandQueue) len() int { return q.commands.len() }

func (q *commandQueue) push(earliest uint64, id ecs.CommandID, wire []byte) {
	q.commands.push(queuedCommand{earliest, id, len(wire)})
	q.wires.push(wire...)
	q.cost += cost(wire)
}

func (q *commandQueue) front() (queuedCommand, []byte) {
	c := q.commands.all()[0]
	return c, q.wires.all()[:c.size]
}

func (q *commandQueue) pop() {
	_, wire := q.front()
	q.commands.drop(1)
	q.wires.drop(len(wire))
	q.cost -= cost(wire)
}

// moveTo adds to the frame of a tick the commands that are due, as far as budget lasts.
func (q *commandQueue) moveTo(frame *ecs.Frame, tick uint64, sender ecs.Seat, budget int) {
	for ; q.len() > 0; q.pop() {
		c, wire := q.front()
		if budget -= cost(wire); c.earliest > tick || budget < 0 {
			return
		}
		frame.AddCommandWire(sender, c.id, wire)
	}
}
