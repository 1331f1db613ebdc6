package ecs

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/internal/migrate"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A LoadOption changes how [World.Load], [World.LoadFile] or [Open] reads a snapshot.
type LoadOption func(*loadConfig)

type loadConfig struct {
	allowed  []string
	allowAll bool
	limit    int64
}

// AllowLoss lets Load lose the data of these names, as a [LossError] spells
// them. A name covers all below it: "game.Health" covers "game.Health.Armor".
func AllowLoss(names ...string) LoadOption {
	return func(c *loadConfig) { c.allowed = append(c.allowed, names...) }
}

// AllowAnyLoss lets Load lose whatever does not fit.
func AllowAnyLoss() LoadOption { return func(c *loadConfig) { c.allowAll = true } }

// WithMemoryLimit bounds the bytes that a snapshot's schema and state may take
// in memory. The default is 256 MiB or 16 times the snapshot's size, whichever is more.
func WithMemoryLimit(limit int64) LoadOption {
	if limit < 1 {
		panic(fmt.Sprintf("ecs: a memory limit cannot be %d bytes: give 1 or more", limit))
	}
	return func(c *loadConfig) { c.limit = limit }
}

func configureLoad(size int64, options []LoadOption) *loadConfig {
	c := &loadConfig{limit: max(256<<20, 16*size)}
	for _, apply := range options {
		apply(c)
	}
	return c
}

func (c *loadConfig) allows(name string) bool {
	return c.allowAll || slices.ContainsFunc(c.allowed, func(allowed string) bool { return strings.HasPrefix(name+".", allowed+".") })
}

// explain adds the remedy to ErrTooLarge.
func (c *loadConfig) explain(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return fmt.Errorf("%w: more than %d bytes; if you trust it, raise the limit with WithMemoryLimit", err, c.limit)
	}
	return err
}

// A Loss is data of a snapshot that a schema has no place for.
type Loss struct {
	Change
	// Count is how many values it affects.
	Count int
}

// A LossError lists all that Load would have lost and was not allowed to.
type LossError struct{ Losses []Loss }

func (e *LossError) Error() string {
	var b strings.Builder
	b.WriteString("loading would lose data; if a name changed add `was:` to the schema, or else pass it to AllowLoss:")
	for _, l := range e.Losses {
		fmt.Fprintf(&b, "\n  %v (%d in this save)", l.Change, l.Count)
	}
	return b.String()
}

// Load replaces the state, seed and tick rate with those of a snapshot of any
// schema, which it migrates; handles stay valid. If data would be lost that no
// option allows, it returns a *[LossError]. On error w is unchanged.
func (w *World) Load(snapshot []byte, options ...LoadOption) error {
	w.store().MustBeIdle("Load")
	c := configureLoad(int64(len(snapshot)), options)
	descriptor, state, err := store.OpenSnapshot(snapshot)
	if err == nil && !bytes.Equal(descriptor, w.Schema().Encoded) {
		state, err = w.migrate(descriptor, state, c)
	}
	if err == nil {
		err = w.store().RestoreState(state, c.limit)
	}
	return c.explain(err)
}

// migrate returns the state in w's schema.
func (w *World) migrate(descriptor, state []byte, c *loadConfig) ([]byte, error) {
	source, budget, err := store.OpenDescriptor(descriptor, c.limit)
	if err != nil {
		return nil, err
	}
	image, err := source.ReadImage(state, budget)
	if err != nil {
		return nil, err
	}
	plan := migrate.NewPlan(source.Layout().Schema(), w.Schema(), w.Assets().TemplateNames())
	if image, err = plan.Apply(image, source.Layout(), w.store(), budget); err != nil {
		return nil, err
	}
	var refused []Loss
	for _, l := range plan.Losses() {
		if !c.allows(l.Name) {
			refused = append(refused, Loss{Change{l.Name, l.Reason}, l.Count})
		}
	}
	if refused != nil {
		return nil, &LossError{refused}
	}
	return image.AppendState(make([]byte, 0, len(state))), nil
}

// Open builds a world from a snapshot alone, for tools that lack the game's
// code. The world has no assets, and no generated package binds to it: reach
// its state through [World.Dynamic].
func Open(snapshot []byte, options ...LoadOption) (*World, error) {
	c := configureLoad(int64(len(snapshot)), options)
	descriptor, state, err := store.OpenSnapshot(snapshot)
	if err != nil {
		return nil, err
	}
	w, budget, err := store.OpenDescriptor(descriptor, c.limit)
	if err == nil {
		err = w.RestoreState(state, budget)
	}
	if err != nil {
		return nil, c.explain(err)
	}
	return (*World)(w), nil
}
