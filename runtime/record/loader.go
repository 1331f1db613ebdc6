package record

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/migrate"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Loader brings a replay's keyframes, assets and frames into worlds of this build, and
// migrates them if its schema is another. Package sync/replay plays with one.
type Loader struct {
	replay  *Replay
	options []ecs.LoadOption
	layout  *store.Layout
	// old is an empty world of the replay's schema, or nil if that is this build's.
	old *ecs.World
	// additions are what this build's schema has gained since.
	additions migrate.Additions
	// own are this build's assets. patched says that its systems may need some that the replay lacks.
	own     *store.Assets
	patched bool

	// assets are those of the last keyframe that was loaded, and hash is what the replay calls them.
	assets *store.Assets
	hash   uint64
	// frames is nil until a frame needs it. refused holds its risks that no option allows.
	frames  *migrate.Frames
	refused []*migrate.Risk

	scanner        *scanner
	snapshot, wire []byte
	frame          ecs.Frame
}

// NewLoader returns a loader for worlds with the schema and the assets of w, which runs the
// given version of the game. The options decide for assets and frames as they do for keyframes.
func NewLoader(r *Replay, w *ecs.World, gameVersion string, options ...ecs.LoadOption) (*Loader, error) {
	l := &Loader{
		replay: r, scanner: r.newScanner(),
		layout: (*store.World)(w).Layout(), own: (*store.World)(w).OwnAssets(), patched: gameVersion != r.header.GameVersion,
	}
	// The limit is set once: Load's own grows with the snapshot and the world, and a file could raise both.
	limit := r.limits.ceiling(r.size)
	if r.limits.memory == 0 {
		limit = max(limit, 2*(*store.World)(w).Reserved())
	}
	l.options = append([]ecs.LoadOption{ecs.WithMemoryLimit(limit)}, options...)
	if r.header.Fingerprint != w.Schema().Fingerprint {
		old, _, err := snapshot.OpenDescriptor(r.header.Descriptor, int64(r.limits.of(strangerLimit, 0)))
		if err != nil {
			return nil, fmt.Errorf("the replay's schema: %w", err)
		}
		l.old, l.patched = (*ecs.World)(old), true
		l.additions = migrate.NewAdditions(l.Schema(), w.Schema())
	}
	return l, nil
}

// Schema returns the replay's schema.
func (l *Loader) Schema() *desc.Schema {
	if l.old == nil {
		return l.layout.Schema()
	}
	return l.old.Schema()
}

// Records reports whether the replay's schema has the value that d is about. If not, a migrated
// keyframe holds only a default for it.
func (l *Loader) Records(d ecs.Difference) bool {
	return !l.additions.Covers(d.Name+d.Path) && !l.additions[d.System]
}

// HasAssets reports whether every keyframe can be given the assets that it was recorded with:
// the replay carries them, or they are this build's. Where it cannot, Load gives this build's.
func (l *Loader) HasAssets() bool {
	return !l.replay.header.Partial && !slices.ContainsFunc(l.replay.keyframes, func(k Keyframe) bool {
		return k.assets != l.own.Hash() && !l.replay.carries(k.assets)
	})
}

// ShortAssets names the assets of the last keyframe that was loaded which have fewer elements than this build's.
func (l *Loader) ShortAssets() []string { return cmp.Or(l.assets, l.own).Shorter(l.own) }

func (r *Replay) carries(assets uint64) bool {
	return r.assets[assets] != 0 || assets == 0 && !r.header.Partial
}

// Load makes the i-th keyframe the state of w, as [ecs.World.Load] does, and lends w the assets
// that go with it. w has its own again after [ReturnAssets], or once anything else replaces
// its state. On error w is unchanged.
func (l *Loader) Load(w *ecs.World, i int) error {
	at := l.replay.keyframes[i]
	var err error
	l.snapshot, err = l.replay.unpack(l.snapshot[:0], l.scanner, at.offset, true)
	if err != nil {
		return at.explain(err)
	}
	held, err := summarize(l.snapshot)
	if err == nil && (held.tick != at.Tick || !bytes.Equal(held.descriptor, l.replay.header.Descriptor)) {
		err = errMisfit
	}
	if err != nil {
		return at.explain(err)
	}
	assets := l.assets
	if assets == nil || l.hash != at.assets {
		if assets, err = l.readAssets(at.assets); err != nil {
			return fmt.Errorf("the assets of tick %d: %w", at.Tick, err)
		}
	}
	err = (*store.World)(w).BorrowAssets(assets, func() error { return w.Load(l.snapshot, l.options...) })
	if err == nil && assets != l.assets {
		l.assets, l.hash, l.frames = assets, at.assets, nil
	}
	return at.explain(err)
}

