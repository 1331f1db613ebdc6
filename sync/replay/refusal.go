package replay

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// The reasons that a replay cannot be simulated, beside [ecs.ErrSchema]. Match them with errors.Is.
var (
	ErrAssets      = errors.New("replay: it was recorded with another asset set")
	ErrGameVersion = errors.New("replay: it was recorded with another game version")
)

func refusal(r *record.Replay, w *ecs.World, gameVersion string) error {
	var all []error
	h := r.Header()
	if own := w.Schema().Fingerprint; h.Fingerprint != own {
		all = append(all, fmt.Errorf("replay: %w (%016x, and this is %016x)%s", ecs.ErrSchema, h.Fingerprint, own, changes(r, w)))
	}
	if own := w.Assets().Hash(); h.Assets != own {
		all = append(all, fmt.Errorf("%w (%016x, and this is %016x)", ErrAssets, h.Assets, own))
	}
	if h.GameVersion != gameVersion {
		all = append(all, fmt.Errorf("%w (%.64q, and this is %q)", ErrGameVersion, h.GameVersion, gameVersion))
	}
	return errors.Join(all...)
}

// changes names the first few differences between the schemas, if the replay's can be read.
func changes(r *record.Replay, w *ecs.World) string {
	const shown = 5
	recorded, err := r.World(0)
	if err != nil {
		return ""
	}
	_, wire := ecs.BreakingChanges(recorded.Schema(), w.Schema())
	var b strings.Builder
	for _, change := range wire[:min(len(wire), shown)] {
		fmt.Fprintf(&b, "\n  %v", change)
	}
	if len(wire) > shown {
		fmt.Fprintf(&b, "\n  and %d more", len(wire)-shown)
	}
	return b.String()
}
