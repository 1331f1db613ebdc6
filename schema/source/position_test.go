package source

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// place returns the line of the $ in text, and what comes before it there.
func place(text string) (int, string) {
	before, _, _ := strings.Cut(text, "$")
	return strings.Count(before, "\n") + 1, before[strings.LastIndexByte(before, '\n')+1:]
}

func TestPlacesInAScalarMapToTheFile(t *testing.T) {
	for _, content := range []string{
		"k: a + $", "k: $", "k: é\n  b $", "k:\n  a $", "k: |\n  a\n\n  \tif é {\n    $\n  }", "k: |- # c\n\n    $ b",
		"k: >\n  a\n  b $\n", "k: 'it''s $'", `k: "a\n\t\"b\" \u00e9 $"`, "k: \"a \\\n  b $\"", "k: &x !!str |\n  a $", "{k: '$'}",
	} {
		n := mustParse(t, content).entries[0].Value
		line, before := place(n.Text)
		wantLine, wantBefore := place(content)
		if got, want := n.TextPos(line, len(before)+1), (Pos{"f", wantLine, utf8.RuneCountInString(wantBefore) + 1}); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestAPlacePastTheTextIsItsEnd(t *testing.T) {
	n := mustParse(t, "k: |\n  ab\nnext: 1").entries[0].Value
	if got := n.TextPos(9, 9); got != (Pos{"f", 2, 5}) {
		t.Error(got)
	}
}