// ReturnAssets gives a world its own assets back after [Loader.Load]. Its state stays.
func ReturnAssets(w *ecs.World) { (*store.World)(w).ReturnAssets() }

func (l *Loader) readAssets(hash uint64) (*store.Assets, error) {
	r := l.replay
	if !r.carries(hash) || l.old == nil && hash == l.own.Hash() {
		return l.own, nil
	}
	var recorded, today store.AssetSource
	budget := int64(r.limits.of(gameLimit, 0))
	if hash != 0 {
		encoded, err := r.unpack(nil, l.scanner, r.assets[hash], true)
		if err == nil {
			recorded, budget, err = store.ReadAssetSource(encoded, l.Schema(), int64(r.limits.of(gameLimit, len(encoded))))
		}
		if err != nil {
			return nil, err
		}
	}
	if l.patched {
		today = l.own.Source()
	}
	now, losses, err := migrate.Assets(l.Schema(), l.layout.Schema(), recorded, today, budget)
	if err == nil {
		err = lossError(l.unallowed(losses))
	}
	if err != nil {
		return nil, err
	}
	assets, err := store.NewAssets(l.layout, now.Templates, now.Data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ecs.ErrDamaged, err)
	}
	return assets, nil
}

// Frame returns a recorded frame in this build's schema, valid until the next call. It follows
// a Load, whose templates it uses. If data is lost that no option allows, it returns the
// nearest frame with a *[ecs.LossError]. With any other error the frame is nil.
func (l *Loader) Frame(recorded *ecs.Frame) (*ecs.Frame, error) {
	if l.old == nil {
		return recorded, nil
	}
	if err := l.old.CheckFrame(recorded); err != nil {
		return nil, fmt.Errorf("%w: %w", ecs.ErrDamaged, err)
	}
	if l.frames == nil {
		l.frames = migrate.NewFrames(l.Schema(), l.layout.Schema(), cmp.Or(l.assets, l.own).DescribeTemplates())
		l.refused = l.unallowed(l.frames.Risks())
	}
	l.frame.Reset()
	for seat, old := range recorded.Inputs() {
		wire, kept := l.frames.AppendInput(l.wire[:0], old)
		if kept {
			l.frame.SetInputWire(seat, wire)
		}
		if recorded.StandIns()>>seat&1 != 0 {
			l.frame.SetStandIn(seat)
		}
		l.frame.SetMoment(seat, recorded.Moment(seat))
		l.frame.SetRandomKey(seat, recorded.RandomKey(seat))
		l.wire = wire
	}
	l.frame.SetEntityKeys(recorded.EntityKeys())
	for c := range recorded.Commands() {
		wire, id := l.frames.AppendCommand(l.wire[:0], uint32(c.ID), c.Wire)
		if id != 0 {
			l.frame.AddCommandWire(c.Sender, ecs.CommandID(id), wire)
		}
		l.wire = wire
	}
	return &l.frame, lossError(l.refused)
}

func (l *Loader) unallowed(risks []*migrate.Risk) []*migrate.Risk {
	return slices.DeleteFunc(slices.Clone(risks), func(r *migrate.Risk) bool { return ecs.Allows(l.options, r.Name) })
}

// lossError lists the risks that have come true, and resets their counts.
func lossError(risks []*migrate.Risk) error {
	var losses []ecs.Loss
	for _, r := range risks {
		if r.Count > 0 {
			losses = append(losses, ecs.Loss{Change: ecs.Change{Name: r.Name, Reason: r.Reason}, Count: r.Count})
			r.Count = 0
		}
	}
	if losses == nil {
		return nil
	}
	return &ecs.LossError{Losses: losses}
}
