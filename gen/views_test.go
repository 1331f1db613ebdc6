package gen

import (
	"path/filepath"
	"strings"
	"testing"
)

const viewsSchema = `constructor: example.com/down/lib.NewSystems
views: example.com/down/lib/internal/views
singletons: {Total: {fields: {N: int32}}}
buffers: {Cells: {type: int32, length: 1}}
resources: {Cache: {type: cache, private: true}}
systems:
  Fill: {write: [Cache]}
  Use: {read: [Cache], write: [Total, Cells], when: Total.N < 10}
`

func TestAModuleKeepsItsViewsAndPrivateResourcesToItself(t *testing.T) {
	dir := downstream(t, map[string]string{
		"data/s.yaml":                 viewsSchema,
		"lib/internal/views/cache.go": "package views\ntype cache struct{ N int32 }\nfunc (c *cache) Reset() { c.N = 0 }",
		"lib/internal/views/old.go":   "// " + header + "\n\npackage stale",
		"lib/lib.go": `package lib
import ("example.com/down/data"; "example.com/down/lib/internal/views")
func NewSystems() data.Systems { return views.Implement(systems{}) }
type systems struct{}
func (systems) Fill(s views.FillSystem) { s.Cache().N = 7 }
func (systems) Use(s views.UseSystem) { s.Total().N += s.Cache().N; s.Cells()[0]++ }`,
		"game/s.yaml": "imports: [example.com/down/data]",
		"game/main.go": `package main
func main() {
	w := NewWorld()
	s := NewSchedule(w, nil)
	for range 3 {
		s.Step()
		if err := w.Restore(w.AppendSnapshot(nil)); err != nil { panic(err) }
	}
	print(w.Data.Total().N, " ", w.Data.Cells()[0])
}`,
	})
	mustGenerate(t, dir, "data", "game")
	if got := goCommand(t, dir, "run", "./game"); got != "14 2" {
		t.Errorf("got %s", got)
	}
	for name, text := range readDir(t, filepath.Join(dir, "data")) {
		if strings.Contains(text, "UseSystem") || strings.Contains(text, "Cache()") {
			t.Errorf("%s has the systems' types or the resource", name)
		}
	}

	for _, c := range []struct{ folder, schema, want string }{
		{"game", "imports: [example.com/down/data]\nsystems: {S: {write: [data.Cache]}}", "private to its module"},
		{"data", strings.Replace(viewsSchema, ", private: true", "", 1), "must be exported"},
		{"data", "views: example.com/down/data\nsystems: {S: {}}", "another package"},
		{"data", "views: example.com/downer/views\nsystems: {S: {}}", "another package"},
		{"data", "views: example.com/down/game\nsystems: {S: {}}", "holds the code of a schema"},
		{"data", "views: example.com/down/../out\nsystems: {S: {}}", "not an import path"},
		{"data", "views: example.com/down/views", "there are none"},
	} {
		writeFiles(t, dir, map[string]string{c.folder + "/s.yaml": c.schema})
		if err := generateIn(filepath.Join(dir, c.folder)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.schema, err, c.want)
		}
	}
}
