package source

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

// dump spells a tree with its comments, and without positions or styles.
func dump(n *Node) string {
	var parts []string
	for _, item := range n.items {
		parts = append(parts, dump(item))
	}
	for _, e := range n.entries {
		parts = append(parts, dump(e.Key)+"="+dump(e.Value))
	}
	out := map[Kind]string{Scalar: n.Text, List: "[" + strings.Join(parts, " ") + "]", Map: "{" + strings.Join(parts, " ") + "}"}[n.Kind]
	if n.Doc != "" {
		out += "(" + n.Doc + ")"
	}
	return out
}

func mustParse(t *testing.T, content string) *Node {
	t.Helper()
	var errs Errors
	n, ok := Parse(File{"f", []byte(content)}, &errs)
	if !ok || errs != nil {
		t.Fatal(errs)
	}
	return n
}

func toUTF16(order binary.AppendByteOrder, content string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(content)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func TestFilesReadAlikeHoweverSaved(t *testing.T) {
	const clean = "# Santé 生命 🎲\na:\n  x: 1\n\n  y: [2, b] # why\n"
	const want = "{a(Santé 生命 🎲)={x=1 y(why)=[2 b]}}"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, content := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": crlf, "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE": toUTF16(binary.LittleEndian, "\ufeff"+crlf), "UTF-16BE": toUTF16(binary.BigEndian, "\ufeff"+crlf),
		"YAML 1.2": "# top\n\n%YAML 1.2\n---\n" + clean, "YAML 1.1": "%YAML 1.1\n---\n" + clean,
		"markers": "---\n" + clean + "---\n# end\n...\n", "no last newline": strings.TrimSpace(clean),
		"quotes":     strings.NewReplacer("x: 1", `"x": '1'`, " b]", ` "b"]`).Replace(clean),
		"blank tab":  strings.Replace(clean, "\n\n", "\n\t\n", 1),
		"editor":     "# yaml-language-server: $schema=x.json\n" + clean,
		"merge":      strings.Replace(clean, "x: 1", "<<: [{x: 1}, {x: 9, y: 9}]", 1),
		"anchor":     strings.Replace(clean, "x: 1", "x: &one !!int 1", 1),
		"line blank": strings.ReplaceAll(clean, "\n", "  \n"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := dump(mustParse(t, content)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestFormsThatYAMLv3PredatesAreRead(t *testing.T) {
	for content, want := range map[string]string{
		"a: {X:, Y:}":                        "{a={X= Y=}}",
		`a: {"X:", b: "c:"}`:                 "{a={X:= b=c:}}",
		`{"a\/b": "\uD83D\ude00\u00e9\/\""}`: `{a/b=😀é/"}`,
		`{"a": "\\/ \\ud83d\\ude00"}`:        `{a=\/ \ud83d\ude00}`,
		`a: up\/down`:                        `{a=up\/down}`,
		"a: |\n  %YAML 1.2":                  "{a=%YAML 1.2}",
		"a: \ufffd":                          "{a=\ufffd}",
	} {
		if got := dump(mustParse(t, content)); got != want {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
	for content, want := range map[string]bool{"!!str null": false, "'null'": false, "!!null null": true, "null": true} {
		if got := mustParse(t, "["+content+"]").items[0].Empty(); got != want {
			t.Errorf("%s: Empty is %t", content, got)
		}
	}
}

func TestCommentsBelongToTheirEntry(t *testing.T) {
	for content, want := range map[string]string{
		"# far\n\n# one\n#   two\na: 1 # end": "{a(one\n  two)=1}",
		"# outer\na: {b: 1} # end":            "{a(outer)={b=1}}",
		"a: # end\n  b: {c: 1} # inner":       "{a(end)={b(inner)={c=1}}}",
		"a:\n  # first\n  - x\n  - y # last":  "{a=[x(first) y(last)]}",
		"a: |\n  # text\nb: 1":                "{a=# text\n b=1}",
		"a: &v {x: 1} # own\nb: *v":           "{a(own)={x=1} b={x=1}}",
	} {
		if got := dump(mustParse(t, content)); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestBadFilesAreLocatedWithTheirCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	deep := strings.Repeat("[", 40) + "%s" + strings.Repeat("]", 40)
	for _, c := range []struct{ content, at, cause string }{
		{"a:\n  b: 1\n\tc: 2", "3:1", "tab"},
		{"a:\n\tb: 1", "2:1", "tab"},
		{"a:\n  \tb: 1", "2:3", "tab"},
		{"a:\n\u00a0\u00a0b: 1", "2:1", "no-break"},
		{"a:\u00a01\nb: 2", "1:3", "no-break"},
		{"a: 1\nb:\u00a02\nc: 3", "2:3", "no-break"},
		{"```yaml\na: 1\n```", "1:1", "Markdown fence"},
		{"a: 1\nb: 2\na: 3", "3:1", "duplicate key \"a\", first at line 1"},
		{"a: &a\n  b: *a", "2:6", "cycle"},
		{"a: &a\n  <<: *a", "2:7", "cycle"},
		{"a: 1\nb: *c", "2:4", "unknown anchor"},
		{"a:\n  <<: 1", "2:3", "merges a map"},
		{"a: 1\n---\nb: 2", "2:1", "second YAML document"},
		{"x: 0\na: {b: 1,5, c: 2}", "2:8", "write 1.5"},
		{"x: 0\né: {b: 1\nc: 2", "2:4", "{ is not closed"},
		{"x: 0\na: [1, 2\n", "2:4", "[ is not closed"},
		{"x: 0\na: \"b\nc: 2", "2:4", "quote is never closed"},
		{"a: 1\nb\nc: 2", "2:1", "no colon"},
		{"a: 1\n  b: 2", "2:4", "line it up"},
		{"a:\n    b: 1\n    c: 1\n  d: 2", "4:3", "line it up"},
		{"a: [1,, 2]", "1:7", "stray comma"},
		{"a: @b", "1:4", "quote"},
		{"when: !Game.Over", "1:7", "quotes"},
		{"when: ! Game.Over", "1:7", "quotes"},
		{"a: {{b: 1}}", "1:5", "key must be text"},
		{"a: 1\n# Sant\xe9", "2:7", "UTF-8"},
		{toUTF16(binary.LittleEndian, "\ufeffa: 1") + "x", "1:5", "not valid UTF-8 or UTF-16"},
		{toUTF16(binary.BigEndian, "\ufeffa: b") + "\xd8\x3d\x00c", "1:5", "not valid UTF-8 or UTF-16"},
		{toUTF16(binary.LittleEndian, "a: 1"), "1:2", "UTF-16 with a byte order mark"},
		{"x: 0\na: {b: Ready?}", "2:13", "? between brackets or braces"},
		{"a: [b, why? not]", "1:11", "quote the whole value"},
		{"a: {b:[1, 2]}", "1:7", "space after the colon"},
		{"a: [:b]", "1:5", "quote the value"},
		{"{\"a\"\n  : 1}", "2:3", "line of its key"},
		{`a: "up\/down"`, "1:7", `escape \/`},
		{`a: "C:\maps"`, "1:7", "backslash"},
		{`a: "C:\Users"`, "1:9", "backslash"},
		{`a: "\ud83d\ude00"`, "1:7", "surrogate pair"},
		{`{"a": "\ud83d"}`, "1:10", "surrogate pair"},
		{`{"a": "\/\ud83d\ude00", "a": 1}`, "1:25", "duplicate key"},
		{"%YAML 1.3\n---\na: 1", "1:1", "%YAML 1.2"},
		{"%FOO bar\n---\na: 1", "1:1", "directive"},
		{"%YAML 1.2\na: 1", "2:1", "line of ---"},
		{"a: &base.stats {x: 1}", "1:9", "rename the anchor"},
		{"a: !!binary aGk=", "1:4", "!!binary"},
		{"a: 1\nb: \x1b", "2:4", "U+001B"},
		{strings.Repeat("[", 100) + strings.Repeat("]", 100), "1:66", "64 deep"},
		{strings.Repeat("[", 100_000), "1:10001", "64 deep"},
		{fmt.Sprintf("a: &a "+deep+"\nb: "+deep, "x", "*a"), "2:44", "64 deep"},
		{bomb, "18:18", "8 MiB"},
		{strings.Repeat("#", MaxFileSize+1), "1:1", "4 MiB"},
	} {
		var errs Errors
		Parse(File{"f", []byte(c.content)}, &errs)
		if len(errs) != 1 || errs[0].Pos.String() != "f:"+c.at || !strings.Contains(errs[0].Message, c.cause) {
			t.Errorf("%.40q: got %q, want %q at %s", c.content, errs.Error(), c.cause, c.at)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &a {b: [1,5, c]} # d\ne:\n  <<: *a\n---\n", "a: |\n  b\n\tc", "\xff\xfea\x00", "- 'a''b'\n- \"\\u00e9\\\n x\""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var errs Errors
		root, ok := Parse(File{"f", data}, &errs)
		if !ok && len(errs) == 0 {
			t.Fatal("it failed without an error")
		}
		for _, e := range errs {
			if e.Pos.Line < 1 || e.Pos.Col < 1 {
				t.Fatal(e)
			}
		}
		for _, item := range root.Items() {
			if p := item.TextPos(2, 3); p.Line < 1 || p.Col < 1 {
				t.Fatal(p)
			}
		}
	})
}
