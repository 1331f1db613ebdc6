package view

import "strings"

// glyphs draws each letter as strokes, and each stroke as the x and y of its points, in a
// box of 4 by 6.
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
	':': "2122 2425", '.': "2526", ',': "2516", '-': "1333", '/': "4006", '%': "4006 0001 4546", '(': "30212536", ')': "10212516",
}

// Where text is anchored.
const (
	fromLeft, centred, fromRight = 0, 0.5, 1
)

// text draws capitals of a height, with their top at a place.
func (p *pen) text(s string, at vec, height, anchor float32, l light) {
	unit := height / 6
	advance := 5.8 * unit
	at.X -= anchor * (advance*float32(len(s)-1) + 4*unit)
	for _, letter := range strings.ToUpper(s) {
		for stroke := range strings.FieldsSeq(glyphs[letter]) {
			point := func(i int) vec {
				return at.Add(vec{X: float32(stroke[i] - '0'), Y: float32(stroke[i+1] - '0')}.Scale(unit))
			}
			for i := 2; i < len(stroke); i += 2 {
				a, b := point(i-2), point(i)
				over := b.Sub(a).Normalize().Scale(unit / 8) // closes the corners
				p.line(a.Sub(over), b.Add(over), unit*0.62, l)
			}
		}
		at.X += advance
	}
}
