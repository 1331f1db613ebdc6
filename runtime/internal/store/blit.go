package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Serializer is the AppendBlit and ReadBlit of a record that has no generated code for them.
type Serializer struct {
	codec *codec
	// anyBytes means that all bytes of the right length are a valid value.
	anyBytes bool
}

// Serializers returns one for each record, in order.
func Serializers(records []*desc.Record) []Serializer {
	known, all := codecs{}, make([]Serializer, len(records))
	for i, r := range records {
		c := known.of(r.Type)
		all[i] = Serializer{c, c.opaque && !c.enums}
	}
	return all
}

// Name returns the record's qualified name.
func (s Serializer) Name() string { return s.codec.typ.Name }

// Append appends the wire bytes of a Go value.
func (s Serializer) Append(b []byte, value unsafe.Pointer) []byte { return s.codec.encode(b, value, 1) }

// Take consumes one value and returns its bytes, or fails r if they are not valid.
func (s Serializer) Take(r *blit.Reader) []byte {
	if s.anyBytes {
		return r.Bytes(s.codec.typ.MinWire)
	}
	start := r.Rest()
	s.codec.skipDeclared(r)
	return start[:len(start)-r.Len()]
}

// Decode writes what Take returned to a Go value.
func (s Serializer) Decode(value unsafe.Pointer, wire []byte) { s.codec.decodeValid(value, wire) }

// skipDeclared is skip for one value, and also refuses enums and flags that
// the schema does not declare, and text that is not UTF-8.
func (c *codec) skipDeclared(r *blit.Reader) {
	switch t := c.typ; {
	case c.opaque && !c.enums:
		r.Bytes(t.MinWire)
	case t.Kind == desc.KindBool:
		r.Bool()
	case t.Kind == desc.KindString:
		r.Text(t.Len)
	case t.Kind == desc.KindEnum || t.Kind == desc.KindFlags:
		if bits := t.Bits(r); !t.Declares(bits) {
			r.Invalid(desc.Local(t.Name), bits)
		}
	case c.elem != nil:
		for range t.Elements(r) {
			c.elem.skipDeclared(r)
		}
	default:
		for _, f := range c.fields {
			f.skipDeclared(r)
		}
	}
}
