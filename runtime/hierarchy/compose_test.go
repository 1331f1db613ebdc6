package hierarchy_test

import (
	"math"
	"runtime/debug"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

type v3 = detmath.Vec3

// A matrix has three axes and a position as its columns.
type matrix [4][3]float64

func matrixOf(t core.Transform) matrix {
	x, y, z, w := float64(t.Rotation.X), float64(t.Rotation.Y), float64(t.Rotation.Z), float64(t.Rotation.W)
	s := 2 / (x*x + y*y + z*z + w*w)
	m := matrix{
		{1 - s*(y*y+z*z), s * (x*y + z*w), s * (x*z - y*w)},
		{s * (x*y - z*w), 1 - s*(x*x+z*z), s * (y*z + x*w)},
		{s * (x*z + y*w), s * (y*z - x*w), 1 - s*(x*x+y*y)},
		{float64(t.Position.X), float64(t.Position.Y), float64(t.Position.Z)},
	}
	for column, scale := range []float32{t.Scale.X, t.Scale.Y, t.Scale.Z} {
		for row := range 3 {
			m[column][row] *= float64(scale)
		}
	}
	return m
}

func (a matrix) times(b matrix) (m matrix) {
	m[3] = a[3]
	for column := range 4 {
		for row := range 3 {
			for k := range 3 {
				m[column][row] += a[k][row] * b[column][k]
			}
		}
	}
	return m
}

func length(a [3]float64) float64 { return math.Sqrt(a[0]*a[0] + a[1]*a[1] + a[2]*a[2]) }

func agree(a, b [3]float64) bool {
	return length([3]float64{a[0] - b[0], a[1] - b[1], a[2] - b[2]}) <= 1e-4*(1+length(b))
}

func attach(w *core.World, parent ecs.Entity, local core.Transform) ecs.Entity {
	e := w.SpawnSpatial(core.DefaultSpatial())
	w.AddLocalTransform(e, core.LocalTransform(local))
	w.AddParent(e, core.Parent{Entity: parent})
	return e
}

func TestRandomTreesArePlacedByTheirMatrices(t *testing.T) {
	r := detmath.NewRand(1)
	vector := func(most float32) v3 {
		return v3{X: r.Range(-most, most), Y: r.Range(-most, most), Z: r.Range(-most, most)}
	}
	pick := func(from ...float32) v3 {
		return v3{X: from[r.IntN(len(from))], Y: from[r.IntN(len(from))], Z: from[r.IntN(len(from))]}
	}
	anyTurn := func() detmath.Quat { return detmath.QuatAxisAngle(vector(1), r.Range(-4, 4)) }
	quarterTurn := func() detmath.Quat {
		return detmath.QuatAxisAngle([]v3{{X: 1}, {Y: 1}, {Z: 1}}[r.IntN(3)], float32(r.IntN(4))*math.Pi/2)
	}
	for _, c := range []struct {
		name    string
		turn    func() detmath.Quat
		scale   func() v3
		sheared bool
	}{
		{"mirrors", anyTurn, func() v3 { return pick(-1, 1).Scale(r.Range(0.5, 1.5)) }, false},
		{"quarter turns", quarterTurn, func() v3 { return pick(-2, -1, 0.5, 1, 1.5) }, false},
		{"anything", anyTurn, func() v3 { return pick(-2, -1, 0.5, 1, 1.5) }, true},
		{"flattened", anyTurn, func() v3 { return pick(-2, 0, 0.5, 1, 1, 1, 1.5) }, true},
	} {
		w := core.NewWorld()
		var entities []ecs.Entity
		var want []matrix
		for i := range 600 {
			local := core.Transform{Position: vector(3), Rotation: c.turn(), Scale: c.scale()}
			if i%20 == 0 {
				entities, want = append(entities, w.SpawnSpatial(core.Spatial{Transform: local})), append(want, matrixOf(local))
				continue
			}
			parent := i - 1 - r.IntN(min(i%20, 4))
			entities, want = append(entities, attach(w, entities[parent], local)), append(want, want[parent].times(matrixOf(local)))
		}
		schedule := core.NewSchedule(w, hierarchy.NewSystems())
		schedule.Step()
		for i, e := range entities {
			at, _ := w.Transform(e)
			got := matrixOf(at)
			for column := range got {
				same := agree(got[column], want[i][column])
				if c.sheared && (column == 1 || column == 2) {
					same = agree([3]float64{length(got[column])}, [3]float64{length(want[i][column])})
				}
				if !same {
					t.Fatalf("%s: column %d of entity %d is %v, want %v", c.name, column, i, got[column], want[i][column])
				}
			}
		}
		if n := alloctest.Steady(schedule.Step); n != 0 {
			t.Errorf("%s: a steady tick allocates %v times", c.name, n)
		}
	}
}

func TestAMirrorTurnsItsChildTheOtherWay(t *testing.T) {
	parent, local := core.DefaultTransform(), core.DefaultLocalTransform()
	parent.Scale.X, local.Rotation = -1, detmath.QuatAxisAngle(v3{Z: 1}, 0.5)
	got := hierarchy.Compose(parent, local)
	if got.Scale.Distance(parent.Scale) > 1e-6 || math.Abs(float64(got.Rotation.Dot(local.Rotation.Conjugate()))) < 1-1e-6 {
		t.Errorf("got %+v", got)
	}
}

func TestALongChainNeedsNoStackAndDoesNotDrift(t *testing.T) {
	w, link := core.NewWorld(), core.DefaultTransform()
	link.Position.X, link.Rotation = 1, detmath.QuatAxisAngle(v3{Z: 1}, 1)
	// Built from the tip, since attaching checks the parent's ancestors for a cycle.
	tip := attach(w, ecs.Entity{}, link)
	top, want := tip, matrixOf(link)
	for range 20_000 {
		above := attach(w, ecs.Entity{}, link)
		w.SetParentEntity(top, above)
		top, want = above, want.times(matrixOf(link))
	}
	w.SetParentEntity(top, w.SpawnSpatial(core.DefaultSpatial()))
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 19))
	core.NewSchedule(w, hierarchy.NewSystems()).Step()
	got, _ := w.Transform(tip)
	if got.Position.Distance(v3{X: float32(want[3][0]), Y: float32(want[3][1])}) > 0.02 { // a millionth of its length
		t.Errorf("the tip is at %+v, want %v", got, want[3])
	}
}
