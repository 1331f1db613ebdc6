package desc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNewPhasesFollowTheirNeighbours(t *testing.T) {
	for _, c := range []struct{ imported, own, want string }{
		{"", "", "First Update Physics Last"},
		{"", "A B", "First Update A B Physics Last"},
		{"", "A Update B", "First A Update B Physics Last"},
		{"", "A First B Last C", "A First B Update Physics Last C"},
		{"Physics A", "B A C", "First Update Physics B A C Last"},
		{"", "Last First", "put First after Last"},
		{"A B", "B A", "put A after B"},
		{"", "A A", "put A after A"},
	} {
		phases, err := Phases([]*Module{
			{Name: "a", Imports: []Import{{Name: "z"}}, Phases: strings.Fields(c.own)}, {Name: "z", Phases: strings.Fields(c.imported)},
		})
		if got := strings.Join(phases, " "); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}

func TestSystemsRunByPhaseThenImportsThenAsDeclared(t *testing.T) {
	for want, edit := range map[string]func(a, b, c *System){
		"z.Z g.A g.B g.C":                 func(_, _, _ *System) {},
		"g.C z.Z g.B g.A":                 func(a, _, c *System) { a.Phase, c.Phase = PhaseLast, PhaseFirst },
		"z.Z g.C g.A g.B":                 func(a, _, _ *System) { a.After = []string{"g.C"} },
		"g.B z.Z g.A g.C":                 func(_, b, _ *System) { b.Before = []string{"z.Z"} },
		"cycle (g.A after g.B after g.A)": func(a, _, _ *System) { a.After, a.Before = []string{"g.B"}, []string{"g.B"} },
		"change a phase":                  func(a, _, _ *System) { a.Phase, a.Before = PhaseLast, []string{"g.B"} },
		"Late is not a phase":             func(a, _, _ *System) { a.Phase = "Late" },
		"g.D is not a system":             func(a, _, _ *System) { a.After = []string{"g.D"} },
	} {
		own := []*System{{Name: "g.A"}, {Name: "g.B"}, {Name: "g.C"}}
		edit(own[0], own[1], own[2])
		order, err := order([]*Module{{Name: "g", Imports: []Import{{Name: "z"}}, Systems: own}, {Name: "z", Systems: []*System{{Name: "z.Z"}}}})
		var names []string
		for _, s := range order {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAnyConstraintsWithoutACycleAreMet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		systems := make([]*System, 12)
		for i := range systems {
			systems[i] = &System{Name: fmt.Sprint("g.S", i)}
		}
		var pairs [][2]*System
		for i := 1; i < len(systems); i++ {
			first, second := systems[random.IntN(i)], systems[i]
			if pairs = append(pairs, [2]*System{first, second}); random.IntN(2) == 0 {
				first.Before = append(first.Before, second.Name)
			} else {
				second.After = append(second.After, first.Name)
			}
		}
		random.Shuffle(len(systems), func(i, j int) { systems[i], systems[j] = systems[j], systems[i] })
		order := mustLink(t, &Module{Name: "g", Systems: systems}).Systems
		for _, p := range pairs {
			if len(order) != len(systems) || slices.Index(order, p[0]) >= slices.Index(order, p[1]) {
				t.Fatalf("%s does not run before %s", p[0].Name, p[1].Name)
			}
		}
	}
}
