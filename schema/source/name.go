package source

import (
	"strings"
	"unicode"
)

const maxNameLength = 128

// GoName returns the exported Go identifier for a name: max_hp, max-hp, maxHp
// and MaxHp all give MaxHp. It returns "" if there is none.
func GoName(name string) string {
	if len(name) > maxNameLength || strings.HasPrefix(name, "-") {
		return ""
	}
	var out strings.Builder
	startsWord := true
	for _, r := range name {
		if r == '_' || r == '-' {
			startsWord = true
			continue
		}
		if startsWord {
			r, startsWord = unicode.ToUpper(r), false
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || out.Len() == 0 && !unicode.IsUpper(r) {
			return ""
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Suggest returns the candidate that word is most likely a misspelling of, or ""
// if none is close. Of equally close ones it returns the first.
func Suggest(word string, candidates []string) string {
	if len(word) > 2*maxNameLength {
		return ""
	}
	typed := []rune(strings.ToLower(word))
	best, limit := "", min((len(typed)+1)/3, 3)
	for _, candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > limit {
			continue
		}
		if d := editDistance(typed, meant); d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	n := len(b) + 1
	rows := append(make([]int, 0, 96), make([]int, 3*n)...) // on the stack for a name of usual length
	older, last, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			cost := last[j]
			if a[i] != b[j] {
				cost++
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = min(cost, last[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}

// Remedy ends a message about an unknown word: it offers the closest candidate,
// or else lists the first few.
func Remedy(word string, candidates []string) string {
	const searched, listed = 1024, 24
	switch meant := Suggest(word, candidates[:min(len(candidates), searched)]); {
	case meant != "":
		return "did you mean " + meant + "?"
	case len(candidates) == 0:
		return "there are none, so remove it"
	case len(candidates) > listed:
		return "use one of " + strings.Join(candidates[:listed], ", ") + " and so on"
	default:
		return "use one of " + strings.Join(candidates, ", ")
	}
}
