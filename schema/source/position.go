package source

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// TextPos returns where a place in a scalar's Text is in the file. Line and col
// count from 1, and col counts bytes, as in go/token.
//
// Every style of scalar keeps the visible characters in order and changes only
// the blanks between them, so it counts those in the text and skips as many in the file.
func (n *Node) TextPos(line, col int) Pos {
	lines := strings.Split(n.Text, "\n")
	line = min(max(line, 1), len(lines))
	cut := min(max(col-1, 0), len(lines[line-1]))
	c := cursor{n, n.Pos}
	c.enter()
	for _, r := range strings.Join(lines[:line-1], "") + lines[line-1][:cut] {
		if !unicode.IsSpace(r) {
			c.skipBlanks()
			c.Col += c.width()
		}
	}
	if strings.TrimSpace(lines[line-1][cut:]) != "" {
		c.skipBlanks()
	}
	return c.Pos
}

// Folded reports whether YAML has joined lines of a scalar that is unquoted or
// starts with >. Quoted text is wrapped by programs, which mark its true line breaks.
func (n *Node) Folded() bool {
	text := strings.TrimRightFunc(n.Text, unicode.IsSpace)
	if text == "" || n.style&(yaml.LiteralStyle|yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		return false
	}
	breaks := strings.Count(text, "\n")
	return n.TextPos(breaks+1, len(text)+1).Line-n.TextPos(1, 1).Line > breaks
}

// A cursor walks the source of a scalar.
type cursor struct {
	node *Node
	Pos
}

func (c *cursor) peek(ahead int) rune { return c.node.text.at(c.Line, c.Col+ahead) }

// enter moves past the anchor, tag, and opening quote or block header.
func (c *cursor) enter() {
	for c.peek(0) == '&' || c.peek(0) == '!' {
		for !unicode.IsSpace(c.peek(0)) {
			c.Col++
		}
		c.skipBlanks()
	}
	switch {
	case c.node.style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		c.Line, c.Col = c.Line+1, 1
	case c.node.style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		c.Col++
	}
}

func (c *cursor) escaped() bool { return c.node.style&yaml.DoubleQuotedStyle != 0 && c.peek(0) == '\\' }

func (c *cursor) skipBlanks() {
	for {
		switch {
		case c.peek(0) == '\n' && c.Line >= len(c.node.text.lines):
			return
		case c.peek(0) == '\n':
			c.Line, c.Col = c.Line+1, 1
		case unicode.IsSpace(c.peek(0)):
			c.Col++
		case c.escaped() && strings.ContainsRune("ntr \n", c.peek(1)):
			c.Col += 2
		default:
			return
		}
	}
}

// width returns how many characters of the file spell the next one of the text.
func (c *cursor) width() int {
	switch {
	case c.escaped():
		return 2 + map[rune]int{'x': 2, 'u': 4, 'U': 8}[c.peek(1)]
	case c.node.style&yaml.SingleQuotedStyle != 0 && c.peek(0) == '\'':
		return 2
	default:
		return 1
	}
}
