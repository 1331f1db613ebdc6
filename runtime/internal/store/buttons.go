package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A button is a field of the input that has edges. Its bits are copied as bytes, since a bool is 0 or 1.
type button struct {
	// from is its offset in the input, and to that in the struct of buttons.
	from, to, size int
}

func buttonsOf(s *desc.Schema) (buttons []button) {
	if s.Edges == nil {
		return nil
	}
	for _, f := range s.Edges.Fields {
		buttons = append(buttons, button{s.Input.Field(f.Name).Offset, f.Offset, f.Type.Size})
	}
	return buttons
}

// held returns the bytes of the buttons that each seat held in the last tick.
func (w *World) held() []byte {
	r := w.layout.schema.Held
	return unsafe.Slice((*byte)(w.singletons[r.Index].data), r.Type.Size)
}

// readButtons copies those of a seat's input to zeroed memory, if the step has one.
func (w *World) readButtons(dst []byte, seat int) {
	if w.present>>seat&1 == 0 {
		return
	}
	input := unsafe.Slice((*byte)(w.inputs.at(seat)), w.layout.schema.Input.Type.Size)
	for _, b := range w.buttons {
		copy(dst[b.to:], input[b.from:b.from+b.size])
	}
}

// EndInputs remembers the buttons of the inputs that were fed, for the edges of the next, and empties the frame.
func (w *World) EndInputs() {
	if w.buttons != nil {
		held, size := w.held(), w.layout.schema.Edges.Type.Size
		clear(held)
		for seat := range MaxSeats {
			w.readButtons(held[seat*size:], seat)
		}
	}
	w.resetFrame()
}

// Edges returns the buttons of a seat that went down and up in this step. T is the schema's struct of them.
func Edges[T any](w *World, seat uint8) (pressed, released T) {
	if seat >= MaxSeats {
		return pressed, released
	}
	size := int(unsafe.Sizeof(pressed))
	down, up := unsafe.Slice((*byte)(unsafe.Pointer(&pressed)), size), unsafe.Slice((*byte)(unsafe.Pointer(&released)), size)
	w.readButtons(down, int(seat))
	for i, before := range w.held()[int(seat)*size:][:size] {
		down[i], up[i] = down[i]&^before, before&^down[i]
	}
	return pressed, released
}
