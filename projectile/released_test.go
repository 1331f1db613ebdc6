package projectile_test

import (
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Version 0.1 wrote the save, in which shells fly at two walls, a sphere, a capsule and another sphere. It names no
// templates, so the round ones may be walls that lost their boxes. The points are where that version has the shells hit.
func TestAReleasedSaveKeepsItsCollidersOfEveryShape(t *testing.T) {
	w := projectiledata.NewWorld()
	if err := w.LoadFile("testdata/colliders-v1.sav"); err != nil {
		t.Fatal(err)
	}
	schedule := projectiledata.NewSchedule(w, projectile.NewSystems())
	var points []detmath.Vec3
	for range 100 {
		schedule.Step()
		for _, hit := range w.HitEvents() {
			points = append(points, hit.Point)
			if static := w.Collision.HasStatic(hit.Victim); static != w.Collision.HasBox(hit.Victim) {
				t.Errorf("the collider at %v is static: %v", hit.Point, static)
			}
		}
	}
	want := []detmath.Vec3{{X: 19, Z: 0.196}, {X: 19, Y: 4, Z: 0.196}, {X: 18.8163, Y: 8, Z: 0.1974}, {X: 18.8, Y: 12, Z: 0.1975}, {X: 18.8163, Y: 16, Z: 0.1974}}
	if !slices.EqualFunc(points, want, func(a, b detmath.Vec3) bool { return a.Distance(b) < 1e-3 }) {
		t.Errorf("they hit at %v, want %v", points, want)
	}
}
