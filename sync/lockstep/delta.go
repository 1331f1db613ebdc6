package lockstep

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// A deltaCoder writes each frame as what changed since the one before: which seats
// came or went, which inputs are new, those inputs, and the commands.
type deltaCoder struct {
	// last is the frame before the next one.
	last, spare ecs.Frame
	// size is that of every input, or -1 if each needs its length.
	size int
}

func (d *deltaCoder) reset(w *ecs.World) {
	d.last.Reset()
	d.size = -1
	if input := w.Schema().Input; input != nil && input.Type.MinWire == input.Type.MaxWire {
		d.size = input.Type.MaxWire
	}
}

func appendSized(b, wire []byte) []byte {
	return append(blit.AppendUvarint(b, uint64(len(wire))), wire...)
}

func (d *deltaCoder) append(b []byte, f *ecs.Frame) []byte {
	var changed uint64
	for seat, wire := range f.Inputs() {
		if last, ok := d.last.Input(seat); !ok || !bytes.Equal(last, wire) {
			changed |= 1 << seat
		}
	}
	b = blit.AppendUvarint(blit.AppendUvarint(b, f.Seats()^d.last.Seats()), changed)
	for seat := range peer.EachSeat(changed) {
		if wire, _ := f.Input(seat); d.size < 0 {
			b = appendSized(b, wire)
		} else {
			b = append(b, wire...)
		}
	}
	for c := range f.Commands() {
		b = appendSized(blit.AppendUint32(append(b, byte(c.Sender)), uint32(c.ID)), c.Wire)
	}
	d.last.CopyFrom(f)
	return b
}

// read makes last the frame that a delta leads to, if that fits w's schema.
func (d *deltaCoder) read(delta []byte, w *ecs.World) error {
	r, f := blit.NewReader(delta), &d.spare
	f.Reset()
	seats := d.last.Seats() ^ r.Uvarint()
	changed := r.Uvarint()
	if changed&^seats != 0 || seats&^changed&^d.last.Seats() != 0 {
		return fmt.Errorf("its seats %b do not follow from the frame before", seats)
	}
	for seat := range peer.EachSeat(seats) {
		wire, _ := d.last.Input(seat)
		if fresh := changed>>seat&1 != 0; fresh && d.size < 0 {
			wire = readBytes(&r, r.Uvarint(), peer.MaxInput)
		} else if fresh {
			wire = r.Bytes(d.size)
		}
		f.SetInputWire(seat, wire)
	}
	for r.Len() > 0 && r.Err() == nil {
		if sender := ecs.Seat(r.Uint8()); sender < ecs.MaxSeats || sender == ecs.Host {
			f.AddCommandWire(sender, ecs.CommandID(r.Uint32()), readBytes(&r, r.Uvarint(), r.Len()))
		} else {
			r.Invalid("seat", uint64(sender))
		}
	}
	err := cmp.Or(r.Err(), w.CheckFrame(f))
	if err == nil {
		d.last, d.spare = d.spare, d.last
	}
	return err
}
