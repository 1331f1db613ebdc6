package kernel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

func report(errs []kernel.Error) string {
	var lines []string
	for _, e := range errs {
		lines = append(lines, fmt.Sprintf("%d:%d: %s", e.Line, e.Col, e.Message))
	}
	return strings.Join(lines, "\n")
}

// A mistake causes exactly one error, at a position, which says something.
type mistake struct{ source, at, says string }

func (m mistake) check(t *testing.T, errs []kernel.Error) {
	t.Helper()
	if got := report(errs); len(errs) != 1 || !strings.HasPrefix(got, m.at) || !strings.Contains(got, m.says) {
		t.Errorf("%.100s\ngot  %.400s\nwant %s ... %s", m.source, got, m.at, m.says)
	}
}

var mistakes = []mistake{
	{"Position.X += Velocity.X\nVelocity.X = 0", "2:1:", "move it from read to write"},
	{"Body.Life = Hidden.X", "1:13:", "declare it under read or write"},
	{"Out.Int32A = score.Red", "1:14:", "singleton Score: declare it under read"},
	{"if Frozen { Body.Life = 0 }", "1:4:", "with or without"},
	{"Rules.Int32A = 1", "1:1:", "move it from read to write"},
	{"Target.Who = none", "1:1:", "is a relation"},
	{"Target = Target{}", "1:1:", "is a relation"},
	{"Positionn.X = 1", "1:1:", "did you mean Position?"},
	{"Body.Lfie = 1", "1:6:", "did you mean Life?"},
	{"Body.Zzzzzz = 1", "1:6:", "its fields are Location, Motion, Life"},
	{"speed := 1.0\nBody.Life = sped", "2:13:", "did you mean speed?"},
	{"Out.TeamA = TeamRde", "1:13:", "did you mean TeamRed?"},
	{"Out.TeamA = Team.Red", "1:13:", "written like TeamNeutral"},
	{"Out.ModeA = ModeSwim", "1:13:", "write core.ModeSwim"},
	{"Out.ModeA = core.ModeSwam", "1:13:", "did you mean ModeSwim?"},
	{"Body.Life = lengt(Body.Motion)", "1:13:", "did you mean length?"},
	{"Body.Life = math.Sin(dt)", "1:13:", "the functions are abs, acos"},
	{"Body.Life = sqrt", "1:13:", "call it"},
	{"Out.Int32A = int(dt)", "1:14:", "use int32 or int64"},
	{"Out.EntityA = Died.Who", "1:15:", "system written in Go"},
	{"Position.X += Velocity.X * dt", "1:28:", "use dt64"},
	{"Position.X += dt * Velocity.X", "1:15:", "use dt64"},
	{"Body.Motion *= dt64", "1:16:", "use dt"},
	{"Gear.MaxHp -= dt", "1:15:", "count ticks"},
	{"Body.Life += Gear.MaxHp", "1:14:", "convert it with float32(Gear.MaxHp)"},
	{"Body.Motion += 1", "1:16:", "build one with vec3"},
	{"Body.Motion = vec3(1, 2)", "1:15:", "takes 3 values"},
	{"Body.Life = dot(Body.Motion, In.Flat)", "1:30:", "vec2 where vec3 is needed"},
	{"Body.Life = length(dt)", "1:20:", "needs a vec2 or vec3"},
	{"Body.Life = clamp(dt, 1)", "1:13:", "write clamp(x, lo, hi)"},
	{"Gear.Turn += Gear.Turn", "1:1:", "use its fields"},
	{"if Body.Motion < Body.Location { }", "1:4:", "use an axis, or its length"},
	{"if Gear.MaxHp { }", "1:4:", "compare it"},
	{"Body.Life %= 2", "1:1:", "needs integers"},
	{"Out.TeamA++", "1:1:", "convert it"},
	{"Out.TeamA = Team(dt)", "1:13:", "int32 first"},
	{"Out.Uint8A = 256", "1:14:", "does not fit in uint8"},
	{"Gear.MaxHp *= 0.5", "1:15:", "not a whole number"},
	{"Body.Life = 1e39", "1:13:", "does not fit in float32"},
	{"Body.Life = 1 + 1e-99999999", "1:17:", "beyond the range"},
	{"Body.Life = 1.0 / 0", "1:13:", "by zero"},
	{"Body.Life = sqrt(-1)", "1:13:", "negative"},
	{"Out.Uint8A <<= 8", "1:16:", "0 to 7"},
	{"Out.Int64A = 1 << 9999", "1:14:", "from 0 to 512"},
	{"Gear.Ammo[3] = 1", "1:11:", "use 0 to 2"},
	{"Gear.Ammo[Body.Life] = 1", "1:11:", "must be an integer"},
	{"x := Notes.Items", "1:6:", "take its len, or an element"},
	{"m := Notes.Many", "1:6:", "name one part"},
	{"dt = 1", "1:1:", "cannot be assigned"},
	{"x := 1\nx := 2", "2:1:", "use ="},
	{"Body.Life := 2", "1:1:", "use ="},
	{"x, y := 1\nBody.Life = x + y", "1:1:", "give each name one"},
	{"x := none", "1:6:", "none has no type"},
	{"const k = dt", "1:11:", "with :="},
	{"Body.Life + 1", "1:1:", "assign it"},
	{"for {}", "1:1:", "nothing bounds this loop"},
	{"if true { return 1 }", "1:11:", "returns nothing"},
	{`Body.Life = "é" // é`, "1:13:", "not in the kernel language"},
	{"/* é */ Zzzzzz = 1", "1:9:", "unknown name"},
	{"//line other.go:50\nZzzzzz = 1", "2:1:", "unknown name"},
	{"Body.Life = 1 # note", "1:15:", "starts with //"},
	{"Body.Life = \n", "1:12:", "ends too early"},
	{"Body.Life = 1\nBody.Life = = 2", "2:13:", "expected operand"},
	{"if true {\n  Body.Life = 1\n", "1:9:", "never closed"},
	{"}\nfunc f() {", "1:1:", "closes nothing"},
	{"// nothing\n", "1:1:", "no code"},
	{strings.Repeat("Body.Life++\n", 6000), "1:1:", "exceeds 65536 bytes"},
	{"x := " + strings.Repeat("(", 9000), "1:206:", "too deeply"},
	{"x := dt" + strings.Repeat("+dt", 9000), "1:6:", "too deeply"},
	{strings.Repeat("Out = Out\n", 1000), "218:", "too large"},
}

