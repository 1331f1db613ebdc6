package gen

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const baseSchema = `constructor: NewSystems
enums: {Team: [Red, Blue]}
structs: {Tag: {fields: {Text: {type: string, max: 4, default: hi}}}}
fragments: {Health: {fields: {Points: int32}}}
singletons: {Runs: {fields: {Count: int32}}}
archetypes: {Unit: {fragments: [Health], defaults: {Health: {Points: 10}}}}
systems: {Count: {write: [Runs]}}
constants: {Two: 2}
functions: {Twice: "func(n int32) int32 { return n * Two }"}
`

// In the diamond, game imports left and right, which both import base.
func diamond() map[string]string {
	return map[string]string{
		"base/s.yaml": baseSchema,
		"base/base.go": `package base
type systems struct{}
func NewSystems() Systems { return systems{} }
func (systems) Count(s CountSystem) { s.Runs().Count++ }
`,
		"left/s.yaml": "imports: [example.com/down/base]\nsystems: {Heal: {write: [base.Health], kernel: Health.Points += 1}}",
		"right/s.yaml": "imports: [example.com/down/base]\nsystems: {Double: {write: [base.Health], kernel: Health.Points = Doubled(Health.Points)}}\n" +
			"functions: {Doubled: 'func(n int32) int32 { return base.Twice(n) }'}",
		"game/a.yaml": `imports: [example.com/down/right, example.com/down/left]
fragments: {Health: {fields: {Side: {type: base.Team, default: Blue}, Tag: base.Tag, Bonus: {type: int32, count: base.Team, default: {Red: 3}}}}}`,
		"game/b.yaml": `archetypes: {Hero: {from: base.Unit, fragments: [Health]}}
systems: {Reward: {write: [Health], read: [base.Health], before: [right.Double], kernel: "Health.Bonus[base.TeamBlue] = right.Doubled(base.Health.Points) / 2"}}`,
		"game/main.go": `package main
import "fmt"
func main() {
	w := NewWorld()
	hero := DefaultHero()
	e := w.SpawnHero(hero)
	NewSchedule(w, nil).Step()
	points, _ := w.Base.HealthPoints(e)
	own, _ := w.Health(e)
	fmt.Print(hero.BaseHealth, points, own.Side, own.Tag.Text, own.Bonus, w.Left.Base.Runs().Count, w.Left.Base == w.Right.Base, Schema().Fingerprint)
}
`,
	}
}

func TestDiamondOfModulesSharesOneWorld(t *testing.T) {
	dir := downstream(t, diamond())
	if err := generateIn(filepath.Join(dir, "left")); err == nil || !strings.Contains(err.Error(), "run go generate there first") {
		t.Errorf("importing a package that is not generated gave %v", err)
	}
	mustGenerate(t, dir, "base", "left", "right", "game")
	p, err := Load([]string{filepath.Join(dir, "game/a.yaml"), filepath.Join(dir, "game/b.yaml")}, "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := goCommand(t, dir, "run", "./game"), fmt.Sprint("{10} 22 Blue hi [3 11] 1 true ", p.Schema.Fingerprint); got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	// Code compiled against an older layout of an import must not run.
	writeFiles(t, dir, map[string]string{"base/s.yaml": strings.Replace(baseSchema, "{Points: int32}", "{Extra: int64, Points: int32}", 1)})
	mustGenerate(t, dir, "base")
	cmd := exec.Command("go", "run", "./game")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "base.Health has changed since") {
		t.Errorf("stale importers gave %v: %s", err, out)
	}
}

func TestHundredsOfFragmentsStayApart(t *testing.T) {
	var schema, adds, checks strings.Builder
	for i := range 260 {
		fmt.Fprintf(&checks, "if !w.HasF%d(all) || w.HasF%[1]d(one) != (%[1]d == 256) { println(%[1]d) }\n", i)
		if i%64 > 1 { // tags compile quickly, so only those at the likely boundaries have a value
			fmt.Fprintf(&schema, "  F%d: {}\n", i)
			fmt.Fprintf(&adds, "w.AddF%d(all)\n", i)
			continue
		}
		fmt.Fprintf(&schema, "  F%d: {fields: {V: int16}}\n", i)
		fmt.Fprintf(&adds, "w.AddF%d(all, F%[1]d{%[1]d})\n", i)
		fmt.Fprintf(&checks, "if v, _ := w.F%dV(all); v != %[1]d { println(%[1]d) }\n", i)
	}
	dir := downstream(t, map[string]string{
		"s.yaml": "fragments:\n" + schema.String() + "archetypes: {One: {fragments: [F256]}}\nqueries: {Q: {read: [F256], without: [F0, F64]}}",
		"main.go": "package main\nfunc main() {\nw := NewWorld()\none, all := w.SpawnOne(One{}), w.SpawnOne(One{})\n" + adds.String() +
			"if err := w.Restore(w.AppendSnapshot(nil)); err != nil { panic(err) }\n" + checks.String() + "print(w.Q().Count())\n}\n",
	})
	mustGenerate(t, dir, ".")
	if got := goCommand(t, dir, "run", "-gcflags=-N -l", "."); got != "1" {
		t.Errorf("got %s", got)
	}
}

func TestFingerprintFollowsMeaningAlone(t *testing.T) {
	const base = "package: game\nstructs: {Inner: {fields: {A: int32}}, Outer: {fields: {In: Inner}}}\nfragments: {F: {fields: {O: Outer, X: float32}}}\n" +
		"archetypes: {T: {fragments: [F]}}\nsystems:\n  S: {write: [F], kernel: F.X += 1}\n  U: {write: [F], kernel: F.X *= 2}\n" +
		"functions: {Next: 'func(n int8) int8 { return n + 1 }'}\n"
	fingerprint := func(old, replacement string) uint64 {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{"s.yaml": strings.Replace(base, old, replacement, 1)})
		p, err := Load([]string{filepath.Join(dir, "s.yaml")}, "")
		if err != nil {
			t.Fatal(err)
		}
		return p.Schema.Fingerprint
	}
	for _, c := range []struct {
		old, replacement string
		same             bool
	}{
		{"A: int32", "A: uint32", false}, {"+= 1", "+= 2", false}, {"S: {", "S: {after: [U], ", false},
		{"n + 1", "n + 2", false}, {"n + 1", "n+1 /* more */", true},
		{"F.X += 1", "F.X+=1 /* step */", true}, {"[F]}}", "[F], capacity: 9}}", true},
	} {
		if same := fingerprint(c.old, c.replacement) == fingerprint("", ""); same != c.same {
			t.Errorf("%q to %q: same fingerprint is %v", c.old, c.replacement, same)
		}
	}
}

func TestKernelsCallTheFunctionsOfABuiltInModule(t *testing.T) {
	dir := downstream(t, map[string]string{
		"lib/s.yaml":  "imports: [navigation]\nsystems: {Home: {write: [navigation.Goal], kernel: \"Goal = navigation.MoveTo(vec3{})\"}}",
		"game/s.yaml": "imports: [example.com/down/lib]",
	})
	mustGenerate(t, dir, "lib", "game")
}
