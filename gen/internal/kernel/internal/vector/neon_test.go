package vector_test

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/neon"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// everyOperation returns a program for each operation and conversion on each type that has it.
func everyOperation() (programs []*form.Program) {
	field := func(t *desc.Type, column int) *form.Var {
		return &form.Var{Type: t, Source: &form.Source{Index: column, Type: t}}
	}
	add := func(e *form.Expr) {
		programs = append(programs, &form.Program{Body: []form.Stmt{&form.Assign{Targets: []*form.Var{field(e.Type, 0)}, Values: []*form.Expr{e}}}})
	}
	numbers := strings.Fields("float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64")
	for _, name := range numbers {
		t := desc.Builtin(name)
		a, b := form.Read(field(t, 1)), form.Read(field(t, 2))
		own := []form.Op{form.Sqrt, form.Floor}
		if !vector.IsFloat(t) {
			own = []form.Op{form.AndNot, form.Shl, form.Shr}
			add(op(form.Shl, t, a, number(3)))
			add(op(form.Shr, t, a, number(3)))
		}
		for _, o := range append(own, form.Neg, form.Abs, form.Min, form.Max, form.Add, form.Sub, form.Mul, form.Div) {
			add(op(o, t, a, b))
		}
		for _, o := range []form.Op{form.Eq, form.Ge, form.Gt} {
			add(op(o, form.Bool, a, b))
		}
		for _, to := range numbers {
			add(op(form.Convert, desc.Builtin(to), a))
		}
	}
	return slices.DeleteFunc(programs, func(p *form.Program) bool { return vector.Obstacle(p) != "" })
}

func TestEachNEONWordIsTheInstructionThatItsCommentNames(t *testing.T) {
	file := vector.File{Target: neon.Target}
	for _, p := range everyOperation() {
		file.Add("k", p)
	}
	for seed := range uint64(10) {
		_, p := generate(seed)
		file.Add("k", p)
	}
	assembly := string(file.Text(""))
	words := regexp.MustCompile(`WORD \$0x(\w{8}) // (.*)`).FindAllStringSubmatch(assembly, -1)
	if len(words) != strings.Count(assembly, "WORD") {
		t.Error("a WORD has no comment")
	}
	names := map[string]bool{}
	for _, word := range words {
		bits, _ := strconv.ParseUint(word[1], 16, 32)
		in, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(bits)))
		if got := arm64asm.GNUSyntax(in); err != nil || got != word[2] {
			t.Fatalf("%s is %s: %v", word[0], got, err)
		}
		names[strings.Fields(word[2])[0]] = true
	}
	for _, name := range strings.Fields(`fneg fabs fsqrt frintm fadd fsub fmul fdiv fmin fmax fcmeq fcmge fcmgt add sub mul cmeq cmgt cmhi
		smin smax umin umax sshl ushl bic abs neg shl sshr ushr sxtl sxtl2 uxtl uxtl2 xtn zip1 uzp1 fcvtl fcvtl2 fcvtn scvtf ucvtf
		fcvtzs fcvtzu sqxtn uqxtn umaxp umull umull2 ldr str`) {
		if !names[name] {
			t.Errorf("no kernel uses %s", name)
		}
	}
	if found := regexp.MustCompile(`\b([Rx](1[678]|2[789]|30)|g|V?FML[AS]|fml[as])\b`).FindString(assembly); found != "" {
		t.Errorf("the assembly uses %s", found)
	}
}
