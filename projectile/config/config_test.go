package config_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/config"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func files(data string) fstest.MapFS { return fstest.MapFS{"shots.yaml": {Data: []byte(data)}} }

func TestAConfigBecomesATemplate(t *testing.T) {
	assets, err := config.Load(arena.Schema(), files(`
projectiles:
  Plain:
  Heavy:
    from: Grenade
    mode: Tracking
    blast: {Damage: 90}
    ballistic: {farthest: true}
  Grenade:
    damage: 5
    radius: 0.1
    gravity: 2
    lifespan: 3
    mask: 6
    team: 2
    sides: [Foes, Friends]
    ends: Lifespan
    ballistic: {speed: 20, solver: high_arc}
    blast: {Radius: 4, Damage: 50}
    children: [{Template: Plain, Count: 6}]
    fragments: [Poison]
    defaults: {Poison: {Dose: 3}}
`))
	if err != nil {
		t.Fatal(err)
	}
	w, id := arena.NewWorld(ecs.WithAssets(assets)), ecs.TemplateNamed("arena.Heavy")
	if mode, _ := w.Projectile.ShotMode(w.Spawn(ecs.TemplateNamed("arena.Plain"))); mode != pd.ModeBallistic {
		t.Errorf("the default mode is %v", mode)
	}
	e := w.Spawn(id)
	shot, _ := w.Projectile.Shot(e)
	flight, _ := w.Projectile.Flight(e)
	launch, _ := w.Projectile.Launch(e)
	blast, _ := w.Projectile.Blast(e)
	brood, _ := w.Projectile.Offspring(e)
	dose, _ := w.PoisonDose(e)
	if shot != (pd.Shot{Template: id, Damage: 5, Mask: 6, Mode: pd.ModeTracking, Team: 2, Sides: pd.SidesFoes | pd.SidesFriends, Ends: pd.EndsLifespan}) ||
		flight != (pd.Flight{Radius: 0.1, GravityScale: 2}) || launch.Lifespan != 3 || dose != 3 ||
		launch.Ballistic != (pd.BallisticMotion{Solver: pd.SolverHighArc, Lead: true, Farthest: true, Speed: 20, Pitch: 45}) ||
		blast != (pd.Blast{On: pd.TriggerDeath, Damage: 90, Radius: 4, Falloff: 1}) || brood.Children.At(0).Count != 6 {
		t.Errorf("got %+v, %+v, %+v, %+v, %+v, dose %d", shot, flight, launch, blast, brood, dose)
	}
}

func TestABadConfigIsRefusedWithItsLineAndARemedy(t *testing.T) {
	deep := ""
	for _, name := range "ABCDEFGHI" {
		deep += "  " + string(name) + ": {children: [{Template: " + string(name+1) + "}]}\n"
	}
	for data, want := range map[string][]string{
		"  A: {damge: 1}":                                            {"2:7: ", "did you mean damage"},
		"  A: {mode: Balistic}":                                      {"2:13: ", "did you mean Ballistic"},
		"  A: {lifespan: .nan}":                                      {"2:17: "},
		"  A: {lifespan: .inf, radius: -1}":                          {"2:17: Launch.Lifespan", "2:31: Flight.Radius has the value -1: give a number from 0"},
		"  A:\n    ballistic:\n      speed: 1\n      pitch: 90":      {"5:14: ", "between -90 and 90"},
		"  A:\n    bounce: {Friction: 2}":                            {"3:24: ", "from 0 to 1"},
		"  A:\n    defaults:\n      projectile.Flight: {Radius: -1}": {"4:35: "},
		"  A: {from: Unit}":                                          {"2:13: Unit is not a projectile"},
		"  A: {fragments: [Poisson]}":                                {"2:19: ", "did you mean Poison"},
		"  A: {children: [{Count: 2}]}":                              {"2:18: this child has no Template"},
		"  A: {children: [{Template: Nobody}]}":                      {"2:29: "},
		"  A: {children: [{Template: A}]}":                           {"2:17: ", "A -> A: remove"},
		"  A: {children: [{Template: B}]}\ntemplates:\n  B: {from: A, defaults: {projectile.Offspring: {Children: [{Template: A}]}}}": {"2:17: ", "A -> B -> A"},
		deep + "  J: {}": {"2:17: A has 9 generations"},
	} {
		_, err := config.Load(arena.Schema(), files("projectiles:\n"+data))
		for _, part := range append(want, "shots.yaml:"+want[0]) {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s\ngot %v, want %q", data, err, part)
			}
		}
	}
}

func TestConfigsNeedTheModule(t *testing.T) {
	if _, err := config.Load(core.Schema(), files("projectiles: {A: {}}")); err == nil || !strings.Contains(err.Error(), "add it to imports") {
		t.Errorf("got %v", err)
	}
}
