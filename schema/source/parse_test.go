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
		"bare UTF-16LE": toUTF16(binary.LittleEndian, clean), "bare UTF-16BE": toUTF16(binary.BigEndian, clean),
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
		{toUTF16(binary.LittleEndian, "a: 1") + "x", "1:5", "UTF-16"},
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
