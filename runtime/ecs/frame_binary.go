package ecs

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// AppendBinary appends the frame. The error is always nil.
func (f *Frame) AppendBinary(b []byte) ([]byte, error) {
	b = blit.AppendUvarint(b, f.seats)
	for _, wire := range f.Inputs() {
		b = append(blit.AppendUvarint(b, uint64(len(wire))), wire...)
	}
	b = blit.AppendUvarint(b, uint64(len(f.commands)))
	for c := range f.Commands() {
		b = blit.AppendUint32(append(b, byte(c.Sender)), uint32(c.ID))
		b = append(blit.AppendUvarint(b, uint64(len(c.Wire))), c.Wire...)
	}
	if f.hasNotes() {
		b = f.appendNotes(b)
	}
	return b, nil
}

// hasNotes reports whether the frame has any of what only a state-sync host adds to the inputs.
func (f *Frame) hasNotes() bool { return f.standIns|f.lagging|f.keyed != 0 || len(f.entityKeys) > 0 }

func (f *Frame) appendNotes(b []byte) []byte {
	b = blit.AppendUvarint(blit.AppendUvarint(b, f.standIns), f.lagging)
	for seat := range seatsIn(f.lagging) {
		m := f.moments[seat]
		b = append(blit.AppendUvarint(blit.AppendUvarint(b, uint64(m.From)), uint64(m.To)), m.Part)
	}
	b = blit.AppendUvarint(b, f.keyed)
	for seat := range seatsIn(f.keyed) {
		b = blit.AppendUint32(b, f.keys[seat])
	}
	b = blit.AppendUvarint(b, uint64(len(f.entityKeys)))
	for _, k := range f.entityKeys {
		b = blit.AppendUvarint(blit.AppendUvarint(b, uint64(k.Entity.Index())), uint64(k.Entity.Generation()))
		b = blit.AppendUint32(b, k.Key)
	}
	return b
}

// UnmarshalBinary reads what AppendBinary wrote, and leaves f empty on error.
// Whether the frame fits a schema is for [World.CheckFrame] to say.
func (f *Frame) UnmarshalBinary(data []byte) error {
	f.Reset()
	r := blit.NewReader(data)
	sized := func() []byte { return r.Bytes(int(min(r.Uvarint(), uint64(len(data))))) }
	for seat := range seatsIn(r.Uvarint()) {
		f.SetInputWire(seat, sized())
	}
	for n := r.Uvarint(); n > 0 && r.Err() == nil; n-- {
		if sender := Seat(r.Uint8()); sender < MaxSeats || sender == Host {
			f.AddCommandWire(sender, CommandID(r.Uint32()), sized())
		} else {
			r.Invalid("seat", uint64(sender))
		}
	}
	if r.Len() > 0 {
		f.readNotes(&r)
	}
	if err := r.Finish(); err != nil {
		f.Reset()
		return fmt.Errorf("frame: %w", err)
	}
	return nil
}

func (f *Frame) readNotes(r *blit.Reader) {
	f.standIns = f.readSeats(r, "set of stand-ins")
	for seat := range seatsIn(f.readSeats(r, "set of moments")) {
		from, to, part := r.Uvarint(), r.Uvarint(), r.Uint8()
		if from > math.MaxUint16 || from < to {
			r.Invalid("moment", from)
			return
		}
		f.SetMoment(seat, Moment{uint16(from), uint16(to), part})
	}
	for seat := range seatsIn(f.readSeats(r, "set of random keys")) {
		f.SetRandomKey(seat, r.Uint32())
	}
	for n := r.Uvarint(); n > 0 && r.Err() == nil; n-- {
		index, generation := r.Uvarint(), r.Uvarint()
		if max(index, generation) > math.MaxUint32 {
			r.Invalid("handle", max(index, generation))
		}
		f.entityKeys = append(f.entityKeys, EntityKey{EntityFromBits(generation<<32 | index), r.Uint32()})
	}
	if !f.hasNotes() {
		r.Invalid("set of stand-ins", 0)
	}
}

// readSeats reads a set of seats that have inputs.
func (f *Frame) readSeats(r *blit.Reader, what string) uint64 {
	seats := r.Uvarint()
	if seats&^f.seats != 0 {
		r.Invalid(what, seats)
	}
	return seats
}
