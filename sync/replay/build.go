package replay

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// The ways in which a replay is of another build, beside [ecs.ErrSchema]. Match them with errors.Is.
var (
	ErrAssets      = errors.New("replay: it was recorded with another asset set, which it does not carry")
	ErrGameVersion = errors.New("replay: it was recorded with another game version")
)

// otherBuild names all that keeps this build from simulating a replay as it was recorded.
func otherBuild(h record.Header, loader *record.Loader, w *ecs.World, gameVersion string) error {
	var all []error
	if own := w.Schema(); h.Fingerprint != own.Fingerprint {
		all = append(all, fmt.Errorf("replay: %w (%016x, and this is %016x)%s", ecs.ErrSchema, h.Fingerprint, own.Fingerprint, changes(loader.Schema(), own)))
	}
	if h.Partial {
		return errors.Join(append(all, fmt.Errorf("replay: %w: its header is lost, with its game version and asset hash", ecs.ErrDamaged))...)
	}
	if !loader.HasAssets() {
		all = append(all, ErrAssets)
	}
	if h.GameVersion != gameVersion {
		all = append(all, fmt.Errorf("%w (%.64q, and this is %q)", ErrGameVersion, h.GameVersion, gameVersion))
	}
	return errors.Join(all...)
}

// changes names the first few differences between the schemas.
func changes(recorded, own *desc.Schema) string {
	const shown = 5
	_, wire := ecs.BreakingChanges(recorded, own)
	var b strings.Builder
	for _, change := range wire[:min(len(wire), shown)] {
		fmt.Fprintf(&b, "\n  %v", change)
	}
	if len(wire) > shown {
		fmt.Fprintf(&b, "\n  and %d more", len(wire)-shown)
	}
	return b.String()
}

// OtherBuild is nil if the replay is of this build. Otherwise it names each difference, and matches
// [ecs.ErrSchema], [ErrAssets] or [ErrGameVersion], or [ecs.ErrDamaged] if the file no longer says.
func (p *Player) OtherBuild() error { return p.otherBuild }
