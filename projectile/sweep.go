package projectile

import (
	"bytes"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// partRows is the most rows that one call of a parallel system covers.
const partRows = 1024

// Sweep visits, in row order, only the rows that the index can't rule out and
// those that are ending. Vector code passes over all others.
func (systems) Sweep(s projectiledata.SweepSystem) {
	var room [partRows]int32
	for c := range s.Chunks() {
		at := c.Transform()
		sw := sweeper{
			system: s, index: s.Colliders(), entities: c.Entities(), shots: c.Shot(),
			paths: pathsOf(c.Progress(), c.Flight(), at.PositionX(), at.PositionY(), at.PositionZ()),
		}
		ending := c.Progress().Ending()
		due := nextEnding(ending, 0)
		for _, kept := range sw.index.Cull(room[:0], &sw.paths) {
			row := int(kept)
			for ; due < row; due = nextEnding(ending, due+1) {
				sw.expire(due)
			}
			if sw.strike(row) && due == row {
				due = nextEnding(ending, due+1)
			}
		}
		for ; due < len(ending); due = nextEnding(ending, due+1) {
			sw.expire(due)
		}
	}
}

// nextEnding returns the first ending row at or after from, or else len(ending).
func nextEnding(ending []uint8, from int) int {
	if i := bytes.IndexByte(ending[from:], 1); i >= 0 {
		return from + i
	}
	return len(ending)
}

func pathsOf(progress projectiledata.ProgressReadSlices, flight projectiledata.FlightReadSlices, x, y, z []float32) spatial.Paths {
	return spatial.Paths{
		FromX: progress.PreviousX(), FromY: progress.PreviousY(), FromZ: progress.PreviousZ(),
		ToX: x, ToY: y, ToZ: z, Radius: flight.Radius(),
	}
}

// A sweeper holds the columns of one chunk. The ends of its paths are the projectiles' positions.
type sweeper struct {
	system   projectiledata.SweepSystem
	index    *spatial.Index
	entities ecs.ReadOnly[ecs.Entity]
	shots    ecs.ReadOnly[projectiledata.Shot]
	paths    spatial.Paths
}

// strike ends a projectile at its first contact, and reports whether it had one.
func (sw *sweeper) strike(row int) bool {
	shot := &sw.shots[row]
	path := sw.paths.At(row, spatial.Layers(shot.Mask))
	hit, found := sw.index.First(path, func(id uint64) bool {
		return id != shot.Instigator.Bits() && id != sw.entities[row].Bits()
	})
	if !found {
		return false
	}
	sw.place(row, path.From.Lerp(path.To, hit.Time))
	died := sw.death(row, hit.Point, projectiledata.ReasonContact)
	died.Victim, died.Normal, died.Damage = ecs.EntityFromBits(hit.ID), hit.Normal, shot.Damage
	sw.system.EmitHit(projectiledata.Hit(died))
	sw.system.EmitDied(died)
	return true
}

// expire ends a projectile whose time is up or whose position has left the range.
func (sw *sweeper) expire(row int) {
	path := sw.paths.At(row, 0)
	if inRange(path.To) {
		sw.system.EmitDied(sw.death(row, path.To, projectiledata.ReasonLifespan))
		return
	}
	if !inRange(path.From) {
		path.From = detmath.Vec3{}
	}
	sw.place(row, path.From)
	sw.system.EmitDied(sw.death(row, path.From, projectiledata.ReasonInvalid))
}

func (sw *sweeper) place(row int, at detmath.Vec3) {
	sw.paths.ToX[row], sw.paths.ToY[row], sw.paths.ToZ[row] = at.X, at.Y, at.Z
}

func (sw *sweeper) death(row int, at detmath.Vec3, reason projectiledata.Reason) projectiledata.Died {
	shot := &sw.shots[row]
	return projectiledata.Died{
		Projectile: sw.entities[row], Instigator: shot.Instigator, Template: shot.Template, Point: at, Reason: reason,
	}
}
