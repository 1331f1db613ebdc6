package navigation_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

var published = flag.String("published", "", "a folder of maps and scenarios from the Moving AI Lab's grid benchmarks")

// stepCost returns that of a step between neighbours, or infinity if it is not allowed.
func stepCost(m navigation.Map, a, b cell, width int32) float64 {
	if a.Chebyshev(b) != 1 || !fits(m, b, width) || !fits(m, cell{X: a.X, Y: b.Y}, width) || !fits(m, cell{X: b.X, Y: a.Y}, width) {
		return math.Inf(1)
	}
	cost := func(c cell) float64 { return float64(m.Costs[int(c.Y)*m.Width+int(c.X)]) }
	return math.Sqrt(float64(a.Sub(b).LengthSquared())) * (cost(a) + cost(b)) / 2
}

// dijkstra returns the cost of each cell that can be reached.
func dijkstra(m navigation.Map, from cell, width int32) map[cell]float64 {
	done, frontier := map[cell]float64{}, map[cell]float64{from: 0}
	for len(frontier) > 0 {
		next, least := cell{}, math.Inf(1)
		for c, cost := range frontier {
			if cost < least {
				next, least = c, cost
			}
		}
		done[next] = least
		delete(frontier, next)
		for i := range int32(9) {
			c := next.Add(cell{X: i%3 - 1, Y: i/3 - 1})
			if _, closed := done[c]; closed {
				continue
			}
			cost := least + stepCost(m, next, c, width)
			if old, seen := frontier[c]; !math.IsInf(cost, 1) && (!seen || cost < old) {
				frontier[c] = cost
			}
		}
	}
	return done
}

func TestPathsCostWhatDijkstrasDo(t *testing.T) {
	var finder navigation.Finder
	reached, missed := 0, 0
	for seed := range uint64(24 * *seeds) {
		r := rand.New(rand.NewPCG(seed, 1))
		rough, width := seed%2 == 0, int32(1+seed%3)
		m := scattered(r, 20+r.IntN(24), 20+r.IntN(24), rough)
		s, radius := newScene(m), float32(width)/2-float32(r.IntN(5))/10
		first, from := room(r, m, width)
		costs := dijkstra(m, first, width)
		for range 12 {
			goal := cell{X: r.Int32N(int32(m.Width)), Y: r.Int32N(int32(m.Height))}
			path := s.find(&finder, from.Add(at(r.Float32()-0.5, r.Float32()-0.5).Scale(0.9)), from.Add(centre(goal).Sub(centre(first))), radius)
			last, sum := path.Cells[len(path.Cells)-1], 0.0
			for i, c := range path.Cells[1:] {
				sum += stepCost(m, path.Cells[i], c, width)
			}
			if want := costs[last]; path.Cells[0] != first || !(math.Abs(path.Cost-want) < 1e-8) || !(math.Abs(sum-want) < 1e-8) {
				t.Fatalf("seed %d: the path %v claims to cost %v and costs %v, want %v", seed, path.Cells, path.Cost, sum, want)
			}
			if _, want := costs[goal]; path.Reached != want {
				t.Fatalf("seed %d: Reached is %v for %v", seed, path.Reached, goal)
			}
			for c := range costs {
				if c.Sub(goal).LengthSquared() < last.Sub(goal).LengthSquared() {
					t.Fatalf("seed %d: the path to %v ends at %v, though %v is nearer", seed, goal, last, c)
				}
			}
			if path.Reached {
				reached++
			} else {
				missed++
			}
			checkSmoothed(t, m, path, radius)
		}
	}
	if reached < 50 || missed < 20 {
		t.Errorf("only %d goals were reached and %d missed", reached, missed)
	}
}

