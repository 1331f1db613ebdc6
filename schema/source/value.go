package source

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// MaxValueBytes bounds the values and templates that one Scope reads, because a
// short line can stand for a large value. Each counts at its type's largest size.
const MaxValueBytes = 256 << 20

// Value returns the wire bytes of n as a value of type t. Fields that n leaves
// out come from base, which is a valid value of t, or empty for t's default. The
// items of a list start from their type's default. The result is never base itself.
func (s *Scope) Value(n *Node, t *desc.Type, base []byte) ([]byte, bool) {
	if n != nil && !s.Spend(n.Pos, t.MaxWire) {
		return nil, false
	}
	if len(base) == 0 {
		base = t.AppendDefault(nil)
	}
	if n == nil {
		return slices.Clone(base), true
	}
	w := writer{Scope: s, out: make([]byte, 0, len(base))}
	if w.value(n, t, base); w.failed {
		return nil, false
	}
	return w.out, true
}

// Spend counts size bytes against MaxValueBytes, for a caller that copies a
// declaration. It returns false, and reports that once, past the limit.
func (s *Scope) Spend(pos Pos, size int) bool {
	if s.spent > MaxValueBytes {
		return false
	}
	if s.spent += size; s.spent > MaxValueBytes {
		s.errs.Add(pos, "the values and templates up to here may take more than %d MiB: use fewer, or smaller types", MaxValueBytes>>20)
	}
	return s.spent <= MaxValueBytes
}

// A writer appends one value. It goes on after a fault, to find the others.
type writer struct {
	*Scope
	out    []byte
	failed bool
}

func (w *writer) fail(pos Pos, format string, args ...any) {
	w.errs.Add(pos, format, args...)
	w.failed = true
}

func (w *writer) require(ok bool) bool {
	w.failed = w.failed || !ok
	return ok
}

func (w *writer) value(n *Node, t *desc.Type, base []byte) {
	switch t.Kind {
	case desc.KindStruct:
		w.record(n, t, base)
	case desc.KindArray, desc.KindList:
		if t.Index != nil && n.Kind != List {
			w.enumArray(n, t, base)
		} else {
			w.sequence(n, t, base)
		}
	case desc.KindString:
		w.text(n, t)
	default:
		bits, ok := w.scalar(n, t)
		w.require(ok)
		w.out = t.AppendBits(w.out, bits)
	}
}

func (w *writer) record(n *Node, t *desc.Type, base []byte) {
	fields := t.Record.Fields
	given := make([]*Node, len(fields))
	switch vector := desc.Builtin(t.Name) != nil; {
	case vector && n.Kind == List:
		if w.hasLength(n, t, fields[0].Type, len(fields), len(fields)) {
			given = n.items
		}
	case vector && n.Kind == Scalar && !n.Empty():
		w.fail(n.Pos, "%s is not a %s: write [%s]", n.describe(), t.Name, strings.ToLower(strings.Join(w.membersOf(t).names, ", ")))
	default:
		given = w.byMember(n, t)
	}
	r := blit.NewReader(base)
	for i, f := range fields {
		start, faults := len(w.out), len(*w.errs)
		w.over(given[i], f.Type, f.Type.Next(&r))
		if given[i] != nil && len(*w.errs) == faults {
			w.require(w.InRange(given[i], f, w.out[start:]))
		}
	}
}

// enumArray reads a map of some of the elements of an array that an enum indexes.
func (w *writer) enumArray(n *Node, t *desc.Type, base []byte) {
	if n.Kind == Scalar && !n.Empty() {
		w.fail(n.Pos, "%s is one value, and this array has one for each %s: write a map such as {%s: ...}, or a list", n.describe(), desc.Local(t.Index.Name), t.Index.Values[0].Name)
		return
	}
	w.elements(w.byMember(n, t.Index.Type), t, base)
}

// byMember returns what a map gives each field of a struct, or each value of an enum. That is nil where it gives nothing.
func (w *writer) byMember(n *Node, t *desc.Type) []*Node {
	names := w.membersOf(t).names
	given := make([]*Node, len(names))
	entries, ok := n.Entries(w.errs)
	w.require(ok)
	for _, e := range entries {
		i, ok := w.member(e.Key, t)
		switch {
		case !w.require(ok):
		case given[i] != nil:
			w.fail(e.Key.Pos, "%s is set twice: remove one", names[i])
		default:
			given[i] = e.Value
		}
	}
	return given
}

