package projectile_test

import (
	"math"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// newRoom has a terrain that encloses the cube from 1 to 5.
func newRoom(t *testing.T, form cd.Form) game {
	var terrains collision.Terrains
	var err error
	if form == cd.FormTiles {
		l, solid := cd.DefaultLattice(), make([]bool, 36)
		for i := range solid {
			solid[i] = i%6%5 == 0 || i/6%5 == 0
		}
		l.Columns, l.Rows = 6, 6
		err = terrains.AddTiles(1, l, solid)
	} else {
		var corners []v3
		for i := range 8 {
			corners = append(corners, v3{X: float32(1 + i&1*4), Y: float32(1 + i&2*2), Z: float32(1 + i&4)})
		}
		err = terrains.AddMesh(1, corners, []uint32{0, 1, 3, 0, 2, 3, 4, 5, 7, 4, 6, 7, 0, 1, 5, 0, 4, 5, 2, 3, 7, 2, 6, 7, 0, 2, 6, 0, 4, 6, 1, 3, 7, 1, 5, 7})
	}
	if err != nil {
		t.Fatal(err)
	}
	g, land := newGame(terrains.Options()...), cd.DefaultLandscape()
	land.Terrain.Shape = 1
	g.Collision.SpawnLandscape(land)
	return g
}

func TestABouncingShotNeverLeavesARoomOfTerrain(t *testing.T) {
	for _, form := range []cd.Form{cd.FormTiles, cd.FormMesh} {
		g, random := newRoom(t, form), detmath.NewRand(1)
		var shots []ecs.Entity
		for i := range 120 {
			velocity := scatter(&random, 60, 60)
			if i%2 == 0 { // along the seams, and into the corners
				velocity = v3{X: float32(random.IntN(3) - 1), Y: 1, Z: float32(random.IntN(3) - 1)}.Scale(60)
			}
			shell := bullet(v3{X: 3, Y: 3, Z: 3}, velocity)
			shell.Flight.Radius = float32(i%3) / 4
			shots = append(shots, g.SpawnShell(shell))
			g.Projectile.AddBounce(shots[i], pd.Bounce{Count: math.MaxUint32, Restitution: 1})
		}
		hits := 0
		for tick := range 60 {
			g.Step()
			for _, hit := range g.Projectile.HitEvents() {
				if n := hit.Normal; max(n.X*n.X, n.Y*n.Y, n.Z*n.Z) < 1-1e-5 {
					t.Fatalf("%v: a seam gives %+v", form, hit)
				}
				hits++
			}
			for i, e := range shots {
				at, _ := g.Core.TransformPosition(e)
				if form == cd.FormTiles {
					at.Z = 3
				}
				if min(at.X, at.Y, at.Z) < 1 || max(at.X, at.Y, at.Z) > 5 {
					t.Fatalf("%v: shot %d is at %v on tick %d", form, i, at, tick)
				}
			}
		}
		if hits < 1000 {
			t.Errorf("%v: only %d bounces", form, hits)
		}
	}
}

func TestAShellLandsOnAHeightfieldWhereItsArcMeetsTheSlope(t *testing.T) {
	var terrains collision.Terrains
	l, heights := cd.DefaultLattice(), make([]float32, 3*64)
	for i := range heights {
		heights[i] = float32(i%64) / 2
	}
	l.Columns, l.Rows = 64, 3
	if err := terrains.AddHeightfield(1, l, heights); err != nil {
		t.Fatal(err)
	}
	g, land, shell := newGame(terrains.Options()...), cd.DefaultLandscape(), bullet(v3{Y: 1, Z: 14.9}, v3{X: 20})
	land.Terrain.Shape, shell.Flight.GravityScale = 1, 1
	e := g.Collision.SpawnLandscape(land)
	if end := g.fly(shell).end; end.Victim != e || end.Point.Distance(v3{X: 20, Y: 1, Z: 10}) > 1e-3 || end.Normal.Distance(v3{X: -1, Z: 2}.Normalize()) > 1e-6 {
		t.Errorf("got %+v", end)
	}
}

func TestCoverStopsABlast(t *testing.T) {
	for _, cover := range []bool{false, true} {
		g := newGame()
		*g.Collision.Ground() = cd.Ground{Layers: 1, Normal: v3{Z: 1}, Height: -1}
		wall := g.wall(v3{X: 2}, v3{Y: 3, Z: 3})
		before, behindFriend := g.unit(v3{X: -1}, v3{}), g.unit(v3{X: -2.5}, v3{})
		behindWall, buried := g.unit(v3{X: 4}, v3{}), g.unit(v3{Z: -5}, v3{})
		peeking := g.unit(v3{X: 3, Z: 7}, v3{}) // its feet are hidden, and its middle is not
		g.Collision.AddCapsule(peeking, cd.Capsule{HalfAxis: v3{Z: 4}})
		shell := g.SpawnShell(bullet(v3{X: 1}, v3{X: 120}))
		g.Projectile.AddBlast(shell, pd.Blast{On: pd.TriggerDeath, Damage: 1, Radius: 9, Cover: cover})
		want := []ecs.Entity{wall, wall, behindWall, before, peeking, behindFriend, buried}
		if cover {
			want = []ecs.Entity{wall, wall, before, behindFriend}
		}
		if got := g.watch(shell, 2).victims(); !slices.Equal(got, want) {
			t.Errorf("on the wall, cover %v: got %v, want %v", cover, got, want)
		}
		shell = g.SpawnShell(bullet(v3{}, v3{}))
		g.Projectile.AddBlast(shell, pd.Blast{On: pd.TriggerSpawn, Damage: 1, Radius: 9, Cover: cover})
		if got := g.watch(shell, 1).victims(); !slices.Contains(got, peeking) || slices.Contains(got, behindWall) == cover {
			t.Errorf("in the open, cover %v: got %v", cover, got)
		}
	}
}
