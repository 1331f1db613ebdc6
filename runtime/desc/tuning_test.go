package desc

import (
	"bytes"
	"slices"
	"testing"
)

// tuned returns a module in which Use reads what Tune fills.
func tuned() *Module {
	return &Module{
		Name:      "g",
		Fragments: []*Record{{Name: "g.Unit", Fields: []*Field{{Name: "Seat", TypeName: "uint8"}}}},
		Events:    []*Record{{Name: "g.Hit"}},
		Resources: []*Resource{{Name: "g.Shared"}, {Name: "g.Cache", Private: true}},
		Systems: []*System{
			{Name: "g.Tune", Query: &Query{Read: []string{"g.Unit"}}, Write: []string{"g.Cache"}},
			{Name: "g.Use", Query: &Query{Write: []string{"g.Unit"}}, Read: []string{"g.Cache"}, After: []string{"g.Tune"}},
			{Name: "g.Other", Despawn: true},
		},
		Replication: &Replication{Owner: &Member{"g.Unit", "Seat"}, Predict: []string{"g.Use"}},
	}
}

func TestTuningChangesNoFingerprint(t *testing.T) {
	base, unit := mustLink(t, tuned()), []string{"g.Unit"}
	for name, c := range map[string]struct {
		edit func(m *Module, tune *System)
		same bool
	}{
		"no tuning at all": {func(m *Module, _ *System) {
			m.Resources, m.Systems = m.Resources[:1], m.Systems[1:]
			m.Systems[0].Read, m.Systems[0].After = nil, nil
		}, true},
		"other reads":       {func(_ *Module, y *System) { y.Query, y.LookupRead, y.Every = nil, unit, 3 }, true},
		"another phase":     {func(_ *Module, y *System) { y.Phase = PhaseFirst }, true},
		"named in predict":  {func(m *Module, _ *System) { m.Replication.Predict = []string{"g.Tune", "g.Use"} }, true},
		"moves another":     {edit: func(m *Module, _ *System) { m.Systems[2].Before = []string{"g.Tune"} }},
		"a public resource": {edit: func(_ *Module, y *System) { y.Write = append(y.Write, "g.Shared") }},
		"writes rows":       {edit: func(_ *Module, y *System) { y.Query.Write = unit }},
		"writes by handle":  {edit: func(_ *Module, y *System) { y.LookupWrite = unit }},
		"watches":           {edit: func(_ *Module, y *System) { y.Query.Changed = unit }},
		"hears of removals": {edit: func(_ *Module, y *System) { y.Removed = unit }},
		"reads events":      {edit: func(_ *Module, y *System) { y.Read = []string{"g.Hit"} }},
		"emits":             {edit: func(_ *Module, y *System) { y.Emit = []string{"g.Hit"} }},
		"despawns":          {edit: func(_ *Module, y *System) { y.Despawn = true }},
	} {
		m := tuned()
		c.edit(m, m.Systems[0])
		before := EncodeModule(m)
		s := mustLink(t, m)
		if same := s.Fingerprint == base.Fingerprint; same != c.same {
			t.Errorf("%s: the fingerprint stays: %t", name, same)
		}
		if again, err := DecodeSchema(s.Encoded); err != nil || again.Fingerprint != s.Fingerprint {
			t.Errorf("%s: the schema does not survive encoding: %v", name, err)
		}
		if !bytes.Equal(before, EncodeModule(m)) {
			t.Errorf("%s: Link changed the module", name)
		}
	}
}

func TestAPredictedSystemBringsItsTuning(t *testing.T) {
	if got := mustLink(t, tuned()).Replication.Predict; !slices.Equal(got, []string{"g.Use", "g.Tune"}) {
		t.Errorf("predicts %v", got)
	}
}
