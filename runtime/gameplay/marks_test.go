package gameplay_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

func TestAReplicateSectionWithoutTheActorsMarksIsWarnedOf(t *testing.T) {
	warning := func(marks ...string) string {
		w := duel.NewWorld()
		schema := w.Schema()
		defer func() { schema.Replication = nil }() // every world shares it
		if len(marks) > 0 {
			schema.Replication = new(desc.Replication)
		}
		for _, name := range marks {
			schema.Replication.Marks = append(schema.Replication.Marks, &desc.Mark{Record: name})
		}
		var log bytes.Buffer
		_, err := gameplay.New(w.World, gameplay.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		check(t, err)
		return log.String()
	}
	most := strings.Fields("core.Actor core.Player core.Possession gameplay.Placed core.Match")
	if got := warning(most...); !strings.Contains(got, "mark gameplay.Life, gameplay.Ledger in the schema's replicate section") {
		t.Errorf("the warning is %q", got)
	}
	equal(t, warning(append(most, "gameplay.Life", "gameplay.Ledger")...), "")
	equal(t, warning(), "")
}
