package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestMissingTemplatesAndAssetsPanicWithTheRemedy(t *testing.T) {
	schema, err := desc.Link(&desc.Module{Name: "g"})
	if err != nil {
		t.Fatal(err)
	}
	w := ecs.NewWorld(schema)
	for _, c := range []struct {
		misuse func()
		remedy string
	}{
		{func() { w.SpawnFrom(w.Template(ecs.TemplateNamed("g.Typo"))) }, "check its qualified name"},
		{func() { w.SpawnFrom(new(ecs.Template)) }, "fill it"},
		{func() { w.SpawnFromBatch(new(ecs.Template), 2) }, "fill it"},
		{func() { ecs.WithAssets(nil) }, "check the error"},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.remedy) {
					t.Errorf("got the panic %q, want one that says %q", got, c.remedy)
				}
			}()
			c.misuse()
		}()
	}
}
