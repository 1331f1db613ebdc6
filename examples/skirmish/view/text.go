package view

import (
	"strings"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/examples/skirmish/view/font"
)

// Where text is anchored.
const (
	fromLeft, centred, fromRight = 0, 0.5, 1
)

// leading is the distance between lines, in heights of their letters.
const leading = 1.7

// text draws capitals of a height, with their top at a place.
func (p *pen) text(s string, at vec, height, anchor float32, l light) {
	unit := height / font.Height
	at.X -= anchor * unit * (font.Advance*float32(utf8.RuneCountInString(s)-1) + font.Width)
	for _, letter := range s {
		for stroke := range strings.FieldsSeq(font.Glyph(letter)) {
			point := func(i int) vec {
				return at.Add(vec{X: float32(stroke[i] - '0'), Y: float32(stroke[i+1] - '0')}.Scale(unit))
			}
			for i := 2; i < len(stroke); i += 2 {
				a, b := point(i-2), point(i)
				over := b.Sub(a).Normalize().Scale(unit / 8) // closes the corners
				p.line(a.Sub(over), b.Add(over), unit*0.62, l)
			}
		}
		at.X += font.Advance * unit
	}
}

// wrap breaks text into lines that fit the screen's width, with a margin.
func wrap(s string, width, height float32) []string {
	return font.Wrap(s, int((width-24)/(height/font.Height*font.Advance)))
}

// paragraph draws lines in the middle of the screen, from a top down, and returns the top of what follows.
func (p *pen) paragraph(lines []string, width, top, height float32, l light) float32 {
	for _, line := range lines {
		p.text(strings.TrimSpace(line), vec{X: width / 2, Y: top}, height, centred, l)
		top += leading * height
	}
	return top
}
