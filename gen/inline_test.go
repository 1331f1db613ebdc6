package gen

import (
	"strings"
	"testing"
)

// A call in a row's accessor makes a loop several times slower, and nothing else would notice.
func TestHotAccessorsInline(t *testing.T) {
	dir := downstream(t, map[string]string{
		"s.yaml": `fragments:
  Position: {fields: {X: float64, Y: float64}}
  Body: {fields: {At: vec3, Motion: vec3, Life: float32}}
  Stunned: {toggle: true}
buffers: {Tiles: {type: uint8, length: 4}}
queries: {Movers: {write: [Position, Body], without: [Stunned]}}`,
		"main.go": `package main
import "github.com/ecsgen/ecsgen/runtime/ecs"
func main() {}
func Hot(w *World, e ecs.Entity) {
	p, _ := w.Position(e)
	w.SetPosition(e, p)
	at, _ := w.BodyAt(e)
	w.SetBodyLife(e, at.X+at.Y+at.Z)
	life, _ := w.BodyLife(e)
	w.SetBodyLife(e, life)
	if w.HasBody(e) && w.Alive(e) && !e.IsZero() { w.Tiles()[e.Index()]++ }
	for r := range w.Movers().Rows() {
		r.SetPosition(r.Position())
		r.SetBody(r.Body())
		r.SetBodyAt(r.BodyMotion())
	}
	for c := range w.Movers().Chunks() { c.Position().X()[0] = float64(c.Body().AtX()[c.Len()-len(c.Entities())]) }
}
`,
	})
	mustGenerate(t, dir, ".")
	_, listing, _ := strings.Cut(goCommand(t, dir, "build", "-gcflags=-S", "."), "main.Hot STEXT")
	listing, _, found := strings.Cut(listing, " STEXT")
	if !found {
		t.Fatal("the listing lacks the function")
	}
	for line := range strings.Lines(listing) {
		// What is left is paid once a loop, a run or a restore, never once a row.
		if _, callee, ok := strings.Cut(line, "\tCALL\t"); ok && !strings.HasPrefix(callee, "runtime.") &&
			!strings.Contains(callee, ".flush") && !strings.Contains(callee, ".Leave") && !strings.Contains(callee, "Span.Run") && !strings.Contains(callee, ".rebuild") &&
			!strings.Contains(callee, ".holdTiles") {
			t.Errorf("not inlined: %s", callee)
		}
	}
}
