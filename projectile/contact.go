package projectile

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A leg is a straight part of a tick's path. Each bounce begins another.
type leg struct {
	spatial.Path
	end  float32 // contacts after this part of the way don't count
	near bool    // a collider may be on it
}

// An outcome is how a leg ended.
type outcome uint8

const (
	flew outcome = iota
	died
	bounced
	rested
)

// maxLegs bounds the bounces of one tick. A projectile with more waits at the last for the next tick.
const maxLegs = 8

// travel follows a path through all of its bounces. It returns flew only if there was none.
func (sw *sweeper[S]) travel(row int, l *leg) outcome {
	for legs := 1; ; legs++ {
		result := sw.follow(row, l)
		switch {
		case result == flew && legs > 1:
			return bounced
		case result != bounced:
			return result
		case legs == maxLegs:
			sw.position.set(row, l.From)
			return bounced
		}
	}
}

// follow meets what is on one leg, in order, up to the first thing that stops or turns the projectile.
func (sw *sweeper[S]) follow(row int, l *leg) outcome {
	f := sw.filter(row)
	solid := f.shot.Ends&pd.EndsObstacle != 0 || sw.bounces != nil
	ground, grounded := spatial.Hit{}, false
	if solid && sw.ground.Layers&f.shot.Mask != 0 {
		ground, grounded = touchGround(sw.ground, &l.Path)
		grounded = grounded && ground.Time <= l.end
	}
	end := l.end
	if grounded {
		end = ground.Time
	}
	counts := func(hit spatial.Hit) bool {
		e := ecs.EntityFromBits(hit.ID)
		if hit.Time > end || spares(sw.system, &f, e) {
			return false
		}
		if obstacle, _ := sw.system.ColliderObstacle(e); obstacle {
			// One that starts in touch with an obstacle may leave it.
			return solid && (hit.Time > 0 || l.To.Sub(l.From).Dot(hit.Normal) < 0)
		}
		team, _ := sw.system.ColliderTeam(e)
		return f.harms(team)
	}
	walls := f.solid(sw.ground, func(id uint64) bool { return sw.blocks(&f, id) })
	switch {
	case !l.near:
	case sw.ledger.kept:
		found := sw.ledger.system.Found()
		found.Hits = sw.seen.SweepSolid(found.Hits[:0], l.Path, &walls)
		for _, hit := range found.Hits {
			if counts(hit) {
				if result := sw.meet(row, l, hit); result != flew {
					return result
				}
			}
		}
	default:
		if hit, ok := sw.seen.FirstSolid(l.Path, &walls, counts); ok {
			return sw.meet(row, l, hit)
		}
	}
	if grounded {
		return sw.block(row, l, ground)
	}
	return flew
}

// blocks reports whether a collider is an obstacle for a projectile.
func (sw *sweeper[S]) blocks(f *filter, id uint64) bool {
	e := ecs.EntityFromBits(id)
	obstacle, _ := sw.system.ColliderObstacle(e)
	return obstacle && !spares(sw.system, f, e)
}

// touchGround returns a path's contact with the ground, if it heads into it.
func touchGround(g cd.Ground, p *spatial.Path) (spatial.Hit, bool) {
	from, to := p.From.Dot(g.Normal)-g.Height, p.To.Dot(g.Normal)-g.Height
	if !(to <= p.Radius && to < from) {
		return spatial.Hit{}, false
	}
	t := max(float32((from-p.Radius)/(from-to)), 0)
	center := p.From.Lerp(p.To, t)
	point := center.Sub(g.Normal.Scale(center.Dot(g.Normal) - g.Height))
	return spatial.Hit{Time: t, Point: point, Normal: g.Normal}, inRange(point)
}

func (sw *sweeper[S]) meet(row int, l *leg, hit spatial.Hit) outcome {
	victim := ecs.EntityFromBits(hit.ID)
	if obstacle, _ := sw.system.ColliderObstacle(victim); obstacle {
		return sw.block(row, l, hit)
	}
	spent := true
	if sw.ledger.kept {
		var fresh bool
		if fresh, spent = sw.ledger.record(sw.entities[row], victim); !fresh {
			return flew
		}
	}
	report, ends := sw.report(row, hit, pd.ReasonContact), sw.shots[row].Ends
	sw.system.EmitHit(report)
	if ends&pd.EndsHit == 0 {
		if !spent || ends&pd.EndsSpent == 0 {
			return flew
		}
		report.Reason = pd.ReasonSpent
	}
	sw.position.set(row, l.From.Lerp(l.To, hit.Time))
	sw.system.EmitDied(pd.Died(report))
	return died
}

func (sw *sweeper[S]) report(row int, hit spatial.Hit, reason pd.Reason) pd.Hit {
	shot := &sw.shots[row]
	return pd.Hit{
		Projectile: sw.entities[row], Instigator: shot.Instigator, Victim: ecs.EntityFromBits(hit.ID), Template: shot.Template,
		Damage: shot.Damage, Point: hit.Point, Normal: hit.Normal, Reason: reason,
	}
}

