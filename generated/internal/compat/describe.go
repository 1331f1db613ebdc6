package compat

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// describe writes a line for each value that w has of the declarations of schema, which
// may be an older one than its own.
func describe(b *bytes.Buffer, w *ecs.World, schema *desc.Schema) {
	d := w.Dynamic()
	fmt.Fprintf(b, "state of tick %d: seed %d, tick rate %d, %d entities\n", w.Tick(), w.Seed(), w.TickRate(), w.Len())
	for _, old := range schema.Fragments {
		fragment := w.Schema().Fragment(heir(w.Schema(), old.Name))
		for e := range w.Entities(nil) {
			if wire, ok := d.AppendFragment(nil, e, fragment); ok {
				fmt.Fprintf(b, "\t%s of %dv%d, on %v: %s\n", old.Name, e.Index(), e.Generation(), d.On(e, fragment), format(old.Type, fragment.Type, wire))
			}
		}
	}
	values := func(name string, old, t *desc.Type) {
		for i := range d.Len(heir(w.Schema(), name)) {
			fmt.Fprintf(b, "\t%s %d: %s\n", name, i, format(old, t, d.AppendValue(nil, heir(w.Schema(), name), i)))
		}
	}
	for _, records := range [][]*desc.Record{schema.Singletons, schema.Events} {
		for _, r := range records {
			values(r.Name, r.Type, w.Schema().Lookup(heir(w.Schema(), r.Name)).Record.Type)
		}
	}
	for _, buffer := range schema.Buffers {
		values(buffer.Name, buffer.Type, w.Schema().Lookup(heir(w.Schema(), buffer.Name)).Buffer.Type)
	}
}

// heir returns the name that a declaration has in a schema that may have renamed it.
func heir(schema *desc.Schema, old string) string {
	for _, m := range schema.Modules {
		for name, d := range m.Declarations() {
			if d.System == nil && slices.Contains(d.Was(), old) {
				return name
			}
		}
	}
	return old
}

// format spells a value of type t without the fields that it has gained since it was old.
func format(old, t *desc.Type, wire []byte) string {
	if old.Kind != desc.KindStruct || t.Kind != desc.KindStruct {
		return t.Format(wire)
	}
	var parts []string
	r := blit.NewReader(wire)
	for _, f := range t.Record.Fields {
		value := f.Type.Next(&r)
		if i := slices.IndexFunc(old.Record.Fields, func(o *desc.Field) bool { return o.Name == f.Name }); i >= 0 {
			parts = append(parts, f.Name+": "+format(old.Record.Fields[i].Type, f.Type, value))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// describeWhole adds the checksum, which covers what has no line: free handles, readers'
// places, shadows and pending removals.
func describeWhole(b *bytes.Buffer, w *ecs.World) {
	describe(b, w, w.Schema())
	fmt.Fprintf(b, "\tfingerprint %016x, checksum %016x\n", w.Schema().Fingerprint, w.Checksum())
}

func describeTick(b *bytes.Buffer, tick uint64, frame *ecs.Frame, checksum uint64) {
	fmt.Fprintf(b, "frame of tick %d:", tick)
	for seat, wire := range frame.Inputs() {
		fmt.Fprintf(b, " input %x of seat %d,", wire, uint8(seat))
	}
	for c := range frame.Commands() {
		fmt.Fprintf(b, " command %08x %x of seat %d,", uint32(c.ID), c.Wire, uint8(c.Sender))
	}
	fmt.Fprintf(b, " checksum %016x\n", checksum)
}

func describeRemote(b *bytes.Buffer, w *ecs.World) {
	fmt.Fprintf(b, "remote state of the report: checksum %016x\n", w.Checksum())
}