func TestAMistakeGivesOneErrorWithItsPlaceAndRemedy(t *testing.T) {
	for _, m := range slices.Concat(mistakes, overreaches) {
		k, errs := kernel.Compile(spec("k", m.source))
		if m.check(t, errs); k != nil {
			t.Errorf("%.100s compiles", m.source)
		}
	}
}

func TestAllMistakesAreReportedInOneRun(t *testing.T) {
	_, errs := kernel.Compile(spec("k", "v := Body.Motoin\nif v.X > Limt {\n\tVelocity.X = dt6\n}\n"))
	want := `1:11: Body has no field Motoin: did you mean Motion?
2:10: unknown name Limt: check its spelling, or declare it
3:2: the system only reads Velocity: move it from read to write
3:15: unknown name dt6: did you mean dt?`
	if got := report(errs); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAConditionIsABoolOverSingletons(t *testing.T) {
	for _, m := range []mistake{
		{"Score.Red", "1:1:", "compare it"},
		{"Score.Red < dt", "1:13:", "cannot read dt"},
		{"Body.Life > 0", "1:1:", "has no entity"},
		{"Scor.Red > 0", "1:1:", "did you mean Score?"},
		{"random() < 0.5", "1:1:", "only a kernel can draw"},
		{"self != none", "1:1:", "unknown name"},
		{"Score.Red = 0", "1:11:", "expected '=='"},
		{"", "1:1:", "no code"},
	} {
		_, errs := kernel.Condition(conditionSpec("c", m.source))
		m.check(t, errs)
	}
}

func FuzzCompile(f *testing.F) {
	for _, m := range slices.Concat(mistakes, overreaches) {
		if len(m.source) < 200 {
			f.Add(m.source)
		}
	}
	for _, e := range examples {
		f.Add(e.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if code, errs := kernel.Condition(conditionSpec("c", source)); (code == nil) == (errs == nil) {
			t.Fatalf("the condition gives %v and %v", code, errs)
		}
		formatted := kernel.Format(source)
		_, errs := kernel.Compile(spec("k", source))
		for _, e := range errs {
			if e.Line < 1 || e.Line > strings.Count(source, "\n")+1 || e.Col < 1 || e.Message == "" {
				t.Fatalf("the error is %+v", e)
			}
		}
		if errs == nil && len(source) < 1<<14 { // spaces may take a longer one over the limit
			requireSameCode(t, source, formatted)
		}
	})
}
