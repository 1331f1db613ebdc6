package ecs

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func TestASelectionOfTwoWordsDoesNotAllocate(t *testing.T) {
	wide := struct {
		*Query
		w *World
	}{Query: new(Query)}
	allocations := alloctest.Steady(func() {
		for range 1000 {
			if QueryOf(wide) != wide.Query {
				t.Error("got another query")
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
