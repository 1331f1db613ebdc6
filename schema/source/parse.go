package source

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits that Parse enforces.
const (
	// MaxFileSize bounds a file, in bytes.
	MaxFileSize = 4 << 20
	// MaxNesting bounds how deeply maps and lists nest, also through aliases.
	MaxNesting = 64
	// MaxExpansion bounds all that a file's aliases stand for, in bytes. Each key
	// and value counts as its text and eight more.
	MaxExpansion = 8 << 20
)

var tooDeep = fmt.Sprintf("maps and lists nest more than %d deep: flatten them", MaxNesting)

// A File is YAML in UTF-8, or in UTF-16 with a byte order mark, and the name that messages give it.
type File struct {
	Name string
	Data []byte
}

// Parse returns the tree of a file, which is empty if the file is. It returns
// false if a fault left nothing to go on with.
func Parse(f File, errs *Errors) (*Node, bool) {
	start := Pos{f.Name, 1, 1}
	if len(f.Data) > MaxFileSize {
		errs.Add(start, "the file is larger than %d MiB: split it", MaxFileSize>>20)
		return nil, false
	}
	t, content, ok := decode(f, errs)
	if !ok {
		return nil, false
	}
	p := parser{text: t, errs: errs, anchors: map[*yaml.Node]*Node{}}
	root := &Node{Kind: Scalar, Pos: start, text: t}
	for d := yaml.NewDecoder(strings.NewReader(forYAMLv3(content))); ; {
		var document yaml.Node
		if err := d.Decode(&document); errors.Is(err, io.EOF) {
			return root, true
		} else if err != nil {
			*errs = append(*errs, t.syntaxError(d, err))
			return nil, false
		}
		switch n := p.node(document.Content[0], 0); {
		case p.failed:
			return nil, false
		case n.Empty():
		case !root.Empty():
			errs.Add(t.pos(document.Line, document.Column), "a second YAML document starts here: remove the ---, or move the rest to a file of its own")
			return nil, false
		default:
			root = n
		}
	}
}

type parser struct {
	*text
	errs     *Errors
	anchors  map[*yaml.Node]*Node // finished ones only
	expanded int
	failed   bool
}

func (p *parser) fail(pos Pos, format string, args ...any) {
	if !p.failed {
		p.errs.Add(pos, format, args...)
	}
	p.failed = true
}

func (p *parser) node(y *yaml.Node, depth int) *Node {
	n := &Node{Kind: Scalar, Pos: p.pos(y.Line, y.Column), text: p.text, style: y.Style, size: len(y.Value) + 8}
	switch {
	case depth > MaxNesting:
		p.fail(n.Pos, "%s", tooDeep)
	case p.failed:
	case y.Kind == yaml.AliasNode:
		return p.alias(y, n, depth)
	case p.hasCustomTag(y):
		p.fail(n.Pos, "YAML reads a leading ! as a tag: put the value in quotes")
	case y.Tag == "!!binary":
		p.fail(n.Pos, "!!binary is not read: write the text itself, or a list of numbers")
	case y.Kind == yaml.MappingNode:
		p.mapping(y, n, depth)
	case y.Kind == yaml.SequenceNode:
		p.list(y, n, depth)
	default:
		n.Text = y.Value
		if y.Tag != "!!str" {
			n.style &^= yaml.TaggedStyle // only !!str changes a meaning, as quotes do: that of null
		}
	}
	if y.Anchor != "" {
		p.anchors[y] = n
	}
	return n
}

// hasCustomTag also finds a lone "!", which yaml.v3 drops: `when: ! Done` must not become `Done`.
func (p *parser) hasCustomTag(y *yaml.Node) bool {
	if y.Style&yaml.TaggedStyle != 0 {
		return !strings.HasPrefix(y.Tag, "!!")
	}
	return y.Kind == yaml.ScalarNode && p.at(y.Line, y.Column) == '!'
}

