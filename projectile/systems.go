package projectile

import pd "github.com/ecsgen/ecsgen/generated/projectiledata"

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() pd.Systems { return systems{new(targets)} }

type systems struct{ targets *targets }

func (systems) Reap(s pd.ReapSystem) {
	died := s.DiedEvents()
	for i := range died {
		s.Despawn(died[i].Projectile)
	}
	for r := range s.Rows() {
		if !s.Alive(r.OverflowProjectile()) {
			s.Despawn(r.Entity())
		}
	}
}
