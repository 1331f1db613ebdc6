package asset_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/migrate"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

func armory(t *testing.T, weapons, keys string) *desc.Schema {
	t.Helper()
	text := "package: g\nenums: {Weapon: " + weapons + "}\nassets: {Damage: {type: uint8" + keys + "}}"
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(text)}}, schema.Options{})
	if errs != nil {
		t.Fatal(errs)
	}
	return model.Schema
}

func TestNamedEntriesMustAllBeGiven(t *testing.T) {
	s := armory(t, "[Fists, Bow, Axe]", ", entries: Weapon")
	for entries, want := range map[string]string{
		"{Fists: 1, Axe: 3}":                 "a.yaml:1:10: Damage lacks the entry Bow",
		"":                                   "lacks the entry Fists and 2 more",
		"{Fists: 1, Bow: 2, Axes: 3}":        "did you mean Axe?",
		"{Fists: 1, Bow: 2, Axe: 3, axe: 4}": "Axe is set twice",
		"[1, 2, 3]":                          "write a map such as {Fists: ...}",
	} {
		_, err := asset.Load(s, files("assets: {Damage: "+entries+"}"))
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Count(text, "a.yaml") != 1 {
			t.Errorf("%s gave %v, want %q", entries, err, want)
		}
	}
	if _, err := ecs.NewAssets(s, nil, map[string][]byte{"g.Damage": {1, 2}}); err == nil {
		t.Error("two elements passed for three entries")
	}
}

func TestNamedEntriesMayBeSpreadOverFiles(t *testing.T) {
	l := asset.Loader{Schema: armory(t, "[Fists, Bow, Axe]", ", entries: Weapon")}
	const some = "assets: {Damage: {Axe: 3, Fists: 1}}"
	if mustLoad(t, l, some, "assets: {Damage: {Bow: 2}}").Assets().Hash() != mustLoad(t, l, "assets: {Damage: {Fists: 1, Bow: 2, Axe: 3}}").Assets().Hash() {
		t.Error("two files give other entries than one")
	}
	_, err := l.Load(files(some, "assets: {Damage: {Bow: 2, Axe: 4}}"))
	if want := "b.yaml:1:32: Axe is given twice, first at a.yaml:1:24: keep one"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAReplaysEntriesFollowTheirNames(t *testing.T) {
	const named = ", entries: Weapon"
	to := armory(t, "[Club, {name: Hatchet, was: Axe}, {name: Fists, value: 3}]", named)
	for _, keys := range []string{named, ""} {
		old := store.AssetSource{Data: map[string][]byte{"g.Damage": {1, 2, 3}}}
		today := store.AssetSource{Data: map[string][]byte{"g.Damage": {70, 80, 0, 90}}}
		now, losses, err := migrate.Assets(armory(t, "[Fists, Bow, Axe]", keys), to, old, today, 1<<20)
		if err != nil || !bytes.Equal(now.Data["g.Damage"], []byte{70, 3, 0, 1}) || len(losses) != 1 || losses[0].Name != "g.Weapon.Bow" {
			t.Errorf("%q: got %v, %v, %v", keys, now.Data, losses, err)
		}
	}
}
