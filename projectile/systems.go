package projectile

import "github.com/ecsgen/ecsgen/generated/projectiledata"

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() projectiledata.Systems { return systems{} }

type systems struct{}

func (systems) Reap(s projectiledata.ReapSystem) {
	died := s.DiedEvents()
	for i := range died {
		s.Despawn(died[i].Projectile)
	}
}
