package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// expect runs ecsgen, and requires its exit code and a match in what it printed.
func expect(t *testing.T, code int, pattern string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(args, &stdout, &stderr)
	said := stdout.String() + stderr.String()
	if got != code || !regexp.MustCompile(pattern).MatchString(said) {
		t.Fatalf("ecsgen %s: exit %d, want %d and %q:\n%s", strings.Join(args, " "), got, code, pattern, said)
	}
	return said
}

func writeSchema(t *testing.T, text string) {
	t.Helper()
	if err := os.WriteFile("schema.yaml", []byte("package: game\n"+text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestMisuseExitsTwo(t *testing.T) {
	expect(t, 2, "usage: ecsgen COMMAND")
	expect(t, 2, `unknown command "build"`, "build")
	expect(t, 2, "name the schema's YAML files", "generate")
	expect(t, 2, "not defined: -force", "generate", "-force", "schema.yaml")
	expect(t, 2, "name one folder", "init")
	expect(t, 2, "no arguments", "version", "now")
	expect(t, 0, "-out DIR", "diff", "-h")
	expect(t, 0, `^ecsgen \S+ go1\.`, "version")
}

func TestCheckDiffAndGenerate(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, 1, "schema.yaml", "check", "schema.yaml")
	writeSchema(t, "fragments:\n  Health: {fields: {Hp: int}}\n  Mana: {feilds: {}}\n")
	expect(t, 1, `schema.yaml:3:25: .*int32.*\nschema.yaml:4:10: .*fields`, "generate", "schema.yaml", "-out", "code")

	writeSchema(t, "fragments:\n  Health: {fields: {Hp: int32}}\n")
	expect(t, 0, "^$", "check", "schema.yaml")
	expect(t, 1, "ecs_world.gen.go: missing", "diff", "-out", "code", "schema.yaml")
	if names, _ := filepath.Glob("*"); len(names) != 1 {
		t.Errorf("the folder holds %v", names)
	}
	expect(t, 0, "^$", "generate", "schema.yaml", "-out", "code")
	expect(t, 0, "^$", "diff", "-out", "code", "schema.yaml")

	writeSchema(t, "enums: {Team: [Red]}\n")
	expect(t, 1, `(?s)ecs_accessors.gen.go: no longer generated.*ecs_world.gen.go: out of date`, "diff", "-out", "code", "schema.yaml")
}

func TestExplainGivesSizesOrderAndReasons(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSchema(t, `fragments:
  Body: {fields: {At: vec3}}
  Bank: {toggle: true, fields: {Gold: int64}}
archetypes: {Miser: {fragments: [Body, Bank]}}
systems:
  Fall: {write: [Body], kernel: Body.At.Z -= dt, after: [Earn]}
  Earn: {write: [Bank], kernel: Bank.Gold *= Bank.Gold}
`)
	expect(t, 0, `(?s)game.Miser +41 +20 +1 +20\n.*game.Earn +Update +kernel, not vectorized: .*64-bit.*game.Fall +Update +kernel, vectorized.*\n1 +fused +game.Earn, game.Fall\n$`, "explain", "schema.yaml")
}
