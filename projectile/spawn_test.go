package projectile_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestSpawnLaunchesAChangedTemplateInAnyMode(t *testing.T) {
	g := newGame()
	template, at, params := g.Template(arena.DudTemplate), core.DefaultTransform(), pd.DefaultParams()
	arena.PoisonKey.Set(template, arena.Poison{Dose: 8})
	unit := g.unit(v3{X: 30}, v3{Y: 1})
	at.Position, params.TargetEntity, params.TargetVelocity = v3{Z: 4}, unit, v3{Y: 1}
	for params.Mode = pd.ModeInterped; params.Mode <= pd.ModeTracking; params.Mode++ {
		e, err := projectile.Spawn(g.Projectile, template, at, params)
		if s := g.watch(e, 999); err != nil || s.end.Victim != unit || s.path[0].Distance(at.Position) > 1 {
			t.Errorf("%v: %v, %+v", params.Mode, err, s.end)
		}
	}
	if dose, _ := g.WalkerPoisoned(unit); dose != 24 {
		t.Errorf("the unit got a dose of %d, want 24", dose)
	}
}

// eachFloat calls f with every float32 in a struct, however deep.
func eachFloat(v reflect.Value, f func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Float32:
		f(v)
	case reflect.Array:
		for i := range v.Len() {
			eachFloat(v.Index(i), f)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			eachFloat(v.Field(i), f)
		}
	}
}

func TestEveryNaNOrInfiniteNumberIsAnErrorAndNeverReachesTheWorld(t *testing.T) {
	g, tried := newGame(), 0
	sum, template := g.Checksum(), g.Template(arena.ShellTemplate)
	all := struct {
		At     core.Transform
		Launch pd.Launch
		Flight pd.Flight
		Pierce pd.Pierce
		Bounce pd.Bounce
		Blast  pd.Blast
	}{At: core.DefaultTransform(), Launch: pd.DefaultLaunch()}
	eachFloat(reflect.ValueOf(&all).Elem(), func(field reflect.Value) {
		defer field.SetFloat(field.Float())
		for _, bad := range []float32{nan, inf, -inf} {
			field.SetFloat(float64(bad))
			pd.LaunchKey.Set(template, all.Launch)
			pd.FlightKey.Set(template, all.Flight)
			pd.PierceKey.Set(template, all.Pierce)
			pd.BounceKey.Set(template, all.Bounce)
			pd.BlastKey.Set(template, all.Blast)
			if e, err := projectile.Spawn(g.Projectile, template, all.At, all.Launch.Params); !errors.Is(err, projectile.ErrInvalid) || !e.IsZero() {
				t.Errorf("%+v gave %v", all, err)
			}
		}
		tried++
	})
	if tried < 60 || g.Checksum() != sum {
		t.Errorf("%d fields were tried, or the world changed", tried)
	}
}

func TestSpawnSaysWhyItRefuses(t *testing.T) {
	g := newGame()
	far, odd := pd.DefaultParams(), pd.DefaultParams()
	far.Target.X, odd.Mode = 170, 9
	for _, c := range []struct {
		id     ecs.TemplateID
		params pd.Params
		is     error
		says   string
	}{
		{99, far, projectile.ErrTemplate, "nil"},
		{arena.UnitTemplate, far, projectile.ErrTemplate, "arena.Unit"},
		{arena.ShellTemplate, far, projectile.ErrUnreachable, "Farthest"},
		{arena.ShellTemplate, odd, projectile.ErrInvalid, "mode"},
		{arena.ShellTemplate, pd.Params{}, projectile.ErrInvalid, "DefaultParams"},
	} {
		_, err := projectile.Spawn(g.Projectile, g.Template(c.id), core.DefaultTransform(), c.params)
		if !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) || g.Len() != 0 {
			t.Errorf("got %v, want %v and %q", err, c.is, c.says)
		}
	}
}

func TestSpawnDoesNotAllocate(t *testing.T) {
	g := newGame()
	template, params := g.Template(arena.ClusterTemplate), pd.DefaultParams()
	params.Target, params.TargetVelocity = v3{X: 50}, v3{Y: 3}
	if n := alloctest.Steady(func() {
		for range 1000 {
			if e, err := projectile.Spawn(g.Projectile, template, core.DefaultTransform(), params); err != nil || !g.Despawn(e) {
				t.Fatal(err)
			}
		}
	}); n != 0 {
		t.Errorf("%v allocations in 1,000 spawns", n)
	}
}