// over appends n, or base if n is nil.
func (w *writer) over(n *Node, t *desc.Type, base []byte) {
	if n == nil {
		w.out = append(w.out, base...)
	} else {
		w.value(n, t, base)
	}
}

func (w *writer) sequence(n *Node, t *desc.Type, base []byte) {
	least := t.Len
	if t.Kind == desc.KindList {
		least, base = 0, t.Elem.AppendDefault(nil)
		w.out = blit.AppendUint16(w.out, uint16(len(n.items)))
	}
	if !w.hasLength(n, t, t.Elem, least, t.Len) {
		return
	}
	r := blit.NewReader(base)
	for _, item := range n.items {
		if t.Kind == desc.KindArray {
			base = t.Elem.Next(&r)
		}
		w.value(item, t.Elem, base)
	}
}

// hasLength checks that n is a list of least to most items. [1,5] is two numbers
// where two fit, but among floats [1,5, 2] could mean either, and is refused.
func (w *writer) hasLength(n *Node, t, elem *desc.Type, least, most int) bool {
	tight, spaced := 0, false
	for i := len(n.items) - 1; i > 0; i-- {
		item := n.items[i]
		if item.afterComma {
			tight = i
		}
		spaced = spaced || item.text.at(item.Pos.Line, item.Pos.Col-1) == ' ' && item.Pos.Line == n.items[i-1].Pos.Line
	}
	fits := len(n.items) >= least && len(n.items) <= most
	switch {
	case n.Kind == Map && t.Kind == desc.KindArray:
		w.fail(n.Pos, "expected a list, not a map: write it in [brackets], or make the field's count an enum")
	case n.Kind != List && !n.Empty():
		w.fail(n.Pos, "expected a list, not %s: write it in [brackets]", n.describe())
	case tight > 0 && elem.Kind == desc.KindFloat && (spaced || len(n.items) > most):
		first, second := n.items[tight-1], n.items[tight]
		w.fail(first.Pos, "%s,%s looks like a decimal comma: write %[1]s.%[2]s, or put a space after each comma", first.Text, second.Text)
	case !fits && least == most:
		w.fail(n.Pos, "%s takes %d values, not %d: give them all", t, most, len(n.items))
	case !fits:
		w.fail(n.Pos, "%d values do not fit a %s: remove some, or raise max", len(n.items), t)
	default:
		return true
	}
	return false
}

func (w *writer) text(n *Node, t *desc.Type) {
	text, ok := n.Scalar(w.errs, "text")
	switch {
	case !w.require(ok), n.Empty():
		text = ""
	case len(text) > t.Len:
		w.fail(n.Pos, "%s takes %d bytes, and max is %d: shorten it, or raise max", n.describe(), len(text), t.Len)
	case !utf8.ValidString(text):
		w.fail(n.Pos, "%s is not valid UTF-8: remove its escapes", n.describe())
	}
	w.out = append(blit.AppendUint16(w.out, uint16(len(text))), text...)
}

func (s *Scope) scalar(n *Node, t *desc.Type) (uint64, bool) {
	switch t.Kind {
	case desc.KindBool:
		return s.boolBits(n)
	case desc.KindEnum:
		i, ok := s.member(n, t)
		return t.Enum.Bits(i), ok
	case desc.KindFlags:
		bits, all := uint64(0), true
		for _, item := range n.Items() {
			i, ok := s.member(item, t)
			bits, all = bits|t.Enum.Bits(i), all && ok
		}
		return bits, all
	case desc.KindEntity, desc.KindTemplate:
		if n.Empty() || n.Text == "none" {
			return 0, true
		}
		if t.Kind == desc.KindEntity {
			s.errs.Add(n.Pos, "an entity cannot be %s, because none exists yet: write none, and set it in code", n.describe())
			return 0, false
		}
		name, _, ok := s.Resolve(n, desc.ClassTemplate)
		return uint64(desc.ID(name)), ok
	default:
		return s.numberBits(n, t)
	}
}

func (s *Scope) boolBits(n *Node) (uint64, bool) {
	text := n.Text
	if n.isName() && !isBool(text) {
		name, ok := s.Qualify(n)
		if c := s.Lookup(name).Constant; c != nil {
			text, s.used[c] = c.Value, true
		} else if !ok || s.flawed[name] {
			return 0, false
		}
	}
	if !isBool(text) {
		s.errs.Add(n.Pos, "%s is not a bool: write true or false", n.describe())
	} else if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, isBool(text)
}
