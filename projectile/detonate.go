package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) Detonate(s views.DetonateSystem) {
	if s.Blasts().Count()+s.Beams().Count() == 0 {
		return
	}
	eachTrigger(s, func(trigger pd.Trigger, cause pd.Hit) {
		blast, _ := s.Blast(cause.Projectile)
		beam, _ := s.Beam(cause.Projectile)
		if (blast.On|beam.On)&trigger == 0 {
			return
		}
		shot, _ := s.Shot(cause.Projectile)
		ignoring, _ := s.Ignoring(cause.Projectile)
		f := filter{self: cause.Projectile, shot: &shot, ignored: ignoring.Entities.Slice(), attached: s.Attached().Colliders}
		seen := present(s.Colliders())
		if seat, ok := s.SenderSeat(cause.Projectile); ok {
			seen = s.Colliders().SeenBy(s.System, ecs.Seat(seat))
		}
		if blast.On&trigger != 0 {
			explode(s, seen, &f, cause, blast, origin(trigger, &cause))
		}
		if beam.On&trigger != 0 {
			shine(s, seen, &f, cause, beam, origin(trigger, &cause))
		}
	})
}

// explode reports each victim, nearest first. Cover is judged from eye, which is clear of what the projectile hit.
func explode(s views.DetonateSystem, seen spatial.View, f *filter, report pd.Hit, b pd.Blast, eye vec) {
	center, found := report.Point, s.Found()
	found.Neighbors = seen.Within(found.Neighbors[:0], center, b.Radius, spatial.Layers(f.shot.Mask))
	for _, n := range found.Neighbors {
		victim := ecs.EntityFromBits(n.ID)
		if team, _ := s.ColliderTeam(victim); spares(s, f, victim) || !f.harms(team) || b.Cover && covered(s, seen, f, eye, n) {
			continue
		}
		report.Victim, report.Damage, report.Point, report.Reason = victim, b.Damage, n.Point, pd.ReasonBlast
		if n.Distance > b.Inner {
			report.Damage = b.Damage * (1 - float32(b.Falloff*((n.Distance-b.Inner)/(b.Radius-b.Inner))))
		}
		// On the surface or inside it, the nearest point gives no direction.
		const touching = 0.01
		from := n.Point
		if n.Distance < touching {
			from = seen.Center(n)
		}
		report.Normal = center.Sub(from).Normalize()
		s.EmitHit(report)
	}
}

// covered reports whether obstacles or the ground hide a victim's nearest point, and its position too unless it is an obstacle.
func covered(s views.DetonateSystem, seen spatial.View, f *filter, eye vec, victim spatial.Neighbor) bool {
	isObstacle := func(id uint64) bool {
		obstacle, _ := s.ColliderObstacle(ecs.EntityFromBits(id))
		return obstacle && !spares(s, f, ecs.EntityFromBits(id))
	}
	cover := spatial.Filter{Mask: spatial.Layers(f.shot.Mask), Accept: isObstacle}
	if victim.Distance == 0 || seen.Visible(eye, victim.Point, victim.ID, cover) {
		return false
	}
	return isObstacle(victim.ID) || !seen.Visible(eye, seen.Center(victim), 0, cover)
}

// shine reports each victim in order along the beam, and the obstacle that stops it.
func shine(s views.DetonateSystem, seen spatial.View, f *filter, report pd.Hit, b pd.Beam, from vec) {
	direction, found := b.Direction, s.Found()
	if velocity, _ := s.FlightVelocity(report.Projectile); velocity != (vec{}) {
		direction = velocity.Normalize()
	}
	path := spatial.Path{From: from, To: from.Add(direction.Scale(b.Length)), Radius: b.Radius, Mask: spatial.Layers(f.shot.Mask), Start: 1}
	end := float32(1)
	if ground, ok := touchGround(s.Ground(), &path); ok && s.Ground().Layers&f.shot.Mask != 0 {
		end = ground.Time
	}
	walls := f.solid(s.Ground(), func(id uint64) bool {
		obstacle, _ := s.ColliderObstacle(ecs.EntityFromBits(id))
		return obstacle && !spares(s, f, ecs.EntityFromBits(id))
	})
	found.Hits = seen.SweepSolid(found.Hits[:0], path, &walls)
	for _, hit := range found.Hits {
		victim := ecs.EntityFromBits(hit.ID)
		c, _ := s.Collider(victim)
		leaves := c.Obstacle && hit.Time == 0 && direction.Dot(hit.Normal) >= 0
		if hit.Time > end || leaves || spares(s, f, victim) || !c.Obstacle && !f.harms(c.Team) {
			continue
		}
		report.Victim, report.Damage, report.Point, report.Normal, report.Reason = victim, b.Damage, hit.Point, hit.Normal, pd.ReasonBeam
		if !f.harms(c.Team) {
			report.Damage = 0
		}
		s.EmitHit(report)
		if c.Obstacle {
			return
		}
	}
}