func checkSmoothed(t *testing.T, m navigation.Map, path navigation.Path, radius float32) {
	t.Helper()
	points := path.Points
	if wallDistance(m, points[0]) < float64(radius)*math.Sqrt2 && len(points) > 2 { // it may first have to step clear
		points = points[1:]
	}
	if got := float64(length(points)); got > path.Cost+1.5 {
		t.Fatalf("smoothing made a path of cost %v into one of length %v", path.Cost, got)
	}
	for i := 1; i < len(points); i++ {
		for n, k := int(points[i].Distance(points[i-1])*4)+1, 1; k <= n; k++ {
			if p := points[i-1].Lerp(points[i], float32(k)/float32(n)); wallDistance(m, p) < float64(radius)-0.02 {
				t.Fatalf("a disc of radius %v touches a wall at %v, along %v", radius, p, path.Points)
			}
		}
	}
}

func TestPathsAreAsLongAsThePublishedOnes(t *testing.T) {
	if *published == "" {
		t.Skip("needs -published")
	}
	names, _ := filepath.Glob(filepath.Join(*published, "*.map"))
	problems := 0
	for _, name := range names {
		text, err := os.ReadFile(name)
		scenario, scenarioErr := os.ReadFile(name + ".scen")
		if err != nil || scenarioErr != nil {
			t.Fatal(err, scenarioErr)
		}
		_, rows, _ := strings.Cut(string(text), "map")
		s, finder := newScene(drawn(rows)), new(navigation.Finder)
		for _, line := range slices.Collect(strings.Lines(string(scenario)))[1:] {
			var from, to cell
			var want float64
			if _, err := fmt.Sscan(line, new(int), new(string), new(int), new(int), &from.X, &from.Y, &to.X, &to.Y, &want); err != nil {
				t.Fatal(err)
			}
			// They are published to six digits.
			if path := s.find(finder, centre(from), centre(to), 0.4); !path.Reached || math.Abs(path.Cost-want) > want*5e-6 {
				t.Errorf("%s: from %v to %v is %v, want %v", name, from, to, path.Cost, want)
			}
			problems++
		}
	}
	if t.Logf("%d problems", problems); problems == 0 {
		t.Error("the folder has none")
	}
}

func TestSmoothingKeepsOnlyCornersAndStaysOffCostlyGround(t *testing.T) {
	var finder navigation.Finder
	m := open(200, 40)
	from, to := at(1.2, 1.3), at(190.1, 33.3)
	if got := newScene(m).find(&finder, from, to, 0.4).Points; !slices.Equal(got, []vec3{from, to}) {
		t.Errorf("open ground gives %v", got)
	}
	fill(m, 60, 0, 40, 34, 9)
	points := newScene(m).find(&finder, from, to, 0.4).Points
	if got := length(points); len(points) > 5 || got < 195 || got > 200 {
		t.Errorf("the way around the marsh is %v long: %v", got, points)
	}
}

func TestFindHandlesBadQueries(t *testing.T) {
	var finder navigation.Finder
	s := newScene(drawn("###.... ###.... ###...."))
	end := func(p navigation.Path) vec3 { return p.Points[len(p.Points)-1] }
	if p := s.find(&finder, at(0.5, 1.5), at(6.5, 1.5), 0); !p.Reached || p.Cells[0] != (cell{X: 3, Y: 1}) {
		t.Errorf("from inside a wall: %+v", p)
	}
	if p := s.find(&finder, at(3.5, 1.5), at(1e30, 1.5), 0.5); p.Reached || end(p) != at(6.5, 1.5) {
		t.Errorf("to off the map: %+v", p)
	}
	if p := s.find(&finder, at(3.5, 1.5), at(float32(math.NaN()), 0), 0.4); p.Reached || p.Points != nil {
		t.Errorf("to NaN: %+v", p)
	}
	if p := s.find(&finder, at(3.5, 1.5), at(6.5, 1.5), 100); p.Reached || p.Points != nil {
		t.Errorf("wider than the map: %+v", p)
	}
	p := finder.Find(*s.Grid(), s.ReadCells(), navigation.Query{From: at(3.5, 1.5), To: at(6.5, 1.5), Steps: 2})
	if p.Reached || !p.OutOfSteps || p.Steps != 2 || len(p.Cells) != 3 {
		t.Errorf("with two steps: %+v", p)
	}
	if n := alloctest.Steady(func() { s.find(&finder, at(3.5, 0.5), at(6.5, 2.5), 0.4) }); n != 0 {
		t.Errorf("%d allocations", n)
	}
}
