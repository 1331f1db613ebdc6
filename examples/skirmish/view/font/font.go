// Package font has the strokes of Skirmish's letters, and breaks text into lines. It has every
// printable ASCII character, with capitals for small letters.
package font

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A glyph stands in a box of Width by Height, and the next begins Advance further on.
const (
	Width   = 4
	Height  = 6
	Advance = 5.8
)

// Missing is the glyph of a character that the font lacks.
const Missing = "0040460600 0046"

// glyphs draws each character as strokes, and each stroke as the x and y of its points.
var glyphs = map[rune]string{
	'A': "060110304146 0444", 'B': "00304142334445360600 0333", 'C': "401001051646", 'D': "00304145360600",
	'E': "40000646 0333", 'F': "400006 0333", 'G': "4010010516464323", 'H': "0006 4046 0343", 'I': "1030 2026 1636",
	'J': "4045361605", 'K': "0006 40230323 2346", 'L': "000646", 'M': "0600234046", 'N': "06004640",
	'O': "103041453616050110", 'P': "06003041423303", 'Q': "103041453616050110 2446", 'R': "06003041423303 2346",
	'S': "40100102133344453606", 'T': "0040 2026", 'U': "000516364540", 'V': "002640", 'W': "0006234640",
	'X': "0046 4006", 'Y': "002340 2326", 'Z': "00400646",
	'0': "103041453616050110", '1': "112026 1636", '2': "003041423313040646", '3': "003041423344453606 1333",
	'4': "000444 4046", '5': "4000023243453606", '6': "30100105163645443303", '7': "00404116",
	'8': "13020110304142331304051636454433", '9': "16364541301001021343",
	' ': "", '\u00a0': "", ':': "2122 2425", '.': "2526", ',': "2517", '-': "1333", '/': "4006", '%': "4006 0001 4546", '(': "30212536", ')': "10212516",
	'!': "2023 2526", '?': "01103041422324 2526", '\'': "2022", '"': "1012 3032", ';': "2122 2416", '_': "0747", '+': "1333 2224",
	'=': "0242 0444", '<': "410345", '>': "014305", '[': "30101636", ']': "10303616", '{': "30212213242536", '}': "10212233242516",
	'#': "1016 3036 0242 0444", '*': "2125 0244 4204", '\\': "0046", '|': "2027", '^': "122032", '`': "1021", '~': "03123443",
	'$': "41110213334435 0535 2026", '&': "461110303104051626 2644", '@': "3432121444413010010516 1646",
}

// Glyph returns a character's strokes, with spaces between them. Each is a row of points, and each point two digits.
func Glyph(character rune) string {
	if strokes, ok := glyphs[unicode.ToUpper(character)]; ok {
		return strokes
	}
	return Missing
}

// Wrap breaks text at its spaces into lines of at most so many characters. A longer word is a line of its own.
func Wrap(text string, columns int) (lines []string) {
	for word := range strings.SplitSeq(text, " ") {
		last := len(lines) - 1
		if last >= 0 && utf8.RuneCountInString(lines[last]+word) < columns {
			lines[last] += " " + word
		} else if word != "" {
			lines = append(lines, word)
		}
	}
	return lines
}
