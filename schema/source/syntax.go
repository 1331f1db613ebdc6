package source

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var yamlPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// syntaxError says where and why the decoder failed.
func (t *text) syntaxError(d *yaml.Decoder, err error) Error {
	problem := yamlPrefix.ReplaceAllString(err.Error(), "")
	at, opened := t.mark(d, "parser", "problem_mark"), t.mark(d, "parser", "context_mark")
	for _, line := range []int{at.Line, opened.Line} {
		if i := slices.Index(t.indent(line), '\t'); i >= 0 && (line == at.Line || strings.Contains(problem, "tab")) {
			return Error{t.pos(line, i+1), "the line is indented with a tab, which YAML forbids: indent with spaces"}
		}
	}
	for _, line := range []int{at.Line, opened.Line, at.Line - 1} {
		code, _, _ := strings.Cut(string(t.line(line)), "#")
		if before, _, found := strings.Cut(code, ":\u00a0"); found {
			return Error{t.pos(line, len([]rune(before))+2), "a no-break space (U+00A0) follows this colon: replace it with a plain space"}
		}
		if code = strings.TrimSpace(code); strings.HasPrefix(code, "```") {
			return Error{t.pos(line, 1), "this line is a Markdown fence, not YAML: remove it"}
		}
	}
	has := func(part string) bool { return strings.Contains(problem, part) }
	switch here := t.at(at.Line, at.Col); {
	case here == '?' && (has("expected ',' or") || has("expected node content")):
		return Error{at, "a ? between brackets or braces is read only inside quotes: quote the whole value"}
	case has("expected ',' or") && t.at(at.Line, at.Col-1) == ':':
		return Error{at, "the colon touches this " + string(here) + ": put a space after the colon"}
	case here == ':' && has("expected node content"):
		return Error{at, "a key is missing before this colon, or a value starts with one: add the key, or quote the value"}
	case here == ':' && has("expected ',' or") && len(t.indent(at.Line)) == at.Col-1:
		return Error{at, "this colon is not on the line of its key: move it up"}
	case has("unknown escape") && t.at(at.Line, at.Col+1) == '/':
		return Error{at, `the escape \/ is read only in a file that is all JSON: write / alone`}
	case has("unknown escape"), has("expected hexdecimal"):
		return Error{at, `a backslash between double quotes starts an escape, and this is none: write \\, or use single quotes`}
	case has("invalid Unicode character escape"):
		return Error{at, `this escape is no character, or half of a surrogate pair: write the character itself, or \U and its eight digits`}
	case has("incompatible YAML document"), has("directive"):
		return Error{t.pos(at.Line, 1), "a line that starts with % is a directive, and only %YAML 1.1, %YAML 1.2 and %TAG are read: remove it"}
	case t.at(at.Line-1, 1) == '%' && !strings.HasPrefix(string(t.line(at.Line)), "---"):
		return Error{t.pos(at.Line, 1), "a directive such as %YAML needs a line of --- after it: add one, or remove the directive"}
	case has("expected alphabetic or numeric"):
		return Error{at, "the name after & or * can hold only ASCII letters, digits, - and _: rename the anchor, or quote a value that starts with & or *"}
	case has("unknown anchor"):
		return Error{t.mark(d, "event", "start_mark"), problem + ": define it with & before this line, or quote a value that starts with *"}
	case has("exceeded max depth"):
		return Error{opened, tooDeep}
	case has("expected ',' or"):
		return Error{opened, "this " + string(t.at(opened.Line, opened.Col)) + " is not closed, or a comma or quotes are missing before " + lineAndColumn(at)}
	case has("unexpected end of stream"), has("unexpected document indicator"):
		return Error{opened, "this quote is never closed: add the closing one"}
	case has("could not find expected ':'"):
		return Error{opened, "this key has no colon and space after it: write key: value"}
	case has("mapping values are not allowed"):
		return Error{at, "a key cannot start here: line it up with its neighbours, check the line above for a missing colon and space, or quote a value that holds a colon"}
	case has("expected key"), has("expected '-'"), has("expected <document start>"), has("sequence entries are not allowed"):
		return Error{at, "this does not fit the lines above: line it up with its neighbours, and check for a stray bracket, quote or comma"}
	case has("expected node content"):
		return Error{at, "a value is missing here: check for a stray comma or an open bracket"}
	case here == '\t':
		return Error{at, "YAML forbids a tab here: use spaces"}
	default:
		return Error{at, "invalid YAML (" + problem + "): quote text that holds punctuation"}
	}
}

// mark reads a position from the decoder's private state, because its messages
// have no column and often the wrong line. It falls back on the start of the file.
func (t *text) mark(d *yaml.Decoder, path ...string) Pos {
	number := func(last string) int {
		v := reflect.ValueOf(d)
		for _, name := range slices.Concat([]string{"parser"}, path, []string{last}) {
			if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
				return 1
			}
			v = v.FieldByName(name)
		}
		if !v.CanInt() {
			return 1
		}
		return int(v.Int()) + 1
	}
	line, col := number("line"), number("column")
	if line > len(t.lines) {
		return t.pos(len(t.lines), len(t.line(len(t.lines)))+1)
	}
	return t.pos(line, col)
}
