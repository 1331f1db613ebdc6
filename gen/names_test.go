package gen

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/schema/source"
)

func TestClashesAreRefusedAtTheirLine(t *testing.T) {
	for schema, want := range map[string]string{
		"fragments:\n  World: {}":                                                    `:3:3: fragment World needs the Go name World, but ecsgen uses it`,
		"fragments:\n  Len: {fields: {X: int8}}":                                     `:3:3: fragment Len needs the Go name World.Len`,
		"fragments:\n  A:\n    fields: {AppendBinary: int8}":                         `:4:14: field A.AppendBinary needs the Go name A.AppendBinary`,
		"fragments:\n  A: {fields: {B: int8}}\n  AB: {fields: {C: int8}}":            `:4:3: fragment AB needs the Go name World.AB, but so does field A.B \(line 3\)`,
		"fragments:\n  A:\n    fields:\n      At: vec2\n      AtX: int8":             `:6:7: field A.AtX needs .* so does field A.At \(line 5\)`,
		"enums:\n  Team: [Red]\nfragments:\n  TeamRed: {}":                           `:5:3: fragment TeamRed needs the Go name TeamRed, but so does value Team.Red`,
		"fragments:\n  Entity: {fields: {X: int8}}\nqueries:\n  Q: {read: [Entity]}": `:5:3: query Q needs the Go name QRow.Entity`,
		"imports: [core]\nfragments:\n  Core: {fields: {X: int8}}":                   `:4:3: fragment Core needs the Go name World.Core`,
	} {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{"s.yaml": "package: game\n" + schema})
		if err := generateIn(dir); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q:\n got %v\nwant %s", schema, err, want)
		}
	}
}

func TestSchemaAndKernelErrorsComeInOneRun(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.yaml": `package: game
fragments:
  Health: {fields: {Hp: flaot32}}
  Body: {fields: {Mass: float32}}
  World: {}
systems:
  Grow:
    write: [Body]
    when: Missing.X
    kernel: |
      größe := dt; Body.Mas += größe
functions:
  Again: |
    func(x float32) float32 {
      return Again(x)
    }
`})
	got := regexp.MustCompile(`s\.yaml:\d+:\d+`).FindAllString(fmt.Sprint(generateIn(dir)), -1)
	if want := []string{"s.yaml:3:25", "s.yaml:5:3", "s.yaml:9:11", "s.yaml:11:25", "s.yaml:15:14"}; !slices.Equal(got, want) {
		t.Errorf("errors at %v, want %v", got, want)
	}
}

// hostileNames are Go's keywords and built-ins, and every identifier that the
// generator itself writes, found in the output for a schema with all features.
func hostileNames(t *testing.T) []string {
	t.Helper()
	seen := map[string]bool{}
	for word := range token.TILDE {
		if word.IsKeyword() {
			seen[source.GoName(word.String())] = true
		}
	}
	for _, name := range types.Universe.Names() {
		seen[source.GoName(name)] = true
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.yaml": everyRole("game", []string{"Zzz"})})
	mustGenerate(t, dir, ".")
	for name, content := range readDir(t, dir) {
		if file, err := parser.ParseFile(token.NewFileSet(), name, content, 0); err == nil {
			for node := range ast.Preorder(file) {
				if id, ok := node.(*ast.Ident); ok && !strings.Contains(strings.ToLower(id.Name), "zzz") {
					seen[source.GoName(id.Name)] = true
				}
			}
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

// everyRole uses each name for a fragment and a field, in an archetype, a query, a
// kernel and a Go system. Each name has lines of its own.
func everyRole(pkg string, names []string) string {
	text := "package: " + pkg + "\n"
	for _, section := range [][2]string{
		{"fragments", `"@": {toggle: true, fields: {"@": float32, Zzz1: {type: int8, max: 2}, Zzz2: {type: entity, relation: clear}}}`},
		{"archetypes", `Zzz3@: {fragments: ["@"]}`},
		{"queries", `Zzz4@: {write: ["@"]}`},
		{"systems", `"@": {write: ["@"], kernel: "@.@ += dt"}` + "\n  " + `Zzz5@: {optional: ["@"], lookup: {write: ["@"]}, despawn: true, spawn: [template]}`},
	} {
		text += section[0] + ":\n"
		for _, name := range names {
			text += "  " + strings.ReplaceAll(section[1], "@", name) + " # for " + name + "\n"
		}
	}
	return text
}

func TestEveryNameCompilesOrIsRefused(t *testing.T) {
	names := hostileNames(t)
	total, dir := len(names), downstream(t, map[string]string{})
	for {
		text := everyRole("down", names)
		writeFiles(t, dir, map[string]string{"s.yaml": text})
		err := generateIn(dir)
		if err == nil {
			break
		}
		before, lines := len(names), strings.Split(text, "\n")
		errs, _ := err.(source.Errors) //nolint:errorlint // anything else fails below
		for _, e := range errs {
			for _, line := range lines[e.Pos.Line-1:] {
				if _, refused, ok := strings.Cut(line, " # for "); ok {
					names = slices.DeleteFunc(names, func(name string) bool { return name == refused })
					break
				}
			}
		}
		if len(names) == before {
			t.Fatal(err)
		}
	}
	if len(names) < total*2/3 || !slices.Contains(names, "Func") {
		t.Errorf("only %d of %d names are accepted", len(names), total)
	}
	goCommand(t, dir, "vet", "-assign", ".") // type-checks without the cost of compiling
}

func TestImportsNamedAsLocalsCompile(t *testing.T) {
	files, names := map[string]string{}, []string{"w", "yield", "ecs", "values", "3d", "init", "_b_"}
	game := "imports: [example.com/down/" + strings.Join(names, ", example.com/down/") + "]\nsystems:\n"
	for i, folder := range names {
		name := folder
		if i >= 4 { // these cannot name a package
			name = fmt.Sprint("lib", i)
		}
		files[folder+"/s.yaml"] = "package: " + name + "\nfragments: {Part: {fields: {X: int8}}}"
		game += fmt.Sprintf("  Use%s: {write: [%s.Part], lookup: [%[2]s.Part], add: [%[2]s.Part]}\n", source.GoName(name), name)
	}
	files["game/s.yaml"] = game
	dir := downstream(t, files)
	mustGenerate(t, dir, append(names, "game")...)
	goCommand(t, filepath.Join(dir, "game"), "vet", ".")
}
