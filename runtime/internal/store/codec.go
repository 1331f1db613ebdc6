package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A codec converts between a Go value in memory and its wire bytes, which have
// no padding and no unused list tails and so agree on every platform.
type codec struct {
	typ  *desc.Type
	size int
	// flat means that memory and wire are the same bytes.
	flat bool
	// opaque means that all bytes of the right length are safe as a Go value.
	opaque bool
	// enums means that it is or holds an enum or flags.
	enums  bool
	fields []fieldCodec
	elem   *codec
}

type fieldCodec struct {
	offset int
	*codec
}

type codecs map[*desc.Type]*codec

func (known codecs) of(t *desc.Type) *codec {
	if c := known[t]; c != nil {
		return c
	}
	c := &codec{typ: t, size: t.Size, opaque: t.Kind != desc.KindBool, enums: t.Enum != nil}
	switch t.Kind {
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			field := known.of(f.Type)
			c.fields = append(c.fields, fieldCodec{f.Offset, field})
			c.opaque, c.enums = c.opaque && field.opaque, c.enums || field.enums
		}
	case desc.KindArray, desc.KindList, desc.KindString:
		c.elem = known.of(t.Elem)
		c.opaque, c.enums = t.Kind == desc.KindArray && c.elem.opaque, c.elem.enums
	}
	c.flat = t.MinWire == t.MaxWire && t.Size == t.MinWire
	known[t] = c
	return c
}

// encode appends n values that lie one after another at p.
func (c *codec) encode(b []byte, p unsafe.Pointer, n int) []byte {
	if c.flat {
		return append(b, bytesAt(p, n*c.size)...)
	}
	for i := range n {
		v := unsafe.Add(p, i*c.size)
		switch c.typ.Kind {
		case desc.KindStruct:
			for _, f := range c.fields {
				b = f.encode(b, unsafe.Add(v, f.offset), 1)
			}
		case desc.KindArray:
			b = c.elem.encode(b, v, c.typ.Len)
		default:
			length := *(*uint16)(v)
			b = c.elem.encode(blit.AppendUint16(b, length), unsafe.Add(v, c.typ.ItemsOffset()), int(length))
		}
	}
	return b
}

// skip consumes n values, and fails r unless decode can take them. It leaves
// enums and floats unchecked: whatever a program stored must load again.
func (c *codec) skip(r *blit.Reader, n int) {
	if uint64(n)*uint64(c.typ.MinWire) > uint64(r.Len()) {
		r.Fail(blit.ErrShort)
		return
	}
	switch {
	case c.opaque:
		r.Bytes(n * c.typ.MinWire)
	case c.typ.Kind == desc.KindBool:
		for _, b := range r.Bytes(n) {
			if b > 1 {
				r.Invalid("bool", uint64(b))
			}
		}
	default:
		for ; n > 0 && r.Err() == nil; n-- {
			for _, f := range c.fields {
				f.skip(r, 1)
			}
			if c.elem != nil {
				c.elem.skip(r, c.typ.Elements(r))
			}
		}
	}
}

// decode reads n values that skip has accepted. It zeroes the tails of lists,
// so that equal values are == in Go.
func (c *codec) decode(r *blit.Reader, p unsafe.Pointer, n int) {
	if c.flat {
		copy(bytesAt(p, n*c.size), r.Bytes(n*c.size))
		return
	}
	for i := range n {
		v := unsafe.Add(p, i*c.size)
		switch c.typ.Kind {
		case desc.KindStruct:
			for _, f := range c.fields {
				f.decode(r, unsafe.Add(v, f.offset), 1)
			}
		case desc.KindArray:
			c.elem.decode(r, v, c.typ.Len)
		default:
			length := c.typ.Elements(r)
			clear(bytesAt(v, c.size))
			*(*uint16)(v) = uint16(length)
			c.elem.decode(r, unsafe.Add(v, c.typ.ItemsOffset()), length)
		}
	}
}

// check returns an error unless wire is exactly one value that decode can take.
func (c *codec) check(wire []byte) error {
	r := blit.NewReader(wire)
	c.skip(&r, 1)
	return r.Finish()
}

func (c *codec) decodeValid(p unsafe.Pointer, wire []byte) {
	r := blit.NewReader(wire)
	c.decode(&r, p, 1)
}

// equal reports whether n values at a and at b have the same wire bytes.
func (c *codec) equal(a, b unsafe.Pointer, n int) bool {
	if same := string(bytesAt(a, n*c.size)) == string(bytesAt(b, n*c.size)); same || c.flat {
		return same
	}
	for i := range n {
		if !c.equalParts(unsafe.Add(a, i*c.size), unsafe.Add(b, i*c.size)) {
			return false
		}
	}
	return true
}

func (c *codec) equalParts(a, b unsafe.Pointer) bool {
	switch c.typ.Kind {
	case desc.KindStruct:
		for _, f := range c.fields {
			if !f.equal(unsafe.Add(a, f.offset), unsafe.Add(b, f.offset), 1) {
				return false
			}
		}
		return true
	case desc.KindArray:
		return c.elem.equal(a, b, c.typ.Len)
	default:
		length, items := *(*uint16)(a), c.typ.ItemsOffset()
		return length == *(*uint16)(b) && c.elem.equal(unsafe.Add(a, items), unsafe.Add(b, items), int(length))
	}
}

// take consumes n values and returns their bytes.
func (c *codec) take(r *blit.Reader, n int) []byte {
	rest := r.Rest()
	c.skip(r, n)
	return rest[:len(rest)-r.Len()]
}
