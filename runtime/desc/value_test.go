package desc

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/blit"
)

func TestDefaultsNestAndFormat(t *testing.T) {
	unit := mustLink(t, game()).Fragments[0].Type
	const leg = "{Stop: {Side: V2, Wait: 0}}"
	const want = "{On: false, Who: none, Leg: " + leg + `, Keys: [], Stops: [], Label: "", Legs: [` + leg + ", " + leg + ", " + leg + "], Turn: {X: 0, Y: 0, Z: 0, W: 1}}"
	wire := unit.AppendDefault([]byte("prefix"))[len("prefix"):]
	if got := unit.Format(wire); got != want || len(wire) != unit.MinWire {
		t.Errorf("got %s in %d bytes, want %s in %d", got, len(wire), want, unit.MinWire)
	}
	if r := blit.NewReader(append(wire, 9)); len(unit.Next(&r)) != len(wire) || r.Len() != 1 {
		t.Error("Next does not stop at the end of the value")
	}
	if n := alloctest.Steady(func() {
		for range 1000 {
			if err := unit.Check(wire); err != nil {
				t.Fatal(err)
			}
		}
	}); n != 0 {
		t.Errorf("Check made %v allocations", n)
	}
	for n := range wire {
		if err := unit.Check(wire[:n]); !errors.Is(err, blit.ErrShort) {
			t.Errorf("%d bytes: %v", n, err)
		}
	}
}

func TestCheckNamesTheBadField(t *testing.T) {
	unit := mustLink(t, game()).Fragments[0]
	for path, bad := range map[string]string{
		"On": "\x02", "Keys": "\x00\x02", "Stops": "\x03\x00", "Stops[0].Side": "\x01\x00\x03", "Label": "\x01\x00\xff", "Turn.X": "\x00\x00\xc0\x7f",
	} {
		var wire []byte
		for _, f := range unit.Fields {
			if strings.HasPrefix(path, f.Name) {
				wire = append(wire, bad...)
			} else {
				wire = f.AppendDefault(wire)
			}
		}
		if err := unit.Type.Check(wire); err == nil || !strings.HasPrefix(err.Error(), "field "+path+":") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestOnlyCheckFiniteRefusesInfinity(t *testing.T) {
	wire, float := blit.AppendFloat64(nil, math.Inf(-1)), Builtin("float64")
	if float.Check(wire) != nil || !errors.Is(float.CheckFinite(wire), ErrNotFinite) {
		t.Error(float.Check(wire), float.CheckFinite(wire))
	}
}
