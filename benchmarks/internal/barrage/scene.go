// Package barrage is the scene of the projectile benchmarks: shells at 40 m/s
// among walking units, with ten shells and 100 m² for each unit.
package barrage

//go:generate go run ../../../cmd/ecsgen generate schema.yaml

import (
	"github.com/ecsgen/ecsgen/generated/projectiledata"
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
	// apex is the top of that arc.
	apex = climb * lifespan / 4
)

var kinds = [...]ecs.TemplateID{MineTemplate, DartTemplate, ShellTemplate, MissileTemplate}

// A Scene says what is fired.
type Scene struct {
	Shells int
	// Level keeps the shells at the height of the units, where none is culled by height.
	// Otherwise ballistic and interped ones fly in low arcs, and tracking ones start at their apex.
	Level bool
	// Mixed fires as many of each mode. Static shells lie among the units, and each
	// interped or tracking one follows a unit that is chosen at random.
	Mixed bool
}

// New returns a battle in its steady state.
func New(scene Scene, options ...ecs.Option) (*World, *ecs.Schedule) {
	w, random := NewWorld(options...), detmath.NewRand(1)
	field := Field{Half: detmath.Sqrt(float32(scene.Shells)*10) / 2, Level: scene.Level, Mixed: scene.Mixed}
	*w.Field() = field
	unit, units := DefaultUnit(), make([]ecs.Entity, scene.Shells/10)
	for i := range units {
		unit.Transform.Position, unit.Walker.Velocity = field.place(&random), heading(&random).Scale(unitSpeed)
		units[i] = w.SpawnUnit(unit)
	}
	schedule, shell := NewSchedule(w, systems{}), field.shell()
	for tick := range 2 * lifeTicks {
		for i := 0; tick < lifeTicks && i < scene.Shells/lifeTicks; i++ {
			field.aim(&shell, kinds[i%len(kinds)], units, &random)
			w.SpawnShell(shell)
		}
		schedule.Step()
	}
	return w, schedule
}

type systems struct{}

func (systems) Reload(s ReloadSystem) {
	var units []ecs.Entity
	for c := range s.Units().Chunks() {
		units = c.Entities()
	}
	field, died := s.Field(), s.DiedEvents()
	shell := field.shell()
	for i := range died {
		field.aim(&shell, died[i].Template, units, s.Random())
		s.SpawnShell(shell)
	}
}

func (f Field) shell() Shell {
	shell := DefaultShell()
	shell.Launch.Lifespan = lifespan
	if f.Level {
		shell.Flight.GravityScale = 0
	} else {
		shell.Launch.Interped.Up = [3]float32{0.75 * apex, apex, 0.75 * apex}
	}
	return shell
}

func (f Field) aim(shell *Shell, kind ecs.TemplateID, units []ecs.Entity, random *detmath.Rand) {
	if !f.Mixed {
		kind = ShellTemplate
	}
	at, velocity, params := f.place(random), detmath.Vec3{}, &shell.Launch.Params
	shell.Shot.Template, params.TargetEntity = kind, ecs.Entity{}
	switch kind {
	case MineTemplate:
		params.Mode = projectiledata.ModeStatic
	case ShellTemplate:
		params.Mode = projectiledata.ModeBallistic
		if !f.Level {
			at.Z, velocity.Z = feet, climb
		}
		across := heading(random).Scale(detmath.Sqrt(shellSpeed*shellSpeed - float32(velocity.Z*velocity.Z)))
		velocity.X, velocity.Y = across.X, across.Y
	case MissileTemplate:
		if !f.Level {
			at.Z = apex
		}
		first := heading(random)
		params.Direction = detmath.Vec3{X: first.X, Y: first.Y}
		params.Mode, params.TargetEntity = projectiledata.ModeTracking, units[random.IntN(len(units))]
	case DartTemplate:
		params.Mode, params.TargetEntity = projectiledata.ModeInterped, units[random.IntN(len(units))]
	}
	shell.Transform.Position, shell.Flight.Velocity = at, velocity
}

func (f Field) place(random *detmath.Rand) detmath.Vec3 {
	return detmath.Vec3{X: random.Range(-f.Half, f.Half), Y: random.Range(-f.Half, f.Half)}
}

func heading(random *detmath.Rand) detmath.Vec2 {
	return detmath.Vec2{X: random.Range(-1, 1), Y: random.Range(-1, 1)}.Normalize()
}
