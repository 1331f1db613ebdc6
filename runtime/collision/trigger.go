package collision

import (
	"cmp"
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// visits lists who was in each trigger and who is, in the order of their handles.
type visits struct{ before, now []visit }

type visit struct {
	cd.Presence
	// record is the Visit of one that was there before.
	record ecs.Entity
	// inside is false for one that has passed through within this tick.
	inside bool
}

func comparePairs(a, b visit) int {
	return cmp.Or(cmp.Compare(a.Trigger.Bits(), b.Trigger.Bits()), cmp.Compare(a.Visitor.Bits(), b.Visitor.Bits()))
}

func compareVisits(a, b visit) int {
	return cmp.Or(comparePairs(a, b), cmp.Compare(a.record.Bits(), b.record.Bits()))
}

func (m systems) WatchTriggers(s views.WatchTriggersSystem) {
	m.visits.watch(s) //ecsgen:allow outside it is scratch memory
}

// watch reports the exits first, so that one who goes from a trigger to the next is never in both.
func (v *visits) watch(s views.WatchTriggersSystem) {
	v.before, v.now = v.before[:0], v.now[:0]
	for r := range s.Visits().Rows() {
		v.before = append(v.before, visit{Presence: r.Presence(), record: r.Entity()})
	}
	for r := range s.Rows() {
		v.find(s, r)
	}
	slices.SortFunc(v.before, compareVisits) //ecsgen:allow sort no two have the same record
	slices.SortFunc(v.now, compareVisits)    //ecsgen:allow sort no pair is found twice
	rest := v.now
	for _, old := range v.before {
		for len(rest) > 0 && comparePairs(rest[0], old) < 0 {
			rest = rest[1:]
		}
		met := len(rest) > 0 && rest[0].Presence == old.Presence
		if met {
			rest[0].record = old.record
		}
		if !met || !rest[0].inside {
			s.EmitExited(cd.Exited(old.Presence))
			s.Despawn(old.record)
		}
	}
	for _, found := range v.now {
		if !found.record.IsZero() {
			continue
		}
		s.EmitEntered(cd.Entered(found.Presence))
		if found.inside {
			s.SpawnVisit(cd.Visit{Presence: found.Presence})
		} else {
			s.EmitExited(cd.Exited(found.Presence))
		}
	}
}

// find lists the visitors of one trigger, except itself and what it is attached to.
func (v *visits) find(s views.WatchTriggersSystem, r views.WatchTriggersRow) {
	self, at, trigger := r.Entity(), r.Transform(), r.Trigger()
	note := func(found spatial.Visitor) {
		visitor, carrier := ecs.EntityFromBits(found.ID), self
		for i := 0; i < AncestorsAsked && carrier != visitor && !carrier.IsZero(); i++ {
			carrier, _ = s.ParentEntity(carrier)
		}
		if carrier != visitor {
			v.now = append(v.now, visit{Presence: cd.Presence{Trigger: self, Visitor: visitor}, inside: found.Inside})
		}
	}
	mask := spatial.Layers(trigger.Mask)
	if box, ok := r.Box(); ok {
		s.Colliders().VisitorsOfBox(spatial.Box{Center: at.Position, HalfSize: box.HalfSize, Rotation: at.Rotation, Layers: mask}, note)
		return
	}
	zone := spatial.Probe{Center: at.Position, Radius: trigger.Radius}
	if capsule, ok := r.Capsule(); ok {
		zone.HalfAxis = at.Rotation.Normalize().Rotate(capsule.HalfAxis)
	}
	s.Colliders().Visitors(zone, mask, note)
}
