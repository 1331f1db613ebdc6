package desc

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// ErrNotFinite is wrapped by the error for a NaN or an infinity in checked data.
var ErrNotFinite = errors.New("NaN or infinite")

// AppendDefault appends the wire bytes of the type's default: zero, except for
// fields that declare one and the identity for quat.
func (t *Type) AppendDefault(b []byte) []byte {
	switch t.Kind {
	case KindStruct:
		for _, f := range t.Record.Fields {
			b = f.AppendDefault(b)
		}
	case KindArray:
		start := len(b)
		b = t.Elem.AppendDefault(b)
		for end := start + t.Len*(len(b)-start); len(b) < end; {
			b = append(b, b[start:start+min(len(b)-start, end-len(b))]...)
		}
	default:
		b = append(b, make([]byte, t.MinWire)...)
	}
	return b
}

// AppendDefault appends the wire bytes of the field's default.
func (f *Field) AppendDefault(b []byte) []byte {
	if len(f.Default) > 0 {
		return append(b, f.Default...)
	}
	return f.Type.AppendDefault(b)
}

// Bits reads a scalar's bytes as an unsigned number.
func (t *Type) Bits(r *blit.Reader) uint64 {
	var v uint64
	for i, c := range r.Bytes(t.Size) {
		v |= uint64(c) << (8 * i)
	}
	return v
}

// AppendBits appends the low Size bytes of v as a scalar.
func (t *Type) AppendBits(b []byte, v uint64) []byte {
	for i := range t.Size {
		b = append(b, byte(v>>(8*i)))
	}
	return b
}

// Int returns the value of a signed integer with these bits.
func (t *Type) Int(bits uint64) int64 { return int64(bits) << (64 - 8*t.Size) >> (64 - 8*t.Size) }

// Float returns the value of a float with these bits.
func (t *Type) Float(bits uint64) float64 {
	if t.Size == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Elements returns how many elements of an array, list or string follow, and
// consumes the length prefix if there is one.
func (t *Type) Elements(r *blit.Reader) int {
	if t.Kind == KindArray {
		return t.Len
	}
	return r.Length(t.Len)
}

// Next consumes one value and returns its bytes. It checks lengths only.
func (t *Type) Next(r *blit.Reader) []byte {
	if t.MinWire == t.MaxWire {
		return r.Bytes(t.MinWire)
	}
	start := r.Rest()
	if t.Kind == KindStruct {
		for _, f := range t.Record.Fields {
			f.Type.Next(r)
		}
	} else if n := t.Elements(r); t.Elem.MinWire == t.Elem.MaxWire {
		r.Bytes(n * t.Elem.MinWire)
	} else {
		for ; n > 0 && r.Err() == nil; n-- {
			t.Elem.Next(r)
		}
	}
	if r.Err() != nil {
		return nil
	}
	return start[:len(start)-r.Len()]
}

// Check returns an error, which names the field, unless wire is exactly one
// value with valid lengths, bools and UTF-8, declared enum values and flags, and
// no NaN. It allocates nothing for a valid value.
func (t *Type) Check(wire []byte) error { return t.checkAll(wire, false) }

// CheckFinite is Check that also refuses infinities, for values from other players.
func (t *Type) CheckFinite(wire []byte) error { return t.checkAll(wire, true) }

func (t *Type) checkAll(wire []byte, finite bool) error {
	r := blit.NewReader(wire)
	if path := t.check(&r, finite); path != "" {
		return fmt.Errorf("field %s: %w", strings.TrimPrefix(path, "."), r.Err())
	}
	return r.Finish()
}

// check consumes one value and returns the path to its first fault.
func (t *Type) check(r *blit.Reader, finite bool) string {
	switch t.Kind {
	case KindStruct:
		for _, f := range t.Record.Fields {
			if path := f.Type.check(r, finite); r.Err() != nil {
				return "." + f.Name + path
			}
		}
	case KindArray, KindList:
		for i := range t.Elements(r) {
			if path := t.Elem.check(r, finite); r.Err() != nil {
				return "[" + t.ElementName(i) + "]" + path
			}
		}
	case KindString:
		r.Text(t.Len)
	case KindFloat:
		if v := t.Float(t.Bits(r)); math.IsNaN(v) || finite && math.IsInf(v, 0) {
			r.Fail(ErrNotFinite)
		}
	default:
		if v := t.Bits(r); !t.Declares(v) {
			r.Invalid(t.Name, v)
		}
	}
	return ""
}

// Declares reports whether v is one of the values of an enum, flags type or bool. Other types take any.
func (t *Type) Declares(v uint64) bool {
	switch t.Kind {
	case KindBool:
		return v <= 1
	case KindEnum:
		_, found := t.Enum.Find(v)
		return found
	case KindFlags:
		return v&^t.Enum.Mask() == 0
	default:
		return true
	}
}

// Format returns a value as text, in YAML's flow style. Floats keep all their digits.
func (t *Type) Format(wire []byte) string {
	r := blit.NewReader(wire)
	return t.format(&r)
}

func (t *Type) format(r *blit.Reader) string {
	var parts []string
	switch t.Kind {
	case KindStruct:
		for _, f := range t.Record.Fields {
			parts = append(parts, f.Name+": "+f.Type.format(r))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case KindArray, KindList:
		if t.Index != nil {
			for i := range t.Len {
				element := t.Elem.Next(r)
				if t.Index.Type.Declares(uint64(i)) || !bytes.Equal(element, t.Elem.AppendDefault(nil)) {
					parts = append(parts, t.ElementName(i)+": "+t.Elem.Format(element))
				}
			}
			return "{" + strings.Join(parts, ", ") + "}"
		}
		for range t.Elements(r) {
			parts = append(parts, t.Elem.format(r))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case KindString:
		return strconv.Quote(string(r.Bytes(t.Elements(r))))
	default:
		return t.formatScalar(t.Bits(r))
	}
}

func (t *Type) formatScalar(v uint64) string {
	switch {
	case t.Kind == KindBool:
		return strconv.FormatBool(v != 0)
	case t.Kind == KindInt:
		return strconv.FormatInt(t.Int(v), 10)
	case t.Kind == KindFloat:
		return strconv.FormatFloat(t.Float(v), 'g', -1, t.Size*8)
	case t.Kind == KindEntity && v == 0, t.Kind == KindTemplate && v == 0:
		return "none"
	case t.Kind == KindEntity:
		return fmt.Sprintf("%dv%d", uint32(v), v>>32)
	case t.Kind == KindTemplate:
		return fmt.Sprintf("%#08x", v)
	case t.Kind == KindEnum && t.Declares(v):
		i, _ := t.Enum.Find(v)
		return t.Enum.Values[i].Name
	case t.Kind == KindFlags && t.Declares(v):
		var names []string
		for i, value := range t.Enum.Values {
			if v&t.Enum.Bits(i) != 0 {
				names = append(names, value.Name)
			}
		}
		return "[" + strings.Join(names, ", ") + "]"
	default:
		return strconv.FormatUint(v, 10)
	}
}
