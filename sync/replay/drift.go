package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// A Comparison is the best way that a player has to tell whether it follows the recording.
type Comparison string

// The comparisons.
const (
	// ByChecksum compares every tick that has a checksum, and every keyframe whose tick has none.
	ByChecksum Comparison = "checksums"
	// ByKeyframe compares only the keyframes, once they are migrated.
	ByKeyframe Comparison = "keyframes"
	// NotCompared says that the replay has nothing to compare with, so it may drift unnoticed.
	NotCompared Comparison = "nothing"
)

// Comparison returns what the player compares its results with.
func (p *Player) Comparison() Comparison {
	switch {
	case p.comparer.checksums:
		return ByChecksum
	case slices.ContainsFunc(p.replay.Keyframes(), func(k record.Keyframe) bool { return !k.Jump }):
		return ByKeyframe
	default:
		return NotCompared
	}
}

// A Drift is where the simulation left the recording. It lasts until the next keyframe.
type Drift struct {
	// The state was the recorded one when the world's Tick was From, and another when it was To.
	From, To uint64
	// Differences has the first few between the simulated state (A) and a keyframe (B), if one showed the drift.
	Differences ecs.Differences
}

func (d Drift) String() string {
	return fmt.Sprintf("the simulation left the recording between ticks %d and %d", d.From, d.To)
}

// Drifts returns those that have shown so far, by ascending tick: at most one from a keyframe to the next.
func (p *Player) Drifts() ecs.ReadOnly[Drift] { return p.comparer.drifts }

// A comparer remembers how the simulation has compared with the recording.
type comparer struct {
	// checksums says that the replay's can be compared.
	checksums bool
	// agreed is the last Tick at which the state was the recorded one, and astray says that it has differed since.
	agreed uint64
	astray bool
	// unloadable says that the keyframe which was last to be compared did not load.
	unloadable bool
	drifts     []Drift
	// recorded holds a keyframe. It is nil until one is compared.
	recorded *ecs.World
}

func (c *comparer) agree(tick uint64) { c.agreed, c.astray, c.unloadable = tick, false, false }

func (c *comparer) disagree(tick uint64, differences ecs.Differences) {
	i, known := slices.BinarySearchFunc(c.drifts, tick, func(d Drift, tick uint64) int { return cmp.Compare(d.To, tick) })
	if !c.astray && !known {
		c.drifts = slices.Insert(c.drifts, i, Drift{c.agreed, tick, differences})
	}
	c.astray = true
}

// compare follows a tick, whose recorded checksum it is given.
func (p *Player) compare(checksum uint64) error {
	c := &p.comparer
	checked := c.checksums && checksum != 0
	differs := checked && checksum != p.world.Checksum()
	switch {
	case differs:
		c.disagree(p.tick, ecs.Differences{})
	case checked && !c.astray:
		c.agree(p.tick)
	}
	next, reached := p.reachedKeyframe()
	if reached && (!checked || c.astray) {
		same, err := p.compareKeyframe(next)
		if err != nil {
			return err
		}
		differs = differs || !same
	}
	switch {
	case !differs:
		return nil
	case p.otherBuild == nil:
		return &DesyncError{Tick: p.tick - 1} // the world keeps the state that differs, to look at, until the next Step
	case reached:
		return p.restore(next)
	default:
		return nil
	}
}

// reachedKeyframe returns the next keyframe, and whether it should be the world's state now.
func (p *Player) reachedKeyframe() (next int, reached bool) {
	keyframes, next := p.replay.Keyframes(), p.keyframe+1
	return next, next < len(keyframes) && !keyframes[next].Jump && keyframes[next].Tick == p.tick
}

// compareKeyframe compares states and not snapshots, whose bytes depend on the release that wrote them.
func (p *Player) compareKeyframe(keyframe int) (same bool, err error) {
	const shown = 20
	c := &p.comparer
	if c.recorded == nil {
		c.recorded = p.world.Clone()
	}
	err = p.loader.Load(c.recorded, keyframe)
	c.unloadable = err != nil
	if err != nil {
		return false, fmt.Errorf("replay: %w", err)
	}
	if c.recorded.Checksum() != p.world.Checksum() {
		differences := ecs.Diff(p.world, c.recorded, ecs.WithMaxEntries(shown), ecs.WithFilter(p.loader.Records))
		// Only a migrated keyframe may lack something. Otherwise the checksums have the last word.
		if !differences.Empty() || p.replay.Header().Fingerprint == p.world.Schema().Fingerprint {
			c.disagree(p.tick, differences)
			return false, nil
		}
	}
	c.agree(p.tick)
	return true, nil
}
