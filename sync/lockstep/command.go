package lockstep

import (
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A quota bounds the cost of one sender's commands, in a frame and waiting for one.
// A full frame of 64 players and the host fits one reliable message.
type quota struct{ frame, waiting int }

var (
	playerQuota = quota{frame: 2 << 10, waiting: 64 << 10}
	hostQuota   = quota{frame: 48 << 10, waiting: 1 << 20}
)

const commandOverhead = 32

func cost(wire []byte) int { return len(wire) + commandOverhead }

func (s *Session) send(id ecs.CommandID, wire []byte) error {
	switch {
	case s.config.Spectate && !s.Authority():
		return errors.New("lockstep: a spectator cannot send commands")
	case s.config.Dedicated && s.Authority():
		return errors.New("lockstep: a dedicated host has no seat: use session.SendAsHost")
	}
	p := &s.player
	if err := s.checkOwnCommand(id, wire, playerQuota, p.outbox.cost+s.role.unsettled()); err != nil {
		return err
	}
	p.outbox.push(0, id, wire)
	return nil
}

func (s *Session) sendAsHost(id ecs.CommandID, wire []byte) error {
	h, ok := s.role.(*host)
	if !ok {
		return errors.New("lockstep: only the host can send as the host: use session.Send")
	}
	queue := &h.sealer.hostCommands
	if err := s.checkOwnCommand(id, wire, hostQuota, queue.cost); err != nil {
		return err
	}
	queue.push(0, id, wire)
	return nil
}

// SendCommand is [session.SendAsHost] on the host and [session.Send] on a client.
func (s *Session) SendCommand(command ecs.Command) error {
	if s.Authority() {
		return session.SendAsHost(s, command)
	}
	return session.Send(s, command)
}

func (s *Session) checkOwnCommand(id ecs.CommandID, wire []byte, q quota, waiting int) error {
	if s.state == session.Ended {
		return errors.New("lockstep: cannot send a command after the end of the match")
	}
	if err := checkCommand(s.world, id, wire, q); err != nil {
		return fmt.Errorf("lockstep: %w", err)
	}
	if waiting+cost(wire) > q.waiting {
		return session.ErrBusy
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
