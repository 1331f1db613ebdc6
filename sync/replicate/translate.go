package replicate

import (
	"encoding/binary"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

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