// block meets an obstacle or the ground.
func (sw *sweeper[S]) block(row int, l *leg, hit spatial.Hit) outcome {
	at := l.From.Lerp(l.To, hit.Time)
	if l.near && (hit.ID != 0 || sw.bounces != nil) {
		back := sw.retreat(row, l, hit, at)
		at, hit.Point = at.Sub(back), hit.Point.Sub(back)
	}
	report, f := sw.report(row, hit, pd.ReasonObstacle), sw.filter(row)
	if team, _ := sw.system.ColliderTeam(report.Victim); !f.harms(team) {
		report.Damage = 0
	}
	sw.system.EmitHit(report)
	sw.signals[row] &^= pd.SignalsOnCourse
	switch {
	case sw.bounces != nil && sw.bounces[row].Count > 0:
		sw.rebound(row, l, hit, lift(at, hit.Normal))
		return bounced
	case sw.shots[row].Ends&pd.EndsObstacle != 0:
		sw.position.set(row, at)
		sw.system.EmitDied(pd.Died(report))
		return died
	}
	sw.position.set(row, lift(at, hit.Normal))
	sw.velocity.set(row, vec{})
	sw.system.hold(sw.entities[row])
	return rested
}

// retreat returns how far back along its leg a contact must move, so that lifting it
// from a corner does not leave it on or beyond a second thin wall. That is nearly always zero.
func (sw *sweeper[S]) retreat(row int, l *leg, hit spatial.Hit, at vec) (back vec) {
	way, step := at.Sub(l.From), margin(at)
	if l.Radius > 2*step { // its center is clear of every surface
		return back
	}
	f := sw.filter(row)
	walls := f.solid(sw.ground, func(id uint64) bool { return sw.blocks(&f, id) })
	concave := sw.system.HasTerrain(hit.Entity()) // it can be its own second wall
	second := func(other spatial.Hit) bool {
		return (other.ID != hit.ID || concave) && other.Time > 0 && sw.blocks(&f, other.ID)
	}
	for range 6 {
		path := spatial.Path{From: l.From, To: lift(at.Sub(back), hit.Normal), Mask: l.Mask, Start: 1}
		if _, met := sw.seen.FirstSolid(path, &walls, second); !met {
			break
		}
		back, step = way.Normalize().Scale(min(step, way.Length())), step*2
	}
	return back
}

// rebound makes l the rest of the tick's path.
func (sw *sweeper[S]) rebound(row int, l *leg, hit spatial.Hit, at vec) {
	b := &sw.bounces[row]
	b.Count--
	start := min(l.Start+float32((1-l.Start)*hit.Time), 1)
	seconds := float32((1 - start) * sw.system.Dt())
	// The mover has added the whole tick's gravity. What comes after the contact must not rebound.
	gain := sw.system.Gravity().Acceleration.Scale(sw.gravity[row] * seconds)
	v := sw.velocity.get(row).Sub(gain)
	into := v.Dot(hit.Normal)
	v = v.Sub(hit.Normal.Scale(into)).Scale(1 - b.Friction).Add(hit.Normal.Scale(max(into, -into*b.Restitution)))
	to := at.Add(v.Add(gain.Scale(0.5)).Scale(seconds))
	if !inRange(to) { // the game has written a bad number since the launch
		to, v, gain = at, vec{}, vec{}
	}
	l.From, l.To, l.Start, l.end, l.near = at, to, start, 1, true
	sw.position.set(row, to)
	sw.velocity.set(row, v.Add(gain))
}

// lift moves a point off a surface by more than rounding can undo, so that it is not on the far side of a thin wall.
func lift(at, normal vec) vec { return at.Add(normal.Scale(margin(at))) }

func margin(at vec) float32 { return 1e-4 + float32(at.Length()*1e-6) }

// A filter says whom a projectile can damage.
type filter struct {
	self    ecs.Entity
	shot    *pd.Shot
	ignored []ecs.Entity
	// attached is false if no collider has a parent, which saves looking for one.
	attached bool
}

func (sw *sweeper[S]) filter(row int) filter {
	f := filter{self: sw.entities[row], shot: &sw.shots[row], attached: sw.attached}
	if sw.ignoring != nil {
		f.ignored = sw.ignoring[row].Entities.Slice()
	}
	return f
}

type parentReader interface {
	ParentEntity(ecs.Entity) (ecs.Entity, bool)
}

// spares reports whether e is the projectile, its instigator or one that it ignores, or is attached to one of those.
func spares[S parentReader](s S, f *filter, e ecs.Entity) bool {
	for !e.IsZero() {
		if e == f.self || e == f.shot.Instigator || slices.Contains(f.ignored, e) {
			return true
		}
		if !f.attached {
			break
		}
		e, _ = s.ParentEntity(e)
	}
	return false
}

// solid returns the obstacles and the ground as the projectile meets them.
func (f *filter) solid(ground cd.Ground, blocks func(id uint64) bool) spatial.Solid {
	if ground.Layers&f.shot.Mask == 0 {
		return spatial.Solid{Has: blocks}
	}
	return spatial.Solid{Has: blocks, GroundNormal: ground.Normal, GroundHeight: ground.Height}
}

func (f *filter) harms(team uint8) bool {
	if team != 0 && team == f.shot.Team {
		return f.shot.Sides&pd.SidesFriends != 0
	}
	return f.shot.Sides&pd.SidesFoes != 0
}
