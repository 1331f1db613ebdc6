package kernel_test

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Each example gives the fields that are not zero beforehand, and those that change.
var examples = []struct{ source, before, changed string }{
	{move, "Position.X=1 Velocity.X=0.5 Velocity.Y=-2", "Position.X=1.5 Position.Y=-2"},
	{"body.motion *= body.motion.x; gear.max_hp = MaxUnits", "Body.Motion.X=2 Body.Motion.Y=3", "Body.Motion.X=4 Body.Motion.Y=6 Gear.MaxHp=64"},
	{"core.Body.Mass = 2; Body.Life = 3; Transform.Location.X = core.Limit", "", "core.Body.Mass=2 Body.Life=3 core.Transform.Location.X=7"},
	{"Out.Float32A = 1.0 / 60; Out.Float32B = 1 / 2; Out.Float64A = sqrt(2); Out.Float64B = floor(-2.5) + abs(-1) / 2.0", "",
		"Out.Float32A=0.016666668 Out.Float64A=1.4142135623730951 Out.Float64B=-2.5"},
	{"Out.Int32A = clamp(9, 1, 4) + lerp(2, 10, 0.25); Out.Int32B = 1<<4 | ^-2; Out.Float32A = min(3, 2.5, 7); Out.BoolA = 1 < 2", "",
		"Out.Int32A=8 Out.Int32B=17 Out.Float32A=2.5 Out.BoolA=1"},
	{"Out.Float32A = float32(16777216) + 1 + 1; Out.Float32B = -float32(0); Out.Uint8A = Slot * 200", "", "Out.Float32A=16777216 Out.Float32B=-0 Out.Uint8A=144"},
	{"Out.Int32A = int32(1e20); Out.Int32B = int32(-2.9); Out.Uint8A = uint8(In.Float32A); Out.Int16A = int16(In.Float64A)",
		"In.Float32A=NaN Out.Uint8A=1 In.Float64A=-Inf", "Out.Int32A=2147483647 Out.Int32B=-2 Out.Uint8A=0 Out.Int16A=-32768"},
	{"Out.Int32A /= 0; Out.Int32B %= In.Int32A; Out.Int8A /= In.Int8A; Out.Uint8A = 1 / 0", "Out.Int32A=5 Out.Int32B=5 Out.Int8A=-128 In.Int8A=-1 Out.Uint8A=1",
		"Out.Int32A=0 Out.Int32B=0 Out.Uint8A=0"},
	{"Out.Float32A = min(In.Float32B, In.Float32A); Out.Float32B = max(In.Float32A, 0); Out.Float64A = clamp(In.Float64A, 1, 2)",
		"In.Float32A=-0 Out.Float32B=1 In.Float64A=NaN", "Out.Float32A=-0 Out.Float32B=0 Out.Float64A=NaN"},
	{"Out.Int32A <<= In.Int8A; Out.Int32B >>= In.Int8A; Out.ButtonsA = ButtonsJump << In.Uint8A &^ ^ButtonsDuck",
		"Out.Int32A=1 Out.Int32B=-9 In.Int8A=-1 In.Uint8A=2", "Out.Int32A=0 Out.Int32B=-1 Out.ButtonsA=4"},
	{"Out.Solid = normalize(In.Solid); Out.Flat = normalize(In.Flat); Out.Float32A = cross(In.Flat, vec2{Y: 2})", "Out.Solid.X=1 In.Flat.X=3 In.Flat.Y=4",
		"Out.Solid.X=0 Out.Flat.X=0.6 Out.Flat.Y=0.8 Out.Float32A=6"},
	{"s := Gear.Home; s.Wait++; Gear.Stops[1] = s; Gear.Turn = quat{0, 1, 0, 0}; Gear.Lit[TeamRed] = s != Gear.Home; Gear.Ammo[Slot]--", "Gear.Home.Far=2 Gear.Turn.W=1",
		"Gear.Stops[1].Wait=1 Gear.Stops[1].Far=2 Gear.Turn.Y=1 Gear.Turn.W=0 Gear.Lit[1]=1 Gear.Ammo[2]=65535"},
	{"Position = Position{X: Velocity.Y}; a := Gear.Ammo; a[0] = a[1]; Gear.Ammo = a", "Position.Y=1 Velocity.Y=3 Gear.Ammo[1]=9", "Position.X=3 Position.Y=0 Gear.Ammo[0]=9"},
	{"Route.Ammo[3] = 2; Route.At += Match.Wind; Route.Speed = Target.Range", "core.Match.Wind.Y=5 Target.Range=1", "Route.Ammo[3]=2 Route.At.Y=5 Route.Speed=1"},
	{"if Target.Who != none && Out.TemplateA == none { Out.EntityA, Out.EntityB = Target.Who, Rules.EntityA }", "Target.Who=4294967296 Rules.EntityA=8589934593",
		"Out.EntityA=4294967296 Out.EntityB=8589934593"},
	{"const k = 0.1; var x, y float64; var z = k; x = k; { x := 2; x++; Out.Int32A = x }; if y := x + y; y > 0 { Position.X = y }; Body.Life, _ = z, y", "",
		"Out.Int32A=3 Position.X=0.1 Body.Life=0.1"},
	{"old := Body.Life; Body.Life = 1; Body.Motion.X += old", "Body.Life=5", "Body.Life=1 Body.Motion.X=5"},
	{"Out.Int32A = 1; a, b := 2, 3; b, c := a, b; Out.Int32B = a*100 + b*10 + c", "", "Out.Int32A=1 Out.Int32B=223"},
	{`i, lo, hi, cols, rows, support, unsafe, u, t, g, bodyLife, float32_, TeamRed_, min, length := Body.Life, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
	  k18KernelPortable, k18KernelVector, Team, detmath, AX := Rules.Int32A, Rules.Int32A, In.TeamA, length(In.Solid), Rules.Int32A
	  if core := core.ModeWalk; core == In.ModeA && Team != TeamRed {
	    Out.Int32A = min(lo+hi+cols+rows+support+unsafe+u+t+g+bodyLife+float32_+TeamRed_+min+length, 999) + k18KernelPortable + k18KernelVector + AX
	    Body.Life = i + detmath
	  }`, "Body.Life=1 In.Solid.Z=2 Rules.Int32A=1000", "Out.Int32A=3105 Body.Life=3"},
	{"range, Range := Target.range, 2\nvar type int32\ntype++\nBody.Life = range\nOut.Int32A = Range*10 + type", "Target.Range=3", "Body.Life=3 Out.Int32A=21"},
	{"for i, v := range Notes.Items { if v < 0 { continue }; Out.Int32A += v * (i + 1) }; Notes.Items[3] = 9; Out.Int32B = len(Notes.Items)",
		"Notes.Items.len=3 Notes.Items[0]=5 Notes.Items[1]=-1 Notes.Items[2]=2 Notes.Items[3]=100", "Out.Int32A=11 Out.Int32B=3"},
	{"Gear.Heat[In.Int8A] = 1; Notes.Many[In.Int64A] = 1; Body.Life = Gear.Heat[In.Int8A]; _, Out.BoolA = Heat[7]; _, Out.BoolB = Heat[6]",
		"In.Int8A=-1 In.Int64A=4294967296 Body.Life=3", "Body.Life=0 Out.BoolB=1"},
	{"n := 0; for range 3 { for range min(n, 8) { Out.Int32A++ }; n += 5 }; for range len(Notes.Long) / 2 { Out.Int32B++ }", "Notes.Long.len=7", "Out.Int32A=13 Out.Int32B=3"},
	{"for i := range 9 { switch { case i == 1: break; case i == 3: return; default: Out.Int32A++ }; Out.Int32B++ }", "", "Out.Int32A=2 Out.Int32B=3"},
	{"Body.Motion.ZX = In.Solid.XY; Out.Cell = ivec2(In.Solid.XY * 1.5) % 2; Out.Solid = quat(0, 0, 1, 0) * In.Solid", "In.Solid.X=1 In.Solid.Y=2 In.Solid.Z=3",
		"Body.Motion.Z=1 Body.Motion.X=2 Out.Cell.X=1 Out.Cell.Y=1 Out.Solid.X=-1 Out.Solid.Y=-2 Out.Solid.Z=3"},
	{"Out.Float32A = round(-2.5); Out.Float64A = ceil(In.Float64A); Out.Int8A = sign(In.Int8A); Out.Float32B = exp(Rules.Float32A * dt)", "In.Float64A=-0.5 In.Int8A=-128",
		"Out.Float32A=-3 Out.Float64A=-0 Out.Int8A=-1 Out.Float32B=1"},
	{"unused := Body.Motion; Body.Life = Body.Life", "", ""},
}

