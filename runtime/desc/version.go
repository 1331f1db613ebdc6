package desc

import "slices"

// versionOf returns the oldest version of the encoding that can say all that modules do. So a
// schema keeps its fingerprint, and a reader refuses what it would otherwise misread.
func versionOf(modules []*Module) int {
	laterTypes := map[string]bool{"ivec2": true, "ivec3": true}
	for _, m := range modules {
		for _, r := range m.Fragments {
			laterTypes[r.Name] = true
		}
	}
	numbered := func(v EnumValue) bool { return v.Number != 0 }
	laterField := func(f *Field) bool { return laterTypes[f.TypeName] }
	for _, m := range modules {
		if m.Replication != nil && len(m.Replication.Buffers) > 0 || m.Marks != nil && len(m.Marks.Buffers) > 0 {
			return 2
		}
		for _, d := range m.declarations() {
			switch {
			case d.Function != nil,
				d.Enum != nil && slices.ContainsFunc(d.Enum.Values, numbered),
				d.Record != nil && slices.ContainsFunc(d.Record.Fields, laterField),
				d.Buffer != nil && (d.Buffer.EntriesName != "" || laterTypes[d.Buffer.TypeName]),
				d.System != nil && len(d.System.Near) > 0:
				return 2
			}
		}
	}
	return 1
}
