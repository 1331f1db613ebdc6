package source

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

var (
	commaNumber  = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)
	leadingZero  = regexp.MustCompile(`^[-+]?0[\d_]+$`)
	integerText  = regexp.MustCompile(`^[-+]?(\d+(_\d+)*|0[xX](_?[\da-fA-F])+|0[oO](_?[0-7])+|0[bB](_?[01])+)$`)
	decimalText  = regexp.MustCompile(`^[-+]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+)([eE][-+]?\d{1,3})?$`)
	infinityText = regexp.MustCompile(`^[-+]?\.(inf|Inf|INF)$`)
)

// maxNumberLength leaves room for every float64 written out in full.
const maxNumberLength = 400

func decimalComma(text string) string {
	return fmt.Sprintf("%s has a decimal comma: write %s, and no comma between thousands", text, strings.Replace(text, ",", ".", 1))
}

// isName reports whether a scalar spells a name rather than a number.
func (n *Node) isName() bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(n.Text, "-"), ".")
	return GoName(first) != ""
}

// number returns the literal that a scalar spells or names, as strconv and math/big read it.
func (s *Scope) number(n *Node) (string, bool) {
	text := n.Text
	switch {
	case isBool(text), n.Empty(), len(text) > maxNumberLength:
	case n.isName():
		return s.numberConstant(n)
	case leadingZero.MatchString(text):
		s.errs.Add(n.Pos, "%s has a leading zero, which some YAML readers take for octal: drop it, or write 0o for octal", text)
		return "", false
	case commaNumber.MatchString(text):
		s.errs.Add(n.Pos, "%s", decimalComma(text))
		return "", false
	case integerText.MatchString(text):
		v, _ := new(big.Int).SetString(text, 0)
		return v.String(), true
	case decimalText.MatchString(text):
		return strings.ReplaceAll(text, "_", ""), true
	case infinityText.MatchString(text):
		return strings.Replace(text, ".", "", 1), true
	}
	s.errs.Add(n.Pos, "%s is not a number: write one such as 12, -0.5 or 1e3, with no unit or separator", n.describe())
	return "", false
}

func isBool(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func (s *Scope) numberConstant(n *Node) (string, bool) {
	name, negated := strings.CutPrefix(n.Text, "-")
	_, d, ok := s.Resolve(&Node{Kind: Scalar, Pos: n.Pos, Text: name}, desc.ClassConstant)
	if !ok {
		return "", false
	}
	s.used[d.Constant] = true
	text := d.Constant.Value
	v, err := strconv.ParseFloat(text, 32)
	if errors.Is(err, strconv.ErrSyntax) {
		s.errs.Add(n.Pos, "the constant %s is %s: name a number here", name, text)
		return "", false
	}
	if d.Constant.TypeName == "float32" {
		text = strconv.FormatFloat(v, 'g', -1, 64) // the rounded value, as Go converts it
	}
	if negated && v != 0 {
		text = strings.TrimPrefix("-"+text, "--")
	}
	return text, true
}

// integer reads a whole number from lo to hi. Messages say that what holds those.
func (s *Scope) integer(n *Node, lo int64, hi uint64, what string) (uint64, bool) {
	text, ok := s.number(n)
	if !ok {
		return 0, false
	}
	v, finite := new(big.Rat).SetString(text)
	switch {
	case !finite || !v.IsInt():
		s.errs.Add(n.Pos, "%s is not a whole number, which %s needs: round it", n.Text, what)
	case v.Num().Cmp(big.NewInt(lo)) < 0 || v.Num().Cmp(new(big.Int).SetUint64(hi)) > 0:
		s.errs.Add(n.Pos, "%s is out of range for %s: use a number from %d to %d", n.Text, what, lo, hi)
	case v.Sign() < 0:
		return uint64(v.Num().Int64()), true
	default:
		return v.Num().Uint64(), true
	}
	return 0, false
}

// Int reads the value of an entry as a whole number or constant from lo to hi,
// with hi not negative. A missing entry gives 0.
func (s *Scope) Int(e Entry, lo, hi int) (int, bool) {
	if e.Value == nil {
		return 0, true
	}
	v, ok := s.integer(e.Value, int64(lo), uint64(hi), e.Key.Text)
	return int(int64(v)), ok
}

// Uint reads the value of an entry as a whole number or constant from 0 to hi.
func (s *Scope) Uint(e Entry, hi uint64) (uint64, bool) { return s.integer(e.Value, 0, hi, e.Key.Text) }

// numberBits reads a number of type t.
func (s *Scope) numberBits(n *Node, t *desc.Type) (uint64, bool) {
	width := 8 * t.Size
	switch t.Kind {
	case desc.KindInt:
		return s.integer(n, -1<<(width-1), 1<<(width-1)-1, t.Name)
	case desc.KindUint:
		return s.integer(n, 0, math.MaxUint64>>(64-width), t.Name)
	}
	text, ok := s.number(n)
	if !ok {
		return 0, false
	}
	v, err := strconv.ParseFloat(text, width)
	if err != nil {
		s.errs.Add(n.Pos, "%s is out of range for %s: use a smaller number", n.Text, t.Name)
	}
	if width == 32 {
		return uint64(math.Float32bits(float32(v))), err == nil
	}
	return math.Float64bits(v), err == nil
}

// Float returns the number that the wire bytes of an integer or a float are written as.
func Float(t *desc.Type, wire []byte) float64 {
	v, _ := strconv.ParseFloat(t.Format(wire), 64) // Format keeps every digit
	return v
}

// InRange reports whether the value that was read from n is within its field's range, and otherwise adds the fault.
func (s *Scope) InRange(n *Node, f *desc.Field, wire []byte) bool {
	if len(f.Range) != 2 {
		return true
	}
	v := Float(f.Type, wire)
	within := v >= f.Range[0] && v <= f.Range[1]
	if !within {
		s.errs.Add(n.Pos, "%s is out of range for %s: use a number from %v to %v", n.Text, f.Name, f.Range[0], f.Range[1])
	}
	return within
}

// Literal reads a bool or finite number as the value of a [desc.Constant]. The
// type is nil for an untyped one, which stays a float if it is written as one.
func (s *Scope) Literal(n *Node, t *desc.Type) (string, bool) {
	if n.isName() && !isBool(n.Text) || infinityText.MatchString(n.Text) {
		s.errs.Add(n.Pos, "a constant cannot be %s: write a finite number, true or false", n.describe())
		return "", false
	}
	untyped := t == nil
	switch {
	case !untyped:
	case isBool(n.Text):
		t = desc.Builtin("bool")
	case !integerText.MatchString(n.Text):
		t = desc.Builtin("float64")
	case n.Text[0] == '-':
		t = desc.Builtin("int64")
	default:
		t = desc.Builtin("uint64")
	}
	wire, ok := s.Value(n, t, nil)
	if !ok {
		return "", false
	}
	text := t.Format(wire)
	if text == "-0" {
		text = "0" // Go's constants have no negative zero
	}
	if untyped && t.Kind == desc.KindFloat && !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text, true
}
