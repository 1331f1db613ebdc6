package ecs

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/migrate"
)

// A Change is one difference between two schemas.
type Change struct {
	// Name is qualified: "game.Health", "game.Route.Stops.Wait" or "game.Team.Blue".
	Name   string
	Reason string
}

func (c Change) String() string { return c.Name + ": " + c.Reason }

// BreakingChanges compares two versions of a schema. saves lists the changes for
// which [World.Load] refuses a save that holds such data. wire lists those that
// change the fingerprint, so that the two builds cannot share a match or a replay.
func BreakingChanges(from, to *desc.Schema) (saves, wire []Change) {
	for _, r := range migrate.NewPlan(from, to, migrate.DataFiles{}).Risks() {
		saves = append(saves, Change{r.Name, r.Reason})
	}
	migrate.WireChanges(from, to, func(name, reason string) { wire = append(wire, Change{name, reason}) })
	return saves, wire
}
