package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A text is a file's characters, by line.
type text struct {
	name  string
	lines [][]rune
	// validUTF8 says that a U+FFFD was in the file, and does not stand for damaged bytes.
	validUTF8 bool
}

// decode returns a file as UTF-8 with plain newlines, or false after reporting
// a character that YAML cannot hold.
func decode(f File, errs *Errors) (*text, string, bool) {
	decoded, _, err := transform.Bytes(encodings.BOMOverride(transform.Nop), f.Data)
	if err != nil {
		errs.Add(Pos{f.Name, 1, 1}, "the text cannot be decoded (%v): save the file as UTF-8", err)
		return nil, "", false
	}
	content := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(decoded))
	lines := strings.Split(content, "\n")
	t := &text{name: f.Name, lines: make([][]rune, len(lines)), validUTF8: utf8.Valid(f.Data)}
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			lines[i] = "" // yaml.v3 refuses a tab on a blank line
			continue
		}
		if !t.checkCharacters(i+1, line, errs) {
			return nil, "", false
		}
		t.lines[i] = []rune(line)
	}
	return t, strings.Join(lines, "\n"), true
}

func (t *text) checkCharacters(number int, line string, errs *Errors) bool {
	col, indenting := 0, true
	for _, r := range line {
		col++
		switch {
		case r == utf8.RuneError && !t.validUTF8:
			errs.Add(t.pos(number, col), "the text is not valid UTF-8 or UTF-16 here: save the file as UTF-8")
		case r == 0:
			errs.Add(t.pos(number, col), "the control character U+0000 is not allowed: save the file as UTF-8, or as UTF-16 with a byte order mark")
		case unicode.IsControl(r) && r != '\t', r == '\u2028', r == '\u2029', r == '\ufeff', r == '\ufffe', r == '\uffff':
			errs.Add(t.pos(number, col), "the control character %U is not allowed: remove it, and save the file as UTF-8 text", r)
		case indenting && r > unicode.MaxASCII && unicode.IsSpace(r):
			errs.Add(t.pos(number, col), "the line is indented with a no-break or wide space (%U): indent with plain spaces", r)
		default:
			indenting = indenting && r == ' '
			continue
		}
		return false
	}
	return true
}

func (t *text) pos(line, col int) Pos { return Pos{t.name, line, col} }

func (t *text) line(number int) []rune {
	if number < 1 || number > len(t.lines) {
		return nil
	}
	return t.lines[number-1]
}

// at returns the character at a position, or a newline outside the text.
func (t *text) at(line, col int) rune {
	if runes := t.line(line); col >= 1 && col <= len(runes) {
		return runes[col-1]
	}
	return '\n'
}

// indent returns the blanks that start a line.
func (t *text) indent(number int) []rune {
	line := t.line(number)
	if i := slices.IndexFunc(line, func(r rune) bool { return r != ' ' && r != '\t' }); i >= 0 {
		return line[:i]
	}
	return line
}

// commentAbove returns the comment lines right above an entry that starts its
// line, after a list's dash if it has one.
func (t *text) commentAbove(p Pos) string {
	for col := p.Col - 1; col > 0; col-- {
		if r := t.at(p.Line, col); r != ' ' && r != '-' {
			return ""
		}
	}
	var lines []string
	for number := p.Line - 1; number > 0; number-- {
		col := len(t.indent(number)) + 1
		if col > p.Col || t.at(number, col) != '#' {
			break
		}
		lines = append(lines, string(t.line(number)[col-1:]))
	}
	slices.Reverse(lines)
	return commentText(lines...)
}

func commentText(lines ...string) string {
	var kept []string
	for _, line := range lines {
		line = strings.TrimRight(strings.TrimPrefix(strings.TrimLeft(line, "#"), " "), " \t")
		if !strings.HasPrefix(strings.TrimSpace(line), "yaml-language-server:") {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}
