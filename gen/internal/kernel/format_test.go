package kernel_test

import (
	"bytes"
	"maps"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

func requireSameCode(t *testing.T, source, formatted string) {
	t.Helper()
	if !maps.EqualFunc(emit(t, source), emit(t, formatted), bytes.Equal) {
		t.Errorf("%q compiles to other code than %q", formatted, source)
	}
	if again := kernel.Format(formatted); again != formatted {
		t.Errorf("%q formats again to %q", formatted, again)
	}
}

// The text is in fingerprints, so a change to it makes old snapshots foreign.
func TestFormatDropsCommentsAndLayout(t *testing.T) {
	const want = "v := min(Gear.Heat[1], - - 2); if v > 0 { Body.Life -= v } else { Gear.MaxHp ++ }"
	for _, source := range []string{
		want,
		"// Cool.\r\nv:=min(\r\n\tGear.Heat[ 1 ], /* two */\r\n\t- -2,\r\n)\r\n\r\nif v>0{\r\n  Body . Life-=v;\r\n}else{;Gear.MaxHp++}\r\n",
	} {
		if got := kernel.Format(source); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		requireSameCode(t, source, want)
	}
}

func TestFormatPutsLoopsSwitchesAndEffectsOnOneLine(t *testing.T) {
	const source = `for i, v := range Gear.Heat { // each
		switch (vec2{v, 1}) {
		default:
			continue
		case In.Flat,
			In.Solid.ZY:
			break
		case Out.Flat:
		}
		for range (i + 1) {
			if _, ok := Marked[ self ]; ok {
				emit(Died{
					Who: self,
				})
				return
			}
		}
	}`
	const want = "for i, v := range Gear.Heat { switch (vec2 { v, 1 }) { default : continue; case In.Flat, In.Solid.ZY : break; case Out.Flat : }; " +
		"for range (i + 1) { if _, ok := Marked[self]; ok { emit(Died { Who : self }); return } } }"
	if got := kernel.Format(source); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	requireSameCode(t, source, want)
}

func TestFormatLeavesWhatDoesNotScan(t *testing.T) {
	for _, source := range []string{"x  :=  'ab", "x  = 1 # note", "/* open"} {
		if got := kernel.Format(source); got != source {
			t.Errorf("%q became %q", source, got)
		}
	}
}
