package ecs

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Seat is a player's number, from 0 to MaxSeats-1, or Host.
type Seat uint8

const (
	// MaxSeats is how many players a frame can hold.
	MaxSeats = store.MaxSeats
	// Host is the sender of commands that come from the authority itself.
	Host Seat = 255
)

func (s Seat) String() string {
	if s == Host {
		return "the host"
	}
	return fmt.Sprint("seat ", uint8(s))
}

// A CommandID stands for a kind of command. It is hashed from its qualified name.
type CommandID uint32

// Input is the generated Input type.
type Input interface {
	AppendBlit(b []byte) []byte
	IsInput()
}

// A Command is any generated command type.
type Command interface {
	AppendBlit(b []byte) []byte
	CommandID() CommandID
}

var errNoInput = errors.New("the schema declares no input")

// A Frame is all that enters a step from outside: an input for each seat that
// has one, and commands in order. The zero value is empty. Reset and refill one
// frame, and it stops allocating.
type Frame struct {
	seats    uint64
	standIns uint64
	// lagging has the seats whose moments are not the present, and keyed those that have a random key.
	lagging, keyed uint64
	inputs         []extent // by seat
	moments        []Moment // by seat
	keys           []uint32 // by seat
	entityKeys     []EntityKey
	commands       []frameCommand
	data           []byte
}

type extent struct{ lo, hi uint32 }

type frameCommand struct {
	extent
	id     CommandID
	sender Seat
}

// A FrameCommand is a command as a frame holds it.
type FrameCommand struct {
	Sender Seat
	ID     CommandID
	// Wire is valid until the frame changes.
	Wire []byte
}

// SetInput sets a seat's input in f.
func SetInput[T Input](f *Frame, seat Seat, input T) {
	f.setInput(seat, f.extend(input.AppendBlit(f.data)))
}

// AddCommand appends a command to f.
func AddCommand[T Command](f *Frame, sender Seat, command T) {
	f.addCommand(sender, command.CommandID(), f.extend(command.AppendBlit(f.data)))
}

// SetInputWire is SetInput from wire bytes, which it copies.
func (f *Frame) SetInputWire(seat Seat, wire []byte) {
	f.setInput(seat, f.extend(append(f.data, wire...)))
}

// AddCommandWire is AddCommand from wire bytes, which it copies.
func (f *Frame) AddCommandWire(sender Seat, id CommandID, wire []byte) {
	f.addCommand(sender, id, f.extend(append(f.data, wire...)))
}

func (f *Frame) extend(data []byte) extent {
	added := extent{uint32(len(f.data)), uint32(len(data))}
	f.data = data
	return added
}

func (f *Frame) setInput(seat Seat, at extent) {
	if seat >= MaxSeats {
		panic(fmt.Sprintf("ecs: %v has no input: give a seat below %d", seat, MaxSeats))
	}
	f.inputs = reaching(f.inputs, seat)
	f.inputs[seat] = at
	f.seats |= 1 << seat
}

func (f *Frame) addCommand(sender Seat, id CommandID, at extent) {
	if sender >= MaxSeats && sender != Host {
		panic(fmt.Sprintf("ecs: %v cannot send a command: give a seat below %d, or Host", sender, MaxSeats))
	}
	f.commands = append(f.commands, frameCommand{at, id, sender})
}

func (f *Frame) bytes(at extent) []byte { return f.data[at.lo:at.hi:at.hi] }

// Seats returns a bit for each seat that has an input.
func (f *Frame) Seats() uint64 { return f.seats }

// SetStandIn marks the input that a seat has in f as a stand-in: the host made it up because the
// player's own had not arrived. It does nothing for a seat without one.
func (f *Frame) SetStandIn(seat Seat) { f.standIns |= f.seats & (1 << seat) }

// StandIns returns a bit for each seat whose input is a stand-in.
func (f *Frame) StandIns() uint64 { return f.standIns }

// Input returns the wire bytes of a seat's input, valid until the frame changes.
func (f *Frame) Input(seat Seat) (wire []byte, ok bool) {
	if f.seats>>seat&1 == 0 {
		return nil, false
	}
	return f.bytes(f.inputs[seat]), true
}

// Inputs yields the inputs by ascending seat.
func (f *Frame) Inputs() iter.Seq2[Seat, []byte] {
	return func(yield func(Seat, []byte) bool) {
		for rest := f.seats; rest != 0; rest &= rest - 1 {
			if seat := bits.TrailingZeros64(rest); !yield(Seat(seat), f.bytes(f.inputs[seat])) {
				return
			}
		}
	}
}

// seatsIn yields the seats of a set, ascending.
func seatsIn(set uint64) iter.Seq[Seat] {
	return func(yield func(Seat) bool) {
		for rest := set; rest != 0 && yield(Seat(bits.TrailingZeros64(rest))); rest &= rest - 1 {
		}
	}
}

// CommandCount returns how many commands the frame holds.
func (f *Frame) CommandCount() int { return len(f.commands) }

// Commands yields the commands in the order that they were added.
func (f *Frame) Commands() iter.Seq[FrameCommand] {
	return func(yield func(FrameCommand) bool) {
		for _, c := range f.commands {
			if !yield(FrameCommand{c.sender, c.id, f.bytes(c.extent)}) {
				return
			}
		}
	}
}

// Reset empties the frame and keeps its memory.
func (f *Frame) Reset() {
	*f = Frame{inputs: f.inputs[:0], moments: f.moments[:0], keys: f.keys[:0], entityKeys: f.entityKeys[:0], commands: f.commands[:0], data: f.data[:0]}
}

// CopyFrom makes f equal to src.
func (f *Frame) CopyFrom(src *Frame) {
	f.seats, f.standIns, f.lagging, f.keyed = src.seats, src.standIns, src.lagging, src.keyed
	f.keys, f.entityKeys = append(f.keys[:0], src.keys...), append(f.entityKeys[:0], src.entityKeys...)
	f.inputs, f.moments = append(f.inputs[:0], src.inputs...), append(f.moments[:0], src.moments...)
	f.commands, f.data = append(f.commands[:0], src.commands...), append(f.data[:0], src.data...)
}

// Equal reports whether two frames hold the same inputs, stand-ins, moments, keys and commands.
func (f *Frame) Equal(other *Frame) bool {
	if f.seats != other.seats || f.standIns != other.standIns || !slices.Equal(f.entityKeys, other.entityKeys) {
		return false
	}
	for seat, wire := range f.Inputs() {
		if string(wire) != string(other.bytes(other.inputs[seat])) || f.Moment(seat) != other.Moment(seat) || f.RandomKey(seat) != other.RandomKey(seat) {
			return false
		}
	}
	return slices.EqualFunc(f.commands, other.commands, func(a, b frameCommand) bool {
		return a.id == b.id && a.sender == b.sender && string(f.bytes(a.extent)) == string(other.bytes(b.extent))
	})
}
