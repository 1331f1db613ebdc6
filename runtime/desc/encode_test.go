package desc

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestTheFingerprintFollowsOnlyWhatAffectsASimulation(t *testing.T) {
	base := mustLink(t, game())
	for name, c := range map[string]struct {
		edit               func(*Module)
		fingerprint, shape bool
	}{
		"nested type":    {func(m *Module) { m.Structs[1].Fields[1].TypeName = "uint64" }, true, true},
		"nested name":    {func(m *Module) { m.Structs[1].Fields[1].Name = "Rest" }, true, true},
		"nested order":   {func(m *Module) { slices.Reverse(m.Structs[1].Fields) }, true, true},
		"layout":         {func(m *Module) { m.Fragments[0].Packed = true }, true, true},
		"list maximum":   {func(m *Module) { m.Fragments[0].Fields[4].Max++ }, true, true},
		"nested default": {func(m *Module) { m.Structs[1].Fields[0].Default = nil }, true, false},
		"constant":       {func(m *Module) { m.Constants[0].Value = "2" }, true, false},
		"kernel":         {func(m *Module) { m.Systems[0].Kernel = "x := 2" }, true, false},
		"system order":   {func(m *Module) { slices.Reverse(m.Systems) }, true, false},
		"template":       {func(m *Module) { m.Templates[0].Parts[1].Off = false }, true, false},
		"capacity":       {edit: func(m *Module) { m.Templates[0].Capacity, m.Buffers[0].Length = 9, 9 }},
		"sources":        {edit: func(m *Module) { m.Resources[0].From = []string{m.Fragments[0].Name} }},
		"Go names":       {edit: func(m *Module) { m.Constructor, m.Resources[0].GoType = "New", "Other" }},
		"world query":    {edit: func(m *Module) { m.Queries = []*Query{{Name: "g.Q", Read: []string{"g.Unit"}}} }},
		"unused struct": {edit: func(m *Module) {
			m.Structs = append(m.Structs, &Record{Name: "g.Spare", Fields: []*Field{{Name: "X", TypeName: "bool"}}})
		}},
		"old names": {edit: func(m *Module) {
			old := []string{"g.Old"}
			m.Enums[0].Was, m.Flags[0].Values[0].Was, m.Fragments[0].Was, m.Structs[1].Fields[0].Was = old, old, old, old
			m.Buffers[0].Was, m.Templates[0].Was, m.Systems[0].Was = old, old, old
		}},
	} {
		m := game()
		c.edit(m)
		before := EncodeModule(m)
		s := mustLink(t, m)
		if fingerprint, shape := s.Fingerprint != base.Fingerprint, s.Fragments[0].Shape() != base.Fragments[0].Shape(); fingerprint != c.fingerprint || shape != c.shape {
			t.Errorf("%s: fingerprint changed: %t, shape changed: %t", name, fingerprint, shape)
		}
		if !bytes.Equal(before, EncodeModule(m)) {
			t.Errorf("%s: Link changed the module's encoding", name)
		}
	}
}

func TestDamagedDescriptorsAreRefused(t *testing.T) {
	for data, cause := range map[string]string{
		"": "damaged", "{}": "damaged", `{"version":1,"modules":[null]}`: "damaged", `{"version":3,"modules":3}`: "upgrade",
		`{"version":1,"modules":[{"name":"g","events":[{"name":"g.E","fields":[null]}]}]}`: "damaged",
		strings.Repeat(" ", MaxEncodedSize+1):                                              "exceeds",
	} {
		if _, err := DecodeSchema([]byte(data)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60q: got %v, want %q", data, err, cause)
		}
	}
}

func FuzzDecodeSchema(f *testing.F) {
	f.Add(mustLink(f, game()).Encoded)
	f.Add(encode([]*Module{{Name: "a", Imports: []Import{{Name: "g"}}, Phases: []string{"A", "Last"}, Requires: []Requirement{{Name: "g.Tag", Shape: 1}}}, game()}))
	f.Add(EncodeModule(wideModule(100)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s, err := DecodeSchema(data)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 64<<20+1000*uint64(len(data)) {
			t.Fatalf("%d bytes of input allocated %d", len(data), spent)
		}
		if err != nil {
			return
		}
		if again, err := DecodeSchema(s.Encoded); err != nil || again.Fingerprint != s.Fingerprint {
			t.Fatalf("the schema does not survive encoding: %v", err)
		}
		for _, r := range s.Root.Records() {
			if err := r.Type.Check(r.Type.AppendDefault(nil)); err != nil {
				t.Fatalf("the default of %s: %v", r.Name, err)
			}
		}
	})
}
