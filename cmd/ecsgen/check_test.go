package main

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/runtime/desc"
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
		broken = "The wire breaks, so old builds cannot play with this one, nor their replays be verified:\n  game.Health: the fragment changed\n"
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

func TestCheckAgainstASaveNamesTheTemplatesThatAreInDoubt(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "package: game\nfragments: {Body: {}, Morale: {}}\ntemplates: {Rock: {fragments: [Body]}, Unit: {fragments: [Body]}}"
	patched := strings.Replace(text, "[Body]}}", "[Body, Morale]}}", 1)
	if err := errors.Join(os.WriteFile("old.yaml", []byte(text), 0o600), os.WriteFile("new.yaml", []byte(patched), 0o600)); err != nil {
		t.Fatal(err)
	}
	old, err := gen.Load([]string{"old.yaml"}, "")
	if err != nil {
		t.Fatal(err)
	}
	// Restoring it without its data files leaves the entity's template unknown, as a save of format 1 does.
	assets, err := ecs.NewAssets(old.Schema, []*desc.Template{{Name: "game.Boulder", Parts: []desc.Part{{Fragment: "game.Body"}}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	source, w := ecs.NewWorld(old.Schema, ecs.WithAssets(assets)), ecs.NewWorld(old.Schema)
	source.Spawn(ecs.TemplateNamed("game.Boulder"))
	if err := errors.Join(w.Restore(source.AppendSnapshot(nil)), w.SaveFile("old.sav")); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	if code := run(strings.Fields("check -against old.sav new.yaml"), &stdout, &stderr); code != 1 || !strings.Contains(stdout.String(), "game.Rock or game.Unit") {
		t.Errorf("exit %d\n%s%s", code, &stdout, &stderr)
	}
}
