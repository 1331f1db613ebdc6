package kernel_test

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

// everyOperation returns kernels that apply each operator and conversion to each type that has it.
func everyOperation() (sources []string) {
	numbers := scalarTypes[:10]
	field := func(t string) string { return strings.ToUpper(t[:1]) + t[1:] }
	for _, t := range numbers {
		forms := []string{"A + B", "A - B", "A * B", "A / B", "-A", "min(A, B)", "max(A, B)"}
		if t[0] == 'f' {
			forms = append(forms, "sqrt(A)", "floor(A)")
		} else {
			forms = append(forms, "A &^ B", "A << 3", "A >> 3", "A << In.Uint8A", "A >> In.Uint8A")
		}
		if t[0] != 'u' {
			forms = append(forms, "abs(A)")
		}
		for _, from := range numbers {
			forms = append(forms, t+"(In."+field(from)+"A)")
		}
		operands := "A, B := In." + field(t) + "A, In." + field(t) + "B\n"
		for _, f := range forms {
			sources = append(sources, operands+"Out."+field(t)+"A = "+f+"\nif A == B || A >= B && A > B { Out."+field(t)+"B = A / B }")
		}
	}
	return sources
}

func TestEachWordIsTheInstructionThatItsCommentNames(t *testing.T) {
	t.Parallel()
	var sources []string
	for _, source := range everyOperation() {
		if strings.Contains(source, "nt64B") { // which cannot be divided
			source = strings.Replace(source, "= A / B }", "= A }", 1)
		}
		sources = append(sources, source)
	}
	assembly := string(emit(t, append(sources, randomSources(20)...)...)["ecs_kernels_arm64.gen.s"])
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
		fcvtzs fcvtzu sqxtn uqxtn umaxp ldr str`) {
		if !names[name] {
			t.Errorf("no kernel uses %s", name)
		}
	}
	if found := regexp.MustCompile(`\b([Rx](1[678]|2[789]|30)|g|V?FML[AS]|fml[as])\b`).FindString(assembly); found != "" {
		t.Errorf("the assembly uses %s", found)
	}
}
