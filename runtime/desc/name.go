package desc

// maxName is far above what a schema file allows. It is for descriptors from untrusted
// files, whose names a diff or an inspector repeats for every value.
const maxName = 1024

func (s *Schema) checkNames() *Error {
	longest := 0
	for _, m := range s.Modules {
		for _, d := range m.declarations() {
			longest = max(longest, len(d.name))
			if d.Record != nil {
				for _, f := range d.Record.Fields {
					longest = max(longest, len(f.Name))
				}
			}
			if d.Enum != nil {
				for _, v := range d.Enum.Values {
					longest = max(longest, len(v.Name))
				}
			}
		}
	}
	if longest > maxName {
		return faultf("", "", "a name has %d bytes, and the limit is %d", longest, maxName)
	}
	return nil
}
