package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Kind classifies a Node.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota + 1
	List
	Map
)

// A Node is a value of a file. Scalars stay text until a reader asks for a type,
// so quotes never change a meaning. A nil *Node is empty, and safe to walk.
type Node struct {
	Kind Kind
	Pos  Pos
	// Text is the content of a scalar.
	Text string
	// Doc is the comment above a key or list item, or else at the end of its line.
	Doc string

	items        []*Node
	entries      []Entry
	text         *text
	style        yaml.Style
	afterComma   bool // it may be the decimals of the item before it
	size, height int  // with aliases expanded
}

// An Entry is a scalar key and its value.
type Entry struct{ Key, Value *Node }

// Fields holds the entries of a map by key, without the empty ones. Both nodes
// of a missing entry are nil.
type Fields map[string]Entry

// Empty reports whether the value is missing, ~ or null.
func (n *Node) Empty() bool {
	return n == nil || n.Kind == Scalar && n.style == 0 && (n.Text == "" || n.Text == "~" || n.Text == "null")
}

func (n *Node) isMerge() bool { return n.Text == "<<" && n.style == 0 }

// Items returns the items of a list. Any other value counts as a list of one,
// unless it is empty.
func (n *Node) Items() []*Node {
	switch {
	case n.Empty():
		return nil
	case n.Kind == List:
		return n.items
	default:
		return []*Node{n}
	}
}

// Entries returns the entries of a map in order, or none for an empty value or
// list. It reports anything else, and returns false.
func (n *Node) Entries(errs *Errors) ([]Entry, bool) {
	if len(n.Items()) == 0 {
		return nil, true
	}
	if n.Kind != Map {
		errs.Add(n.Pos, "expected a map, not %s: write key: value, with a space after the colon", n.describe())
	}
	return n.entries, n.Kind == Map
}

// Fields returns the entries of a map that may have only the known keys, and
// false if it reported anything. An entry with a misspelt key is returned under
// the key that was meant, so that one slip gives one error.
func (n *Node) Fields(errs *Errors, known ...string) (Fields, bool) {
	if len(n.Items()) > 0 && n.Kind != Map {
		errs.Add(n.Pos, "expected a map, not %s: write key: value, with keys from %s", n.describe(), strings.Join(known, ", "))
		return nil, false
	}
	entries, ok := n.Entries(errs)
	fields := make(Fields, len(entries))
	for _, e := range entries {
		key := e.Key.Text
		if !slices.Contains(known, key) {
			errs.Add(e.Key.Pos, "unknown key %s: %s", e.Key.describe(), keyRemedy(key, known))
			key, ok = Suggest(key, known), false
			if key == "" || fields[key].Key != nil {
				continue
			}
		}
		if !e.Value.Empty() {
			fields[key] = e
		}
	}
	return fields, ok
}

func keyRemedy(key string, known []string) string {
	if strings.Contains(key, ":") {
		return "put a space after the colon"
	}
	return Remedy(key, known)
}

// Scalar returns the text of a scalar. It reports a map or list as not being
// what, such as "a type".
func (n *Node) Scalar(errs *Errors, what string) (string, bool) {
	if n == nil {
		return "", true
	}
	if n.Kind != Scalar {
		errs.Add(n.Pos, "expected %s, not %s", what, n.describe())
	}
	return n.Text, n.Kind == Scalar
}

// Name returns the [GoName] of a scalar, which must not be nil, or reports that it has none.
func (n *Node) Name(errs *Errors) (string, bool) {
	name := GoName(n.Text)
	switch {
	case name != "":
	case n.Kind != Scalar:
		errs.Add(n.Pos, "%s is not a name: write a single name here", n.describe())
	case strings.Contains(n.Text, ":"):
		errs.Add(n.Pos, "%s is not a name: put a space after the colon", n.describe())
	case strings.ContainsAny(n.Text, ", "):
		errs.Add(n.Pos, "%s is not a name: join its words with _, or write a list as [A, B]", n.describe())
	default:
		errs.Add(n.Pos, "%s is not a name: start with a letter that has a capital form, and use up to %d letters, digits and _", n.describe(), maxNameLength)
	}
	return name, name != ""
}

// Bool returns true or false, in any letter case. An empty value is false.
func (n *Node) Bool(errs *Errors) (value, ok bool) {
	switch {
	case n.Empty(), strings.EqualFold(n.Text, "false"):
		return false, true
	case strings.EqualFold(n.Text, "true"):
		return true, true
	}
	errs.Add(n.Pos, "%s is not a bool: write true or false", n.describe())
	return false, false
}

// describe spells a value for a message.
func (n *Node) describe() string {
	switch {
	case n.Kind == Map:
		return "a map"
	case n.Kind == List:
		return "a list"
	case n.Text == "":
		return "an empty value"
	case len(n.Text) > 60:
		return fmt.Sprintf("%.57q...", n.Text)
	default:
		return strconv.Quote(n.Text)
	}
}
