package sample

import (
	"math"
	"strings"
	"testing"
)

func TestOverridesMakeAChangedTemplateAgain(t *testing.T) {
	w, other := NewWorld(), NewWorld()
	changed := w.Template(SoldierTemplate)
	if none, err := w.AppendOverrides(nil, changed); len(none) != 0 || err != nil {
		t.Fatalf("an unchanged template gives %v, %v", none, err)
	}
	route := DefaultRoute()
	route.Label.Set("north")
	RouteKey.Set(changed, route)
	VelocityKey.Set(changed, Velocity{X: 2})
	FrozenKey.Remove(changed)
	StunnedKey.SetOn(changed, true)
	ShieldKey.SetOn(changed, false)
	overrides, err := w.AppendOverrides(nil, changed)
	again := other.Template(changed.ID())
	if err != nil || again.ApplyOverrides(overrides) != nil {
		t.Fatal(err)
	}
	w.SpawnFrom(changed)
	if other.SpawnFrom(again); w.Checksum() != other.Checksum() {
		t.Error("the two entities differ")
	}

	refused := 0
	for n := range overrides {
		if other.Template(SoldierTemplate).ApplyOverrides(overrides[:n]) != nil {
			refused++
		}
	}
	if refused != len(overrides)-5 { // a cut before one of the five overrides leaves whole ones
		t.Errorf("%d of %d cuts were refused", refused, len(overrides))
	}
	if again.ApplyOverrides([]byte{0xff, 0xff, 1}) == nil {
		t.Error("an unknown fragment was taken")
	}
}

func TestOverridesRefuseANaN(t *testing.T) {
	w := NewWorld()
	changed := w.Template(MoverTemplate)
	VelocityKey.Set(changed, Velocity{X: math.NaN()})
	if _, err := w.AppendOverrides(nil, changed); err == nil || !strings.Contains(err.Error(), "Velocity") {
		t.Error(err)
	}
}
