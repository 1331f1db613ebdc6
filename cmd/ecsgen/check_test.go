package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestCheckAgainstListsWhatBreaksSavesAndTheWire(t *testing.T) {
	t.Chdir(t.TempDir())
	const commands = "commands: {Build: {fields: {At: vec2}}}\n"
	for name, text := range map[string]string{
		"old.yaml":      "package: game\nfragments: {Health: {fields: {Hp: int32, Armor: int8}}}",
		"commands.yaml": commands,
		"same.yaml":     "package: game\n" + commands + "fragments: {Health: {was: Life, fields: {hp: int32, armor: int8}}}",
		"safe.yaml":     "package: game\nfragments: {Health: {fields: {Now: {type: int64, was: Hp}, Armor: int8}}}\ncommands: {Build: {fields: {At: vec3}}}",
		"lossy.yaml":    "package: game\n" + commands + "fragments: {Health: {fields: {Hp: int16}}}",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	old, err := gen.Load([]string{"old.yaml", "commands.yaml"}, "")
	if err == nil {
		err = ecs.NewWorld(old.Schema).SaveFile("old.sav")
	}
	if err != nil {
		t.Fatal(err)
	}
	const (
		safe   = "Saves load without loss.\n"
		broken = "The wire breaks, so old builds and replays cannot play with this one:\n  game.Health: the fragment changed\n"
	)
	check := func(args string, wantCode int, want string) {
		var stdout, stderr bytes.Buffer
		if code := run(strings.Fields("check "+args), &stdout, &stderr); code != wantCode || stdout.String() != want || (code == 0) != (stderr.Len() == 0) {
			t.Errorf("check %s: exit %d\n%s%s", args, code, &stdout, &stderr)
		}
	}
	for _, against := range []string{"-against old.sav ", "-against old.yaml -against commands.yaml "} {
		check(against+"same.yaml", 0, safe+"The wire is unchanged.\n")
		check(against+"safe.yaml", 0, safe+broken+"  game.Build: the command changed\n")
		check(against+"lossy.yaml", 1, "Saves that hold this data would lose it:\n"+
			"  game.Health.Hp: int32 does not always fit int16\n  game.Health.Armor: the field was removed\n"+broken)
	}
	check("lossy.yaml", 0, "")
	check("-against missing.yaml same.yaml", 1, "")
	check("-against old.sav -against old.yaml same.yaml", 2, "")
}
