package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// MaxSeats is the number of players that a frame can hold.
const MaxSeats = 64

// A frame holds the decoded inputs and commands of the step in progress. It is
// empty between steps, and so is no part of the state.
type frame struct {
	present  uint64
	standIns uint64
	// lagging has the seats whose moments were fed.
	lagging  uint64
	moments  [MaxSeats]Moment
	inputs   Array
	commands []Commands
	buttons  []button
	randomKeys
}

// Commands holds one kind of command of the step in progress, in the frame's order.
type Commands struct {
	items   Array
	senders []uint8
}

func (f *frame) initFrame(l *Layout) {
	if input := l.schema.Input; input != nil {
		f.inputs.codec = l.codecs[input.Type]
	}
	f.buttons = buttonsOf(l.schema)
	f.commands = make([]Commands, len(l.schema.Commands))
	for i, r := range l.schema.Commands {
		f.commands[i].items.codec = l.codecs[r.Type]
	}
}

func (f *frame) resetFrame() {
	f.present, f.standIns, f.lagging = 0, 0, 0
	f.resetKeys()
	for i := range f.commands {
		c := &f.commands[i]
		c.items.len, c.senders = 0, c.senders[:0]
	}
}

// Command returns the command of that ID, or nil.
func (l *Layout) Command(id uint32) *desc.Record { return l.commands[id] }

// FeedInput gives the next step a seat's input, which the caller has checked.
func (w *World) FeedInput(seat uint8, wire []byte) {
	w.inputs.resize(MaxSeats)
	w.inputs.codec.decodeValid(w.inputs.at(int(seat)), wire)
	w.present |= 1 << seat
}

// FeedStandIns gives the next step a bit for each seat whose input is a stand-in.
func (w *World) FeedStandIns(seats uint64) { w.standIns = seats }

// StandIns returns what FeedStandIns was given for this step.
func (w *World) StandIns() uint64 { return w.standIns }

// A Moment is an ecs.Moment.
type Moment struct {
	From, To uint16
	Part     uint8
}

// FeedMoment gives the next step the moment of a seat's input.
func (w *World) FeedMoment(seat uint8, m Moment) { w.moments[seat], w.lagging = m, w.lagging|1<<seat }

// Moment returns what FeedMoment was given for this step, or else the zero value.
func (w *World) Moment(seat uint8) Moment {
	if w.lagging>>seat&1 == 0 {
		return Moment{}
	}
	return w.moments[seat]
}

// FeedCommand gives the next step a command, which the caller has checked.
func (w *World) FeedCommand(r *desc.Record, sender uint8, wire []byte) {
	c := &w.commands[r.Index]
	c.items.codec.decodeValid(c.items.push(), wire)
	c.senders = append(slices.Grow(c.senders, c.items.cap-len(c.senders)), sender)
}

// Inputs returns the step's inputs by seat, and a bit for each seat that has one.
func Inputs[T any](w *World) (inputs []T, present uint64) { return Values[T](&w.inputs), w.present }

// Commands returns the named command's queue.
func (w *World) Commands(name string) *Commands {
	return &w.commands[w.layout.schema.Lookup(name).Record.Index]
}

// Sent returns the step's commands of one kind, and the seat that sent each.
func Sent[T any](c *Commands) (commands []T, senders []uint8) { return Values[T](&c.items), c.senders }
