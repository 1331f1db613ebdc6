package ecs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/internal/migrate"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

// A Loss is data of a snapshot that a schema has no place for.
type Loss struct {
	Change
	// Count is how many values it affects.
	Count int
	// Ambiguous says that the data is what entities would gain, had the snapshot named
	// their template. [ChooseTemplate] settles it.
	Ambiguous bool
}

// A LossError lists all that Load would have lost and was not allowed to.
type LossError struct{ Losses []Loss }

func (e *LossError) Error() string {
	var b strings.Builder
	b.WriteString("loading would lose data; if a name changed add `was:` to the schema or data file, or else pass it to AllowLoss:")
	for _, l := range e.Losses {
		fmt.Fprintf(&b, "\n  %v (%d in this save)", l.Change, l.Count)
	}
	if slices.ContainsFunc(e.Losses, func(l Loss) bool { return l.Ambiguous }) {
		b.WriteString("\nwhere the save does not say, decide with ChooseTemplate")
	}
	return b.String()
}

// Load replaces the state, seed and tick rate with those of a snapshot of any
// schema, which it migrates: handles stay valid, and entities gain what their
// templates have gained. If data would be lost that no option allows, it returns
// a *[LossError]. On error w is unchanged.
func (w *World) Load(snapshot []byte, options ...LoadOption) error {
	w.store().MustBeIdle("Load")
	// A save is migrated to the game's own assets, and not to a replay's.
	return w.store().WithOwnAssets(func() error { return w.load(snapshot, configureLoad(options)) })
}

func (w *World) load(data []byte, c *loadConfig) error {
	s, err := snapshot.Parse(data)
	if err != nil {
		return err
	}
	limits := c.limits(w, int64(len(data)))
	var old *World
	if c.hooks != nil || c.choose != nil && !s.Fits(w.store()) {
		if old, err = open(s, limits.schema, limits.old); err != nil {
			return err
		}
	}
	if !s.Fits(w.store()) {
		if s, err = w.migrate(s, old, c, limits); err != nil {
			return err
		}
	}
	if c.hooks == nil {
		return explainLimit(w.store().RestoreState(s.Sections, limits.state), limits.state)
	}
	now := w.Clone()
	if err := now.store().RestoreState(s.Sections, limits.state); err != nil {
		return explainLimit(err, limits.state)
	}
	for _, hook := range c.hooks {
		if err := hook(old, now); err != nil {
			return err
		}
	}
	w.CopyFrom(now)
	return nil
}

// migrate returns the snapshot in w's schema. old is its world, if an option needs that.
func (w *World) migrate(s snapshot.Snapshot, old *World, c *loadConfig, limits memoryLimits) (snapshot.Snapshot, error) {
	source, _, err := snapshot.OpenEmpty(s, limits.schema)
	if err != nil {
		return s, explainLimit(err, limits.schema)
	}
	image, err := snapshot.ReadImage(source, s, limits.old)
	if err != nil {
		return s, explainLimit(err, limits.old)
	}
	from := source.Layout().Schema()
	files := migrate.DataFiles{Unlisted: !s.ListsTemplates(), New: w.store().Assets().DescribeTemplates()}
	for _, t := range source.Catalog().Templates[len(from.Templates):] {
		files.Old = append(files.Old, t.Name)
	}
	plan := migrate.NewPlan(from, w.Schema(), files)
	if image, err = plan.Apply(image, source, w.store(), limits.state, c.chooser(old)); err != nil {
		return s, explainLimit(err, limits.state)
	}
	var refused []Loss
	for _, l := range plan.Losses() {
		if !c.allows(l.Name) {
			refused = append(refused, Loss{Change{l.Name, l.Reason}, l.Count, l.Ambiguous})
		}
	}
	if refused != nil {
		return s, &LossError{refused}
	}
	return image.Snapshot(w.store()), nil
}

// Open builds a world from a snapshot alone, for tools that lack the game's
// code. The world has no assets, and no generated package binds to it: reach
// its state through [World.Dynamic].
func Open(data []byte, options ...LoadOption) (*World, error) {
	s, err := snapshot.Parse(data)
	if err != nil {
		return nil, err
	}
	limit := configureLoad(options).untrustedLimit(int64(len(data)))
	return open(s, limit, limit)
}

// open bounds the schema's memory, and that of schema and state together.
func open(s snapshot.Snapshot, schemaLimit, limit int64) (*World, error) {
	w, left, err := snapshot.OpenEmpty(s, schemaLimit)
	if err != nil {
		return nil, explainLimit(err, schemaLimit)
	}
	if err := w.RestoreState(s.Sections, limit-(schemaLimit-left)); err != nil {
		return nil, explainLimit(err, limit)
	}
	return (*World)(w), nil
}