func (p *parser) alias(y *yaml.Node, n *Node, depth int) *Node {
	target := p.anchors[y.Alias]
	if target == nil {
		p.fail(n.Pos, "the alias *%s is inside its own anchor, which is a cycle: remove it", y.Value)
		return n
	}
	if p.expanded += target.size; p.expanded > MaxExpansion {
		p.fail(n.Pos, "aliases expand to more than %d MiB: use fewer, or nest them less", MaxExpansion>>20)
	} else if depth+target.height > MaxNesting {
		p.fail(n.Pos, "%s", tooDeep)
	}
	shared := *target
	return &shared
}

func (p *parser) child(parent *Node, y *yaml.Node, depth int) *Node {
	n := p.node(y, depth+1)
	parent.size, parent.height = parent.size+n.size, max(parent.height, n.height+1)
	return n
}

func (p *parser) list(y *yaml.Node, n *Node, depth int) {
	n.Kind = List
	for i, item := range y.Content {
		child := p.child(n, item, depth)
		child.Doc = p.comment(item, item)
		child.afterComma = i > 0 && p.splitsNumber(y.Content[i-1], item)
		n.items = append(n.items, child)
	}
}

func (p *parser) mapping(y *yaml.Node, n *Node, depth int) {
	n.Kind = Map
	explicit := make(map[string]Pos, len(y.Content)/2)
	var entries []Entry
	merges := false
	for i := 0; i < len(y.Content) && !p.failed; i += 2 {
		trimColon(y, y.Content[i], y.Content[i+1])
		key, value := p.child(n, y.Content[i], depth), p.child(n, y.Content[i+1], depth)
		key.Doc = p.comment(y.Content[i], y.Content[i+1])
		if value.Kind == Scalar && value.Text == "" {
			value.Pos = key.Pos // yaml.v3 may place a missing value on the next line
		}
		switch first, repeated := explicit[key.Text]; {
		case key.Kind != Scalar:
			p.errs.Add(key.Pos, "a key must be text, not %s: check for a doubled bracket", key.describe())
		case i > 0 && value.Empty() && p.splitsNumber(y.Content[i-1], y.Content[i]):
			p.errs.Add(p.pos(y.Content[i-1].Line, y.Content[i-1].Column), "%s", decimalComma(y.Content[i-1].Value+","+key.Text))
		case key.isMerge():
			entries, merges = append(entries, Entry{key, value}), true
		case repeated:
			p.errs.Add(key.Pos, "duplicate key %s, first at line %d: remove or rename one", key.describe(), first.Line)
		default:
			explicit[key.Text], entries = key.Pos, append(entries, Entry{key, value})
		}
	}
	if n.entries = entries; merges && !p.failed {
		n.entries = p.merge(entries, explicit)
	}
}

// merge puts the entries of each << in its place, except for keys that are taken.
func (p *parser) merge(entries []Entry, taken map[string]Pos) []Entry {
	var out []Entry
	for _, e := range entries {
		if !e.Key.isMerge() {
			out = append(out, e)
			continue
		}
		for _, from := range e.Value.Items() {
			if from.Kind != Map && !from.Empty() {
				p.errs.Add(e.Key.Pos, "<< merges a map or a list of maps, not %s: write <<: *anchor", from.describe())
			}
			for _, merged := range from.entries {
				if _, ok := taken[merged.Key.Text]; !ok {
					taken[merged.Key.Text], out = merged.Key.Pos, append(out, merged)
				}
			}
		}
	}
	return out
}

// splitsNumber reports whether two neighbours read as one number with a decimal comma.
func (p *parser) splitsNumber(a, b *yaml.Node) bool {
	return a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode && a.Line == b.Line &&
		b.Column == a.Column+len(a.Value)+1 && commaNumber.MatchString(a.Value+","+b.Value)
}

// comment returns the comment above an entry, or else the one that ends its line.
func (p *parser) comment(key, value *yaml.Node) string {
	if above := p.commentAbove(p.pos(key.Line, key.Column)); above != "" {
		return above
	}
	if key.LineComment == "" && value.Line == key.Line {
		key = value
	}
	if key.LineComment == "" {
		return ""
	}
	return commentText(strings.Split(key.LineComment, "\n")...)
}

func lineAndColumn(p Pos) string { return fmt.Sprintf("line %d, column %d", p.Line, p.Col) }
