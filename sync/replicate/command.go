package replicate

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A command costs its bytes and an overhead. These bound one sender's cost in a frame,
// and waiting for one, as in lockstep.
const (
	commandOverhead            = 32
	playerFrame, playerWaiting = 2 << 10, 64 << 10
	hostFrame, hostWaiting     = 48 << 10, 1 << 20
)

func (s *Session) send(id ecs.CommandID, wire []byte) error {
	c := s.client
	switch {
	case s.seat == ecs.Host && s.host != nil:
		return errors.New("replicate: a dedicated host has no seat: use session.SendAsHost")
	case s.host != nil:
		return s.enqueue(&s.host.own, id, wire, playerFrame, playerWaiting)
	case s.config.Spectate:
		return errors.New("replicate: a spectator cannot send commands")
	}
	if err := s.admitCommand(id, wire, c.unsettled, playerFrame, playerWaiting); err != nil {
		return err
	}
	c.toNetwork(s.codec.commands[id], wire)
	c.outbox.push(id, wire)
	c.unsettled += len(wire) + commandOverhead
	c.sendCommands()
	return nil
}

func (s *Session) sendAsHost(id ecs.CommandID, wire []byte) error {
	if s.host == nil {
		return errors.New("replicate: only the host can send as the host: use session.Send")
	}
	return s.enqueue(&s.host.orders, id, wire, hostFrame, hostWaiting)
}

// SendCommand is [session.SendAsHost] on the host and [session.Send] on a client.
func (s *Session) SendCommand(command ecs.Command) error {
	if s.host == nil {
		return session.Send(s, command)
	}
	return session.SendAsHost(s, command)
}

func (s *Session) enqueue(q *commands, id ecs.CommandID, wire []byte, frame, waiting int) error {
	err := s.admitCommand(id, wire, q.cost(), frame, waiting)
	if err == nil {
		q.push(id, wire)
	}
	return err
}

// admitCommand checks a command from a sender whose waiting commands have the given cost.
func (s *Session) admitCommand(id ecs.CommandID, wire []byte, cost, frame, waiting int) error {
	size := len(wire) + commandOverhead
	switch err := s.world.CheckCommand(id, wire); {
	case s.state == session.Ended:
		return errors.New("replicate: the session has ended, so it sends no command")
	case err != nil:
		return fmt.Errorf("replicate: %w", err)
	case id == syncdata.ChangeSeat{}.CommandID():
		return errors.New("replicate: only the session sends ChangeSeat")
	case size > frame:
		return fmt.Errorf("replicate: the command takes %d bytes, and %d fit", len(wire), frame-commandOverhead)
	case cost+size > waiting:
		return session.ErrBusy
	}
	return nil
}

func (c *client) sendCommands() {
	for c.state != session.Connecting && c.outbox.heads.len() > 0 {
		id, wire := c.outbox.pop()
		c.buffer = append(message(c.buffer, kindCommand, uint64(id)), wire...)
		if err := c.net.Send(transport.Reliable, c.buffer); err != nil {
			c.net.Leave(err.Error())
		}
	}
}

// commands holds one sender's, in order.
type commands struct {
	heads fifo[commandHead]
	wires fifo[byte]
}

type commandHead struct {
	id   ecs.CommandID
	size int
}

func (q *commands) cost() int { return q.wires.len() + q.heads.len()*commandOverhead }

func (q *commands) push(id ecs.CommandID, wire []byte) {
	q.heads.push(commandHead{id, len(wire)})
	q.wires.push(wire...)
}

func (q *commands) pop() (ecs.CommandID, []byte) {
	head := q.heads.take(1)[0]
	return head.id, q.wires.take(head.size)
}

// moveTo adds commands to a frame as far as the budget lasts, and returns their cost.
func (q *commands) moveTo(frame *ecs.Frame, sender ecs.Seat, budget int) int {
	before := q.cost()
	for q.heads.len() > 0 && before-q.cost()+q.heads.front().size+commandOverhead <= budget {
		id, wire := q.pop()
		frame.AddCommandWire(sender, id, wire)
	}
	return before - q.cost()
}

// translate replaces each entity in the valid value that wire starts with, and returns the rest.
func translate(t *desc.Type, wire []byte, to func(uint64) uint64) []byte {
	n := t.Len
	switch t.Kind {
	case desc.KindEntity:
		binary.LittleEndian.PutUint64(wire, to(binary.LittleEndian.Uint64(wire)))
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			wire = translate(f.Type, wire, to)
		}
		return wire
	case desc.KindList, desc.KindString:
		n, wire = int(binary.LittleEndian.Uint16(wire)), wire[2:]
	}
	if t.Scalar() {
		return wire[t.Size:]
	}
	for range n {
		wire = translate(t.Elem, wire, to)
	}
	return wire
}
