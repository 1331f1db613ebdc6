package record

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Gap is a damaged part of a replay, from a fault up to the next intact keyframe.
type Gap struct {
	// The ticks from From up to, but not including, To are skipped. From is 0 if no keyframe
	// precedes the gap, and To is math.MaxUint64 if none follows. They are equal if no tick is lost.
	From, To uint64
	// Offset and Size are in bytes of the file.
	Offset, Size int64

	cause error
}

func (g Gap) String() string {
	switch g.To {
	case g.From:
		return fmt.Sprintf("no tick is skipped at tick %d", g.To)
	case math.MaxUint64:
		return fmt.Sprintf("all from tick %d on is skipped", g.From)
	default:
		return fmt.Sprintf("ticks %d to %d are skipped", g.From, g.To-1)
	}
}

// Gaps returns the damaged parts, in the file's order. A file that is only cut short has none.
func (r *Replay) Gaps() ecs.ReadOnly[Gap] { return r.gaps }

// Damage says what of the file cannot be played, or is nil. It matches [ecs.ErrDamaged] if
// there are [Replay.Gaps], and else [ErrTruncated] if the last record stops short, as after a crash.
func (r *Replay) Damage() error {
	const shown = 5
	if len(r.gaps) == 0 {
		return r.cut
	}
	text := r.gaps[0].String()
	for _, g := range r.gaps[1:min(len(r.gaps), shown)] {
		text += fmt.Sprintf("; after more damage at byte %d, %v", g.Offset, g)
	}
	if len(r.gaps) > shown {
		text += fmt.Sprintf("; and %d more gaps", len(r.gaps)-shown)
	}
	if r.cut != nil {
		text += "; and " + ErrTruncated.Error()
	}
	return fmt.Errorf("%w; %s", r.gaps[0].cause, text)
}
