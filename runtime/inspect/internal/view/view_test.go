package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func of(g *reef.Game) *World { return Of(g.World.World, g.World.World) }

func TestEveryKindOfFieldIsSpeltWhole(t *testing.T) {
	g := reef.New(0)
	w := of(g)
	for e, want := range map[ecs.Entity]string{
		g.Shark: `{Motion: {Velocity: {X: 0, Y: 0, Z: 0}}, Body: {Position: {X: 8, Y: 4, Z: 0}, Length: 0.1}, Health: {Points: 100}, ` +
			`Mind: {Mood: Hungry, Senses: [Sight, Smell]}, Hunter: {Name: "Old Notch", Target: 0v1, Diet: Fish, ` +
			`Meals: [{Prey: 1v1 (dead), At: {X: 1.5, Y: -2}}], Teeth: [48, 44, 12]}, Asleep: (off) {}}`,
		g.Buoy: `{Body: {Position: {X: 100, Y: 100, Z: 0}, Length: 0.1}, ` +
			`Tracker: {Serial: 18446744073709551615, Offset: -9223372036854775807, Reading: NaN, Working: true}}`,
		g.Eaten: `{}`,
	} {
		if got := (Node{Parts: w.Entity(e).Fragments}).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if target := w.Entity(g.Shark).Fragments[4].Parts[1]; !target.Link || w.Entity(g.Eaten).Alive {
		t.Errorf("a living target is %+v, or the eaten fish is alive", target)
	}
}

func TestTheElementsOfAnEnumArrayHaveTheirNames(t *testing.T) {
	stock := &desc.Field{Name: "Stock", TypeName: "int8", Count: 2, IndexName: "g.Item", Default: []byte{3, 4}}
	w := ecs.NewWorld(must(desc.Link(&desc.Module{
		Name:       "g",
		Enums:      []*desc.Enum{{Name: "g.Item", Values: []desc.EnumValue{{Name: "Ore"}, {Name: "Gas"}}}},
		Singletons: []*desc.Record{{Name: "g.Bank", Fields: []*desc.Field{stock}}},
	})))
	if got, want := must(Of(w, w).Values("g.Bank", 0, 1)).Items[0].String(), "{Stock: {Ore: 3, Gas: 4}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNumberedEnumsLeaveNoGaps(t *testing.T) {
	g := reef.New(0)
	nest := g.SpawnNest(reef.DefaultNest())
	const want = `{Cell: {X: 0, Y: 0}, Corner: {X: -1, Y: 2, Z: 3}, Favourite: Squid, ` +
		`Stock: {Nothing: 1, Krill: 630, Squid: 2, Kelp: 7}, Guard: {Points: 100}, Owner: none}`
	if got := of(g).Entity(nest).Fragments[0].String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for search, want := range map[string]int{"Stock=0": 0, "Stock=7": 1, "Stock.Krill>600": 1, "Kelp>600": 0, "Favourite=squid Guard.Points=100 Corner.X<0": 1} {
		if got := must(of(g).Search(search, 0, 1)).Total; got != want {
			t.Errorf("%s finds %d", search, got)
		}
	}
	if v := must(of(g).Values("reef.Foods", 2, 50)); v.Total != 4 || fmt.Sprint(Node{Parts: v.Items}) != "{Squid: {Energy: 25}, Kelp: {Energy: 1}}" {
		t.Errorf("the entries are %+v", v)
	}

	larder, _ := g.Larder(nest)
	larder.Stock[5] = 9
	g.SetLarder(nest, larder)
	if got := of(g).Entity(nest).Fragments[0].String(); !strings.Contains(got, "{Nothing: 1, 5: 9, Krill") {
		t.Errorf("a write to a gap is hidden in %s", got)
	}
}

func TestTemplatesOfDataFilesHaveNames(t *testing.T) {
	g := reef.New(0)
	minnow := g.Spawn(reef.Minnow)
	for _, state := range []*ecs.World{g.Clone(), must(ecs.Open(g.AppendSnapshot(nil)))} {
		w := Of(state, state)
		if found := must(w.Search("Diet=minnow", 0, 1)); found.Total != 1 || found.Items[0].Fragments[4].Parts[2].Text != "Minnow" {
			t.Errorf("got %+v", found)
		}
		if found := must(w.Search("Minnow", 0, 1)); found.Total != 1 || found.Items[0].ID != minnow.String() || found.Items[0].Template != "Minnow" {
			t.Errorf("got %+v", found)
		}
	}
}

func TestATemplateThatNoListHasIsFoundByItsHash(t *testing.T) {
	g, shark := reef.New(0), reef.DefaultShark()
	shark.Hunter.Diet = ecs.TemplateNamed("reef.Eel")
	g.SpawnShark(shark)
	id := fmt.Sprintf("%#08x", desc.ID("reef.Eel"))
	for _, search := range []string{"Diet=Eel", "Diet=" + id} {
		if found := must(of(g).Search(search, 0, 1)); found.Total != 1 || found.Items[0].Compared[0].Text != id {
			t.Errorf("%s: got %+v", search, found)
		}
	}
}

func TestResultsHaveTheFieldsThatWereCompared(t *testing.T) {
	w := of(reef.New(0))
	for search, want := range map[string]string{
		"Hunter":                       "{}",
		"Length>0 Length<1 Mood!=Calm": "{Body.Length: 0.1, Mind.Mood: Afraid}",
		"Teeth<45":                     "{Hunter.Teeth: [44, 12]}",
		"Hunter !Teeth=1":              "{Hunter.Teeth: [48, 44, 12]}",
		"Rooted !Points=1":             "{}",
	} {
		if got := (Node{Parts: must(w.Search(search, 0, 1)).Items[0].Compared}).String(); got != want {
			t.Errorf("%s: got %s, want %s", search, got, want)
		}
	}
}

func TestSearchAgreesWithTypedAccessors(t *testing.T) {
	g := reef.New(250)
	only := func(wanted ...ecs.Entity) func(ecs.Entity) bool {
		return func(e ecs.Entity) bool { return slices.Contains(wanted, e) }
	}
	points := func(test func(int32) bool) func(ecs.Entity) bool {
		return func(e ecs.Entity) bool { p, ok := g.HealthPoints(e); return ok && test(p) }
	}
	all := slices.Collect(g.Entities(nil))
	for search, matches := range map[string]func(ecs.Entity) bool{
		"  ":                            g.Alive,
		"Length=0.1":                    g.Alive,
		"health":                        g.HasHealth,
		"reef.Root":                     g.HasRooted,
		"{Rooted, reef.Body}":           g.HasRooted,
		"{body, ROOTED}":                g.HasRooted,
		"Coral":                         g.HasRooted,
		"Diet=Coral":                    only(),
		"{Body}":                        only(),
		"!Health !Rooted":               only(g.Buoy),
		"Asleep":                        only(g.Sleeper),
		"Hunter !Asleep":                only(g.Shark),
		"1":                             only(g.Shark),
		"1v2":                           only(g.Shark),
		"1v1":                           only(),
		"999999":                        only(),
		"Points<50":                     points(func(p int32) bool { return p < 50 }),
		"Health.Points >= 7 points<=9":  points(func(p int32) bool { return 7 <= p && p <= 9 }),
		"Points>98.5 Points!=100":       points(func(p int32) bool { return p == 99 }),
		"Serial=18446744073709551615":   only(g.Buoy),
		"Serial=18446744073709551614":   only(),
		"Serial>-1":                     only(g.Buoy),
		"Offset>-9223372036854775808":   only(g.Buoy),
		"Reading=NaN":                   only(g.Buoy),
		"Reading!=0 !Reading<0":         only(g.Buoy),
		"Working=true":                  only(g.Buoy),
		"Mood=afraid":                   only(g.Prey),
		"Mood!=Calm":                    only(g.Prey, g.Shark),
		"Senses=Sight Senses!=Smell":    only(g.Prey),
		`Name="Old Notch"`:              only(g.Shark),
		`Name=""`:                       only(),
		`Name~"<IMG src"`:               only(g.Sleeper),
		"Target=0v1":                    only(g.Shark),
		"Target=none":                   only(g.Sleeper),
		"Diet=fish":                     only(g.Shark),
		"Meals.At.Y=-2 Meals.Prey=1v1":  only(g.Shark),
		"Teeth=12":                      only(g.Shark, g.Sleeper),
		"Position.X<=-100 Position.Y<0": only(g.Sleeper),
	} {
		var got, want []string
		for _, e := range all {
			if matches(e) {
				want = append(want, e.String())
			}
		}
		for more := true; more; {
			page := must(of(g).Search(search, len(got), 7))
			for _, e := range page.Items {
				got = append(got, e.ID)
			}
			if more = len(page.Items) > 0; page.Total != len(want) || len(page.Items) > 7 {
				t.Fatalf("%s: %d of %d, want 7 of %d", search, len(page.Items), page.Total, len(want))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", search, got, want)
		}
	}
}

func TestABadSearchSaysWhy(t *testing.T) {
	w := of(reef.New(0))
	for search, want := range map[string]string{
		"Mana":            `no fragment has "Mana"`,
		"Speed>1":         `no fragment has a field "Speed"`,
		"Points<":         "give a value",
		"Points<many":     `Health.Points: "many" is not a number`,
		"Mood=Glad":       `"Glad" is not a value of Mood`,
		"Mood<Calm":       "compare it with =",
		"Working=yes":     "neither true nor false",
		"Target=Bob":      "not an entity",
		`Name="open`:      "cannot read",
		`Name="\q"`:       "escape it",
		"{Body":           "cannot read",
		"{body, roted}":   `"roted" is not a fragment; did you mean Rooted?`,
		"Diet=Fsh":        `Hunter.Diet: "Fsh" is not a template; did you mean Fish?`,
		"Diet!=Minow":     "did you mean Minnow?",
		"Helth":           "did you mean Health?",
		"Health.Pionts<5": "did you mean Health.Points?",
		"Mood=Hungyr":     "did you mean Hungry?",
		"3x":              "not an entity",

		strings.Repeat("Body ", 17): "at most 16",
	} {
		if _, err := w.Search(search, 0, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", search, err, want)
		}
	}
}

func TestGlobalsComeInPages(t *testing.T) {
	g := reef.New(0)
	g.Schedule.Step()
	for name, want := range map[string]string{"reef.Tide": "{Height: 0, Bites: 1}", "reef.Bitten": "{Who: 0v1}"} {
		if v := must(of(g).Values(name, 0, 50)); v.Total != 1 || v.Items[0].String() != want {
			t.Errorf("%s: got %v", name, v)
		}
	}
	if v := must(of(g).Values("reef.Depths", 118, 50)); v.Total != 120 || fmt.Sprint(v.Items) != "[1118 1119]" || v.Items[0].Name != "118" {
		t.Errorf("got %v", v)
	}
}

func TestThePositionIsFoundByItself(t *testing.T) {
	g := reef.New(10)
	if a := of(g).Axes(); a.X != "Body.Position.X" || a.Y != "Body.Position.Y" || !slices.Contains(a.Fields, "Health.Points") || slices.Contains(a.Fields, "Hunter.Teeth") {
		t.Errorf("got %+v", a)
	}
	for e := range g.Entities(nil) {
		p, _ := g.BodyPosition(e)
		g.SetBodyPosition(e, detmath.Vec3{X: p.X, Y: 1, Z: p.Y})
	}
	if a := of(g).Axes(); a.Y != "Body.Position.Z" {
		t.Errorf("where Y is up, got %+v", a)
	}
	for want, fields := range map[string][]string{"Unit.PosX Unit.PosY": {"VelocityX", "VelocityY", "PosX", "PosY"}, " ": {"Gold", "X"}} {
		unit := &desc.Record{Name: "g.Unit"}
		for _, name := range fields {
			unit.Fields = append(unit.Fields, &desc.Field{Name: name, TypeName: "int16"})
		}
		w := ecs.NewWorld(must(desc.Link(&desc.Module{
			Name: "g", Fragments: []*desc.Record{unit}, Templates: []*desc.Template{{Name: "g.One", Parts: []desc.Part{{Fragment: "g.Unit"}}}},
		})))
		w.Spawn(ecs.TemplateNamed("g.One"))
		if a := Of(w, w).Axes(); a.X+" "+a.Y != want {
			t.Errorf("got %+v, want %s", a, want)
		}
	}
}

func TestACrowdIsThinnedAndZoomingShowsAll(t *testing.T) {
	g := reef.New(2 * maxDots)
	g.SetBodyPosition(g.Prey, detmath.Vec3{X: float32(math.NaN())})
	plot := func(box *Box) (p *Plot, drawn map[string][2]float64) {
		p, drawn = must(of(g).Plot("", "Body.Position.X", "Body.Position.Y", box, g.Buoy)), map[string][2]float64{}
		for _, l := range p.Layers {
			for i, id := range l.IDs {
				drawn[id] = [2]float64{l.X[i], l.Y[i]}
			}
		}
		return p, drawn
	}
	p, drawn := plot(nil)
	if p.Bounds != (Box{-100, -100, 100, 100}) || p.Unplaced != 1 || p.Placed != g.Len()-1 || p.Drawn != len(drawn) || p.Drawn > maxDots || p.Drawn < 1000 {
		t.Errorf("bounds %v, %d placed, %d not, %d drawn", p.Bounds, p.Placed, p.Unplaced, p.Drawn)
	}
	if drawn[g.Shark.String()] != [2]float64{8, 4} || !slices.Equal(p.Selected, []float64{100, 100}) {
		t.Errorf("the shark is at %v, and the selection at %v", drawn[g.Shark.String()], p.Selected)
	}
	_, drawn = plot(&Box{0, 0, 30, 30})
	for e := range g.Entities(nil) {
		at, _ := g.BodyPosition(e)
		if _, ok := drawn[e.String()]; ok != (at.X >= 0 && at.X <= 30 && at.Y >= 0 && at.Y <= 30) {
			t.Fatalf("%v at %v: drawn is %t", e, at, ok)
		}
	}
}

func TestHugeValuesShortenAPageAndAreCutOff(t *testing.T) {
	m := &desc.Module{Name: "g", Templates: []*desc.Template{{Name: "g.Giant"}}}
	for i := range 5 {
		r := &desc.Record{Name: fmt.Sprint("g.F", i), Fields: []*desc.Field{{Name: "Cells", TypeName: "uint8", Count: 65535}}}
		m.Fragments, m.Templates[0].Parts = append(m.Fragments, r), append(m.Templates[0].Parts, desc.Part{Fragment: r.Name})
	}
	w := ecs.NewWorld(must(desc.Link(m)))
	w.Spawn(ecs.TemplateNamed("g.Giant"))
	w.Spawn(ecs.TemplateNamed("g.Giant"))
	page := must(Of(w, w).Search("", 0, 50))
	if page.Total != 2 || len(page.Items) != 1 {
		t.Fatalf("the page has %d of %d", len(page.Items), page.Total)
	}
	if f := page.Items[0].Fragments; len(f[0].Parts[0].Parts) != 65535 || !strings.Contains(f[4].String(), "too many to show") {
		t.Errorf("the first fragment has %d cells, and the last is %.40s", len(f[0].Parts[0].Parts), f[4])
	}
}

func TestTheGamesOwnEntitiesComeFirst(t *testing.T) {
	module := func(name string) *desc.Module {
		return &desc.Module{
			Name: name, Fragments: []*desc.Record{{Name: name + ".Mark"}},
			Templates: []*desc.Template{{Name: name + ".One", Parts: []desc.Part{{Fragment: name + ".Mark"}}}},
		}
	}
	w := ecs.NewWorld(must(desc.Link(module("game"), module("aid"))))
	w.Spawn(ecs.TemplateNamed("aid.One"))
	w.Spawn(ecs.TemplateNamed("game.One"))
	for offset, want := range []string{"Mark", "aid.Mark"} {
		if got := must(Of(w, w).Search("Mark", offset, 1)).Items[0].Fragments[0].Name; got != want {
			t.Errorf("result %d has %s, want %s", offset, got, want)
		}
	}
}