// The conditions are evaluated on conditionState.
var (
	conditionState = "Rules.Int32A=9 core.Match.Mode=1 core.Match.Wind.X=3 core.Match.Wind.Y=4"
	conditions     = []struct {
		source string
		want   bool
	}{
		{"Rules.Int32A < 10", true},
		{"rules.int32_a / Rules.Int32B != 0 || !Hard", false},
		{"core.Match.Mode == core.ModeSwim && length(Match.Wind) == 5", true},
		{"normalize(Match.Wind).Y > Gravity * 2", false},
		{"sin(Match.Wind.X) > 0 && Rules.Cell.YX == ivec2{}", true},
		{"true // always", true},
	}
)

// assign gives all rows the values of some fields, such as "Gear.Stops[1].Wait=2". A list's length is its field len.
func assign(t *testing.T, memory [][]byte, fields string) [][]byte {
	t.Helper()
	memory = cloneMemory(memory)
	for field := range strings.FieldsSeq(fields) {
		name, text, _ := strings.Cut(field, "=")
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		in, typ, offset := locate(name)
		bits := uint64(int64(f))
		if typ.Kind == desc.KindFloat {
			bits = floatBits(typ, f)
		}
		for row := range uint64(regions[in].count) {
			scalar{typ, part(element(memory, in, row), offset, typ)}.set(bits)
		}
	}
	return memory
}

