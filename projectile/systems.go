package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() pd.Systems {
	return views.Implement(systems{new(launcher), new(hierarchy.Placer)})
}

// systems holds only what one tick fills before it reads.
type systems struct {
	launcher *launcher
	placer   *hierarchy.Placer
}

const reapBatch = 128

func (systems) Reap(s views.ReapSystem) {
	died := s.DiedEvents()
	// Looking at some before despawning them lets their cache misses overlap.
	for ; len(died) > 0; died = died[min(reapBatch, len(died)):] {
		var living [reapBatch]ecs.Entity
		n := 0
		for i := range min(reapBatch, len(died)) {
			if e := died[i].Projectile; s.Alive(e) {
				living[n] = e
				n++
			}
		}
		for _, e := range living[:n] {
			s.Despawn(e)
		}
	}
	for r := range s.Rows() {
		if !s.Alive(r.OverflowProjectile()) {
			s.Despawn(r.Entity())
		}
	}
}
