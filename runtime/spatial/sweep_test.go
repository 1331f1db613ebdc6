package spatial

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"testing"
)

func ball(id uint64, at v3) Sphere { return Sphere{id, at, at, 1, AllLayers} }

func TestAFastShotMeetsAThinWallBeforeWhatIsBehindIt(t *testing.T) {
	ix := indexOf(ball(1, v3{X: 257}), Box{ID: 2, HalfSize: v3{Y: 5, Z: 5}, Layers: 1})
	got := ix.Sweep(nil, Path{From: v3{X: -512}, To: v3{X: 512}, Mask: 1})
	if want := []Hit{{2, 0.5, v3{}, v3{X: -1}}, {1, 0.75, v3{X: 256}, v3{X: -1}}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAShotCannotSlipBetweenTwoTouchingBoxes(t *testing.T) {
	half := v3{X: 1, Y: 1, Z: 1}
	ix := indexOf(Box{ID: 1, Center: v3{Y: 1}, HalfSize: half, Layers: 1}, Box{ID: 2, Center: v3{Y: -1}, HalfSize: half, Layers: 1})
	if hit, _ := ix.Ray(v3{X: -5}, v3{X: 3}, 1, nil); hit != (Hit{1, 0.5, v3{X: -1}, v3{X: -1}}) {
		t.Errorf("got %v", hit)
	}
}

func TestSweepsFollowAShapeAndRaysSeeWhereItEnds(t *testing.T) {
	ix := indexOf(Sphere{1, v3{Y: -9}, v3{Y: 7}, 1, 1})
	if hit, _ := ix.First(Path{Mask: 1}, nil); hit != (Hit{1, 0.5, v3{}, v3{Y: 1}}) {
		t.Errorf("a mine that is run over: got %v", hit)
	}
	if hit, found := ix.Ray(v3{X: -5}, v3{X: 5}, 1, nil); found {
		t.Errorf("a ray through where it was: got %v", hit)
	}
	if hit, _ := ix.Ray(v3{X: -5, Y: 7}, v3{X: 3, Y: 7}, 1, nil); hit.Time != 0.5 {
		t.Errorf("a ray through where it is: got %v", hit)
	}
}

func TestTiesGoToTheLowerID(t *testing.T) {
	ix := indexOf(ball(7, v3{X: 3}), ball(5, v3{X: -3}), ball(6, v3{Y: 3}))
	hits := ix.Sweep(nil, Path{Radius: 2, Mask: 1})
	if len(hits) != 3 || hits[0].ID != 5 || hits[1].ID != 6 {
		t.Errorf("got %v", hits)
	}
	if n, _ := ix.Nearest(v3{}, 2, 1, nil); n != (Neighbor{5, 2, v3{X: -2}}) {
		t.Errorf("got %v", n)
	}
}

func TestStartingAtTheCenterGivesNoDirection(t *testing.T) {
	at := v3{X: 2}
	if hit, _ := indexOf(ball(1, at)).First(Path{From: at, To: at, Mask: 1}, nil); hit != (Hit{ID: 1, Point: at}) {
		t.Errorf("got %v", hit)
	}
}

func TestResultsAreTheSameBitsInAnyOrderAndOnEveryCPU(t *testing.T) {
	for _, reversed := range []bool{false, true} {
		hash := fnv.New64a()
		for _, d := range worlds {
			shapes := d.shapes(100)
			original := indexOf(shapes...)
			if reversed {
				slices.Reverse(shapes)
			}
			ix := indexOf(shapes...)
			for range 100 {
				path := d.path(original)
				for _, result := range []any{ix.Sweep(nil, path), ix.Within(nil, path.To, d.size, path.Mask)} {
					if err := binary.Write(hash, binary.LittleEndian, result); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
		if got, want := hash.Sum64(), uint64(0x127056a3d00de23e); got != want {
			t.Errorf("reversed %v: hash %#x, want %#x", reversed, got, want)
		}
	}
}