// locate returns the region of a scalar, and where it is in each of its values.
func locate(name string) (in int, t *desc.Type, offset int) {
	b := bindings[slices.IndexFunc(bindings, func(b kernel.Binding) bool { return strings.HasPrefix(name, goName(b.Record.Name)+".") })]
	t = b.Record.Type
	for _, step := range strings.FieldsFunc(name[len(goName(b.Record.Name)):], func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if i, err := strconv.Atoi(step); err == nil {
			t, offset = t.Elem, offset+itemsOffset(t)+i*t.Elem.Size
		} else if step == "len" {
			t = u16
		} else {
			t, offset = t.Record.Field(step).Type, offset+t.Record.Field(step).Offset
		}
	}
	for i, column := range slices.Backward(b.Record.Columns) {
		if column.Offset <= offset {
			return b.Column + i, t, offset - column.Offset
		}
	}
	return b.Column, t, offset
}

func TestExamplesGiveTheirKnownValues(t *testing.T) {
	t.Parallel()
	var (
		specs []kernel.Spec
		jobs  []job
		whens []string
	)
	for i, e := range examples {
		specs = append(specs, spec(fmt.Sprint("k", i), e.source))
		jobs = append(jobs, job{Kernel: i, Regions: assign(t, zeroMemory(), e.before), Ranges: [][2]int{{1, 20}}})
	}
	for _, c := range conditions {
		whens = append(whens, c.source)
	}
	dir, _ := scratch(t, specs, whens)
	outcomes := runJobs(t, dir, append(jobs, job{Regions: assign(t, zeroMemory(), conditionState)}))
	for i, e := range examples {
		before := jobs[i].Regions
		if fault := verify(jobs[i], outcomes[i], &machine{before: before, after: assign(t, before, e.changed), outside: cloneMemory(before)}); fault != "" {
			t.Errorf("%s\n%s", e.source, fault)
		}
	}
	for i, c := range conditions {
		if got := outcomes[len(jobs)].When[i]; got != c.want {
			t.Errorf("%s is %t", c.source, got)
		}
	}
	goTool(t, dir, &bytes.Buffer{}, "vet", ".")
}
