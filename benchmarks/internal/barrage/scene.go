// Package barrage is the scene of the projectile benchmarks: shells at 40 m/s
// among walking units, with ten shells and 100 m² for each unit.
package barrage

//go:generate go run ../../../cmd/ecsgen generate schema.yaml

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	shellSpeed = 40
	unitSpeed  = 5
	// lifeTicks makes one shell in a hundred expire on each tick.
	lifeTicks = 100
	lifespan  = lifeTicks / 60.0
	// climb lifts a shell from the units' feet and lands it there as its life ends.
	climb = 9.8 * lifespan / 2
	feet  = -0.5
)

// New returns a battle in its steady state. Its shells fly in low arcs, or if
// level is set, stay at the height of the units, where none is culled by height.
func New(shells int, level bool, options ...ecs.Option) (*World, *ecs.Schedule) {
	w, random := NewWorld(options...), detmath.NewRand(1)
	field := Field{Half: detmath.Sqrt(float32(shells)*10) / 2, Level: level}
	*w.Field() = field
	unit := DefaultUnit()
	for range shells / 10 {
		unit.Transform.Position, unit.Walker.Velocity = field.place(&random), heading(&random).Scale(unitSpeed)
		w.SpawnUnit(unit)
	}
	schedule := NewSchedule(w, systems{})
	for tick := range 2 * lifeTicks {
		if tick < lifeTicks {
			for range shells / lifeTicks {
				w.SpawnShell(field.shell(&random))
			}
		}
		schedule.Step()
	}
	return w, schedule
}

type systems struct{}

func (systems) Reload(s ReloadSystem) {
	field, random := s.Field(), s.Random()
	for range len(s.DiedEvents()) {
		s.SpawnShell(field.shell(random))
	}
}

func (f Field) shell(random *detmath.Rand) Shell {
	shell, velocity := DefaultShell(), detmath.Vec3{}
	shell.Transform.Position, shell.Shot.Lifespan = f.place(random), lifespan
	if f.Level {
		shell.Arc.GravityScale = 0
	} else {
		shell.Transform.Position.Z, velocity.Z = feet, climb
	}
	across := heading(random).Scale(detmath.Sqrt(shellSpeed*shellSpeed - float32(velocity.Z*velocity.Z)))
	velocity.X, velocity.Y = across.X, across.Y
	shell.Flight.Velocity = velocity
	return shell
}

func (f Field) place(random *detmath.Rand) detmath.Vec3 {
	return detmath.Vec3{X: random.Range(-f.Half, f.Half), Y: random.Range(-f.Half, f.Half)}
}

func heading(random *detmath.Rand) detmath.Vec2 {
	return detmath.Vec2{X: random.Range(-1, 1), Y: random.Range(-1, 1)}.Normalize()
}
