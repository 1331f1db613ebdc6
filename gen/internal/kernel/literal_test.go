package kernel_test

import (
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestALiteralCannotLeaveOutAFieldThatHasADefault(t *testing.T) {
	unit := record("game.Unit", "Life uint8", "Age uint8", "Turn quat")
	unit.Fields[0].Default, unit.Fields[1].Default = []byte{100}, []byte{0}
	m := &desc.Module{Name: "game", Fragments: []*desc.Record{unit}}
	for source, missing := range map[string]string{
		"Unit = Unit{}":                          "Life",
		"Unit = Unit{Age: 1, Turn: Unit.Turn}":   "Life",
		"Unit = Unit{Life: 1}":                   "Turn",
		"Unit.Turn = quat{Z: 1}":                 "W",
		"Unit = Unit{Life: 0, Turn: quat{W: 1}}": "",
	} {
		_, errs := compiled(t, m, source, false)
		if missing == "" && errs != nil || missing != "" && (len(errs) != 1 || !strings.Contains(errs[0].Message, "leaves out "+missing)) {
			t.Errorf("%s: got %v, want an error for %q", source, errs, missing)
		}
	}
}
