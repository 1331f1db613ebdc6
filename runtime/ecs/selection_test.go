package ecs

import "testing"

func TestASelectionOfTwoWordsDoesNotAllocate(t *testing.T) {
	wide := struct {
		*Query
		w *World
	}{Query: new(Query)}
	allocations := testing.AllocsPerRun(1, func() {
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
