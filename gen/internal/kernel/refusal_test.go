package kernel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// overreaches are mistakes in loops, look-ups, neighbours, effects and reductions.
var overreaches = []mistake{
	{"for Body.Life > 0 { Body.Life-- }", "1:1:", "nothing bounds this loop"},
	{"for i := 0; i < 3; i++ { }", "1:1:", "write for i := range n"},
	{"Body.Life = 0\nfor range Gear.MaxHp { }", "2:11:", "min(Gear.MaxHp, 100)"},
	{"for range 65537 { }", "1:11:", "65536 passes"},
	{"for range 257 {\n  for range 256 { }\n}", "2:13:", "with those around it"},
	{"for range len(Heat) { }", "1:11:", "bounds this loop"},
	{"for range Heat { }", "1:11:", "min(len(Heat), 100)"},
	{"for range min(Gear.MaxHp, 8) - 1 { }", "1:11:", "bounds this loop"}, // the least int32 would wrap around
	{"n := 3\nn = Gear.MaxHp\nfor range n { }", "3:11:", "bounds this loop"},
	{"n := 3\nfor range 2 {\n  for range n { }\n  n = Gear.MaxHp\n}", "4:3:", "bounds a loop above"},
	{"for range Body.Life { }", "1:11:", "range over an integer"},
	{"for i, v := range 3 { }", "1:8:", "gives one value"},
	{"for Gear.MaxHp = range 3 { }", "1:1:", "use :="},
	{"for Gear.MaxHp := range 3 { }", "1:5:", "write a name"},
	{"if true { break }", "1:11:", "not in a loop"},
	{"switch { default: continue }", "1:19:", "not in a loop"},
	{"for range 3 { break outer }", "1:15:", "no labels"},
	{"switch { case true: fallthrough; default: }", "1:21:", "no fallthrough"},
	{"switch { default: ; default: }", "1:21:", "has a default already"},
	{"switch {" + strings.Repeat("case In.BoolA: Body.Life++\n", 301) + "}", "1:1:", "more than 300 cases"},
	{strings.Repeat("if In.BoolA { return }\n", 301) + "Body.Life++", "1:1:", "more than 300 cases, early exits"},
	{"switch In.TeamA { case core.ModeSwim: }", "1:24:", "where game.Team is needed"},

	{"Body.Life = Hidden[self].X", "1:13:", "list it under lookup"},
	{"_, ok := Cloak[self]", "1:10:", "which it writes"},
	{"Body.Life = Post[3].At.X", "1:18:", "where entity is needed"},
	{"Post[self].At.X = 1", "1:1:", "another entity's"},
	{"p, ok := Post[self]", "1:10:", "name one part"},
	{"Kinds[0].At.X = 1", "1:1:", "is an asset"},
	{"x := Heat", "1:6:", "take an element or its len"},
	{"Heat[0] *= 2", "1:1:", "cannot take *="},
	{"Notes.Items[4] = 1", "1:13:", "use 0 to 3"},
	{"Gear.MaxHp = len(Body.Motion)", "1:14:", "use length"},
	{"x := Mates", "1:6:", "loop over it"},
	{"for m := range Mates { m.In.Int8A = 1 }", "1:24:", "another entity's"},
	{"for m := range Mates { Body.Life = m.Post.At.X }", "1:38:", "list that fragment under its read"},
	{"for i, m := range Mates { }", "1:8:", "gives one value"},

	{"emit(Stop{})", "1:6:", "does not declare under emit"},
	{"emit()", "1:1:", "write emit(Event{…})"},
	{"add(Hidden{})", "1:5:", "does not declare under add"},
	{"remove(self, Hidden)", "1:14:", "does not declare Hidden under remove"},
	{"spawn(Soldier{})", "1:7:", "does not declare Soldier under spawn"},
	{"spawn(Grunt{Hidden: Hidden{}})", "1:13:", "not a fragment with fields of Grunt"},
	{"toggle(Body, true)", "1:8:", "is no toggle"},
	{"toggle(self, Shield, true)", "1:14:", "lookup's write"},
	{"despawn(1)", "1:9:", "where entity is needed"},
	{"x := despawn()", "1:6:", "has no value"},
	{"Tally.Int32A = 1", "1:1:", "every row would set"},
	{"Tally.Int32A *= 2", "1:1:", "rows run in no order"},
	{"Tally.Int32A++\nTally.Int32A |= 1", "2:1:", "use a field for each"},
	{"Tally.Int32A++\nGear.MaxHp = Tally.Int32A", "2:14:", "read it in a later system"},
	{"Tally.Counts[int32(length(vec2{1, 0}))] = Tally.Counts[int32(length(vec2{2, 0}))] + 1", "1:1:", "every row would set"},

	{"Position.X = sin(Position.Y)", "1:14:", "needs float32"},
	{"Body.Life = atan2(dt)", "1:13:", "takes 2"},
	{"Body.Life = random(1)", "1:13:", "write random()"},
	{"Body.Life = fromBits(1)", "1:13:", "unknown function"},
	{"Body.Life = Half(1)", "1:13:", "write core.Half"},
	{"x := Mode(1)", "1:6:", "write core.Mode"},
	{"var x Mode", "1:7:", "write core.Mode"},
	{"Body.Motion = In.Flat.XYZ", "1:23:", "no field XYZ"},
	{"Body.Motion = vec3(In.Flat, In.Flat)", "1:15:", "takes 3 axes, not 4"},
	{"Gear.Turn *= 2", "1:1:", "multiplies a quat or a vec3"},
	{"Out.Cell *= 0.5", "1:13:", "not a whole number"},
}

