package schema

import "testing"

func TestAFoldedKernelOrConditionMayNameAKeyword(t *testing.T) {
	m := mustLoad(t, `
fragments: {Gun: {fields: {range: float32}}}
singletons: {Rules: {fields: {type: uint8}}}
systems:
  Grow:
    write: Gun
    when: Rules.type > 1 &&
      Rules.type < 5
    kernel: >-
      Gun.range +=
      dt
`)
	if s := m.Module.Systems[0]; s.Kernel != "Gun.range += dt" || s.When != "Rules.type > 1 && Rules.type < 5" {
		t.Errorf("got %q when %q", s.Kernel, s.When)
	}
}
