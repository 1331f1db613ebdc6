package projectile

import (
	"slices"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (systems) Breed(s views.BreedSystem) {
	if s.Count() == 0 {
		return
	}
	eachTrigger(s, func(trigger pd.Trigger, cause pd.Hit) {
		offspring, ok := s.Offspring(cause.Projectile)
		if !ok {
			return
		}
		ancestors := offspring.Ancestors
		tooDeep := !ancestors.Append(cause.Template)
		for _, child := range offspring.Children.Slice() {
			if child.On&trigger != 0 && (tooDeep || slices.Contains(ancestors.Slice(), child.Template) || !bear(s, trigger, &cause, child, ancestors)) {
				s.EmitDied(pd.Died{Instigator: cause.Instigator, Template: child.Template, Point: cause.Point, Reason: pd.ReasonInvalid})
			}
		}
	})
}

// bear spawns one kind of child, and reports whether its template is known.
func bear(s views.BreedSystem, trigger pd.Trigger, cause *pd.Hit, child pd.Child, ancestors pd.OffspringAncestors) bool {
	at, heading, target := origin(trigger, cause), parting(s, trigger, cause), quarry(s, cause.Projectile)
	team, _ := s.ShotTeam(cause.Projectile)
	for range child.Count {
		e := s.Spawn(child.Template)
		if e.IsZero() {
			return false
		}
		s.SetTransformPosition(e, at)
		if p, ok := s.LaunchParams(e); ok {
			p.Instigator, p.Team, p.TargetEntity = cause.Instigator, team, target
			p.Direction = heading.Add(scatter(s.Random(), child.Spread)).Normalize()
			p.Target = at.Add(p.Direction.Scale(child.Range))
			if cause.Reason == pd.ReasonContact || cause.Reason == pd.ReasonSpent {
				p.Ignore.Append(cause.Victim)
			}
			s.SetLaunchParams(e, p)
			inheritSender(s, cause.Projectile, e, &p)
		}
		if o, ok := s.Offspring(e); ok {
			o.Ancestors = ancestors
			s.SetOffspring(e, o)
		}
	}
	return true
}

// parting returns the parent's direction, mirrored by the obstacle that it met.
func parting(s views.BreedSystem, trigger pd.Trigger, cause *pd.Hit) vec {
	if trigger == pd.TriggerSpawn {
		return cause.Normal
	}
	velocity, _ := s.FlightVelocity(cause.Projectile)
	heading := velocity.Normalize()
	if into := heading.Dot(cause.Normal); cause.Reason == pd.ReasonObstacle && into < 0 {
		return heading.Sub(cause.Normal.Scale(2 * into))
	}
	return heading
}

func quarry(s views.BreedSystem, parent ecs.Entity) ecs.Entity {
	if target, ok := s.GlideTarget(parent); ok {
		return target
	}
	target, _ := s.HomingTarget(parent)
	return target
}