// The limit may fall anywhere, and nothing after it may be dropped in silence.
func TestAKernelPastItsLimitIsAlwaysRefused(t *testing.T) {
	for _, line := range []string{"Gear.Stops[In.Int8A].Far = 1\n", "Body.Life = sin(Body.Life)\n"} {
		for padding := range 12 {
			source := strings.Repeat("Out = Out\n", 210) + strings.Repeat("x := 1\nx++\n", min(padding, 1)) + strings.Repeat("_ = dt\n", padding) + strings.Repeat(line, 400)
			if _, errs := kernel.Compile(spec("k", source)); len(errs) != 1 || !strings.Contains(errs[0].Message, "too large") {
				t.Errorf("%s after %d: %.200s", line, padding, report(errs))
			}
		}
	}
}

func TestEffectsAndLookUpsNeedTheirDeclarations(t *testing.T) {
	for _, m := range []mistake{
		{"if true {\n  despawn()\n}", "2:3:", "despawn: true"},
		{"spawn(In.TemplateA)", "1:7:", "the word template"},
		{"Body.Life = Heat[0]", "1:13:", "declare it under read or write"},
		{"Body.Life = Body[self].Life", "1:13:", "which it writes"},
	} {
		s := spec("k", m.source)
		s.System = &desc.System{Query: system.Query, LookupRead: []string{"game.Body"}}
		_, errs := kernel.Compile(s)
		m.check(t, errs)
	}
}

// withFunctions returns a spec whose schema has the functions F0, F1 and so on.
func withFunctions(source string, functions ...string) kernel.Spec {
	var all []*desc.Function
	for i, text := range functions {
		all = append(all, &desc.Function{Name: fmt.Sprint("game.F", i), Source: text})
	}
	return specIn(makeSchema(all...), "k", source)
}

func TestAFunctionsMistakeIsReportedInItsText(t *testing.T) {
	for _, m := range []mistake{
		{"func(x float32) float32 {\n  return F0(x)\n}", "2:10:", "F0 calls itself"},
		{"func(x float32) float32 {\n  return 1 + F1(x)\n}", "2:14:", "in F1, F0 calls itself"},
		{"func(x float32) float32 {\n  if x > 0 { return 1 }\n}", "3:1:", "can come to its end"},
		{"func(x int8) int8 { for range 3 { return 1 } }", "1:46:", "can come to its end"},
		{"func(n int32) int32 { for range n { }; return n }", "1:33:", "bounds this loop"},
		{"func(x float32) { }", "1:17:", "must return something"},
		{"func(x float32) (a, b bool) { return true }", "1:31:", "give each name one"},
		{"func(x float32) float32 { return x * dt }", "1:38:", "pass it as an argument"},
		{"func(x float32) float32 { return Body.Life }", "1:34:", "pass what it needs"},
		{"func(x float32) float32 { return Heat[0] }", "1:34:", "pass what it needs"},
		{"func(x float32) float32 { return random() }", "1:34:", "only a kernel can draw"},
		{"func(e entity) bool { despawn(e); return true }", "1:23:", "is pure"},
		{"func(x int) int32 { return 1 }", "1:8:", "use int32 or int64"},
		{"func(x ...int32) int32 { return 1 }", "1:8:", "unknown type"},
		{"func(n Notes) int32 { return 1 }", "1:8:", "name one part"},
		{"x + 1", "1:1:", "a function is written as"},
	} {
		s := withFunctions("", m.source, "func(x float32) float32 { return F0(x) }")
		_, errs := kernel.Function(s, s.Schema.Lookup("game.F0").Function)
		m.check(t, errs)
	}
}

func TestAMistakeInACallIsReportedThere(t *testing.T) {
	for _, m := range []mistake{
		{"Body.Life = F0(1, 2)", "1:13:", "takes 1 arguments, not 2"},
		{"Body.Life = F0(In.Int8A)", "1:16:", "convert it"},
		{"Body.Life = F1()", "1:13:", "has 2 results"},
		{"F0(1)", "1:1:", "assign it"},
		{"Body.Life = F0", "1:13:", "call it"},
		{"for range 300 {\n  Body.Life = F0(1)\n}", "2:15:", "in F0, nothing in the schema bounds this loop"},
	} {
		_, errs := kernel.Compile(withFunctions(m.source, "func(x float32) float32 { for range 300 { x++ }; return x }", "func() (a, b float32) { return }"))
		m.check(t, errs)
	}
}

// Each function calls the one before it twice, so the last stands for 2^60 copies of the first.
func TestInliningThatExplodesIsRefused(t *testing.T) {
	for _, first := range []string{"func(x float32) float32 { return x }", "func(x float32) float32 {" + strings.Repeat("{};", 20000) + "return x }"} {
		functions := []string{first}
		for i := range 60 {
			functions = append(functions, fmt.Sprintf("func(x float32) float32 { return F%d(x) + F%[1]d(x) }", i))
		}
		m := mistake{"Body.Life = F60(dt)", "1:13: the kernel is too large", ""}
		_, errs := kernel.Compile(withFunctions(m.source, functions...))
		m.check(t, errs)
	}
}
