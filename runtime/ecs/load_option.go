package ecs

import (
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
	// limit is 0 for the defaults.
	limit  int64
	choose func(old *World, e Entity, candidates []TemplateID) TemplateID
	hooks  []func(old, now *World) error
}

// AllowLoss lets Load lose the data of these names, as a [LossError] spells
// them. A name covers all below it: "game.Health" covers "game.Health.Armor".
func AllowLoss(names ...string) LoadOption {
	return func(c *loadConfig) { c.allowed = append(c.allowed, names...) }
}

// AllowAnyLoss lets Load lose whatever does not fit.
func AllowAnyLoss() LoadOption { return func(c *loadConfig) { c.allowAll = true } }

// ChooseTemplate settles which template an entity came from, where the snapshot does not say and
// the candidates have gained different things. choose gets the snapshot as [Open] builds it, and the
// candidates by name. It returns any template of the loading world, or 0 for the entity to gain nothing.
func ChooseTemplate(choose func(old *World, e Entity, candidates []TemplateID) TemplateID) LoadOption {
	return func(c *loadConfig) { c.choose = choose }
}

// WithMigration has Load call a game's own migration after its own, whatever the snapshot's schema.
// old is the snapshot as [Open] builds it, to read with [Dynamic.Field]. now is the migrated state, with the
// same handles, to change through the generated Bind; it becomes the world's if every migration returns nil.
// Several run in the order given. What one reads of a removed field still needs [AllowLoss].
func WithMigration(migrate func(old, now *World) error) LoadOption {
	return func(c *loadConfig) { c.hooks = append(c.hooks, migrate) }
}

// WithMemoryLimit bounds the bytes that a snapshot's schema and state may take in memory.
// docs/limits.md has the defaults.
func WithMemoryLimit(limit int64) LoadOption {
	if limit < 1 {
		panic(fmt.Sprintf("ecs: a memory limit cannot be %d bytes: give 1 or more", limit))
	}
	return func(c *loadConfig) { c.limit = limit }
}

func configureLoad(options []LoadOption) *loadConfig {
	c := &loadConfig{}
	for _, apply := range options {
		apply(c)
	}
	return c
}

func (c *loadConfig) allows(name string) bool {
	return c.allowAll || slices.ContainsFunc(c.allowed, func(allowed string) bool { return strings.HasPrefix(name+".", allowed+".") })
}

func (c *loadConfig) chooser(old *World) migrate.Chooser {
	if c.choose == nil {
		return nil
	}
	var ids []TemplateID
	return func(e Entity, candidates []uint32) uint32 {
		ids = ids[:0]
		for _, id := range candidates {
			ids = append(ids, TemplateID(id))
		}
		return uint32(c.choose(old, e, ids))
	}
}

// untrustedLimit is for memory whose cost a snapshot of that size sets by its own descriptor.
func (c *loadConfig) untrustedLimit(size int64) int64 {
	if c.limit > 0 {
		return c.limit
	}
	return max(256<<20, 16*size)
}

// memoryLimits bound a load: the snapshot's schema, its state in that schema, and its state in the world's.
type memoryLimits struct{ schema, old, state int64 }

// limits lets a snapshot take what one of its size can take when the game itself wrote it. A schema
// with long lists makes that thousands of times its size, so there is a ceiling too.
func (c *loadConfig) limits(w *World, size int64) memoryLimits {
	untrusted := c.untrustedLimit(size)
	if c.limit > 0 {
		return memoryLimits{untrusted, untrusted, untrusted}
	}
	ceiling := max(4<<30, untrusted, 2*w.store().Reserved())
	return memoryLimits{untrusted, ceiling, min(ceiling, untrusted+size*w.store().Expansion())}
}

// explainLimit adds the remedy to ErrTooLarge.
func explainLimit(err error, limit int64) error {
	if errors.Is(err, store.ErrTooLarge) {
		return fmt.Errorf("%w: more than %d bytes; if you trust it, raise the limit with WithMemoryLimit", err, limit)
	}
	return err
}
