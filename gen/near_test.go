package gen

import (
	"strings"
	"testing"
)

// Three beads lie a unit apart, and a fourth is far off. Each system changes what it reads of its neighbours.
func TestGoSystemsSeeNeighboursAsTheyWere(t *testing.T) {
	dir := downstream(t, map[string]string{
		"s.yaml": `fragments:
  Bead: {fields: {At: vec2, Worth: int32, Name: {type: string, max: 4}}}
  Sum: {layout: packed, fields: {Of: int32}}
  Lit: {toggle: true}
archetypes: {Thing: {fragments: [Bead, Sum, Lit]}}
systems:
  Add: {write: [Bead, Sum], parallel: true, near: {Mates: {at: Bead.At, within: 1, read: [Lit, Bead, Sum]}}}
  Pair: {despawn: true, near: {All: {at: Bead.At, within: 2, read: [Sum]}, One: {at: Bead.At, within: 2, most: 1}}}`,
		"main.go": `package main
import (
	"fmt"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)
type logic struct{}
func (logic) Add(s AddSystem) {
	for r := range s.Rows() {
		r.SetBeadAt(detmath.Vec2{X: r.BeadAt().X / 2})
		for m := range s.Mates(r) {
			r.SetSumOf(r.SumOf() + m.Bead().Worth + m.BeadWorth() + m.SumOf())
		}
		r.SetBeadWorth(0)
	}
}
func (logic) Pair(s PairSystem) {
	for r := range s.Rows() {
		s.Despawn(r.Entity())
		for m := range s.All(r) {
			for first := range s.One(r) {
				fmt.Print(r.Entity().Index(), ":", m.SumOf(), ":", first.Entity().Index(), " ")
			}
			if r.Entity().Index() == 2 { break }
		}
	}
}
func main() {
	w := NewWorld()
	for i, x := range []float32{0, 1, 2, 99} {
		w.SpawnThing(Thing{Bead: Bead{At: detmath.Vec2{X: x}, Worth: 1 << (2 * i)}})
	}
	NewSchedule(w, logic{}).Step()
}
`,
	})
	mustGenerate(t, dir, ".")
	if got, want := goCommand(t, dir, "run", "."), "0:34:1 0:8:1 1:8:0 1:8:0 2:8:0 "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	_, listing, _ := strings.Cut(goCommand(t, dir, "build", "-gcflags=-S", "."), "main.logic.Add STEXT")
	listing, _, _ = strings.Cut(listing, " STEXT")
	if !strings.Contains(listing, "Cursor).find") || strings.Contains(listing, "CALL\tmain.") || strings.Contains(listing, "newobject") {
		t.Errorf("the loop over neighbours is not inlined, or allocates:\n%s", listing)
	}
}
