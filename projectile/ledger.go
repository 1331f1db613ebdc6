package projectile

import (
	"math"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A ledger keeps whom each projectile has hit. A list that outgrows the fragment
// Victims goes on in further entities, so nobody is forgotten early.
type ledger struct {
	system views.PenetrateSystem
	kept   bool // false for projectiles that end at their first hit
}

// record notes a contact. It is fresh if it counts as a hit, and spent if no budget was left for it.
func (l ledger) record(projectile, victim ecs.Entity) (fresh, spent bool) {
	s := l.system
	pierce, _ := s.Pierce(projectile)
	now, until := s.Tick(), uint64(math.MaxUint64)
	switch pierce.Repeat {
	case pd.RepeatPerOverlap:
		until = now + 2
	case pd.RepeatCooldown:
		until = now + uint64(ticks(pierce.Cooldown, float64(s.TickRate())))
	}
	page, slot, known := l.find(projectile, victim)
	victims, _ := s.Victims(page)
	if slot == victims.List.Len() {
		victims.List.Append(pd.Victim{})
	}
	fresh = !known || victims.List.At(slot).Until <= now
	if fresh || pierce.Repeat == pd.RepeatPerOverlap {
		victims.List.Set(slot, pd.Victim{Entity: victim, Until: until})
		s.SetVictims(page, victims)
	}
	if fresh && pierce.Budget > 0 {
		s.SetPierceBudget(projectile, pierce.Budget-1)
	}
	return fresh, pierce.Budget == 0
}

// find returns the place of a victim's entry, or else one that is free for it.
func (l ledger) find(projectile, victim ecs.Entity) (page ecs.Entity, slot int, known bool) {
	s, now, last := l.system, l.system.Tick(), projectile
	for at, pages := projectile, 0; pages < maxPages; pages++ {
		victims, ok := s.Victims(at)
		if !ok {
			break
		}
		for i, v := range victims.List.Slice() {
			if v.Entity == victim {
				return at, i, true
			}
			if page.IsZero() && (v.Until <= now || !s.Alive(v.Entity)) {
				page, slot = at, i
			}
		}
		if page.IsZero() && victims.List.Len() < victims.List.Cap() {
			page, slot = at, victims.List.Len()
		}
		last, at = at, victims.Next
	}
	if page.IsZero() {
		page = s.SpawnLedger(pd.Ledger{Overflow: pd.Overflow{Projectile: projectile}})
		s.SetVictimsNext(last, page)
	}
	return page, slot, false
}

// maxPages ends the walk through a chain that a damaged save has made a loop.
const maxPages = 1 << 20
