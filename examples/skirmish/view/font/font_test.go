package font_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/examples/skirmish/view/font"
)

func TestEveryPrintableCharacterHasStrokes(t *testing.T) {
	wellFormed := regexp.MustCompile(`^(([0-4][0-7]){2,}( |$))+$`)
	for c := '!'; c <= '~'; c++ {
		if strokes := font.Glyph(c); strokes == font.Missing || !wellFormed.MatchString(strokes) {
			t.Errorf("%c is %q", c, strokes)
		}
	}
	if font.Glyph(' ') != "" || font.Glyph('語') != font.Missing {
		t.Error("a space has strokes, or a character that the font lacks has none")
	}
}

func TestWrap(t *testing.T) {
	got := font.Wrap("The server is  incomprehensible. Gun:\u00a0left", 10)
	if want := []string{"The server", "is ", "incomprehensible.", "Gun:\u00a0left"}; !slices.Equal(got, want) || font.Wrap("", 10) != nil {
		t.Errorf("got %q, want %q", got, want)
	}
}
