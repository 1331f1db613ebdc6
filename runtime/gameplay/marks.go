package gameplay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// mirrored lists what a state-sync client needs to have actors, and bound projectiles.
var mirrored = []string{
	"core.Actor", "core.Player", "core.Possession", "gameplay.Life", "gameplay.Placed", "binding.Binding", "binding.Report",
	"core.Match", "gameplay.Ledger", "binding.Counters",
}

// checkMarks names the marks that a schema with a replicate section lacks. That is only
// worth a warning, since a game may want actors on its host alone.
func checkMarks(s *desc.Schema) error {
	if s.Replication == nil {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(mirrored), func(name string) bool {
		return s.Module(desc.ModuleOf(name)) == nil ||
			slices.ContainsFunc(s.Replication.Marks, func(m *desc.Mark) bool { return m.Record == name })
	})
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("gameplay: actors will not work on state-sync clients: mark %s in the schema's replicate section", strings.Join(missing, ", "))
}
