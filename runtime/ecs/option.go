package ecs

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// An Option changes how a world is made.
type Option store.Option

// MaxTickRate bounds WithTickRate.
const MaxTickRate = store.MaxTickRate

// WithSeed sets the seed of every system's random stream. The default is 0.
func WithSeed(seed uint64) Option {
	return func(_ *store.Layout, c *store.Config) { c.Seed = seed }
}

// WithTickRate sets the ticks in a second, and so dt. The default is 60.
func WithTickRate(rate int) Option {
	if rate < 1 || rate > MaxTickRate {
		panic(fmt.Sprintf("ecs: tick rate %d is out of range: give one from 1 to %d", rate, MaxTickRate))
	}
	return func(_ *store.Layout, c *store.Config) { c.TickRate = rate }
}

// WithWorkers sets how many threads, the caller's among them, share the rows of
// kernels and parallel systems. It never changes a result. The default is 1.
func WithWorkers(n int) Option {
	if n < 1 {
		panic(fmt.Sprintf("ecs: a world cannot have %d workers: give 1 or more", n))
	}
	return func(_ *store.Layout, c *store.Config) { c.Workers = n }
}

// WithConcurrentSystems lets the workers also run consecutive systems at the same time, where
// none writes what another touches. The result is that of one thread, provided that every Go
// system reaches the world only through its s, and shares no variable with another.
func WithConcurrentSystems() Option {
	return func(_ *store.Layout, c *store.Config) { c.Concurrent = true }
}

// WithAssets gives the world templates and data. It may be repeated; where two
// sets have the same name, the later one wins.
func WithAssets(a *Assets) Option {
	if a == nil {
		panic("ecs: the assets are nil: check the error of the call that loaded them")
	}
	return func(_ *store.Layout, c *store.Config) { c.Assets = append(c.Assets, (*store.Assets)(a)) }
}
