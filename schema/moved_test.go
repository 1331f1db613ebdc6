package schema

import (
	"strings"
	"testing"
)

func TestWhatHasMovedToAnotherModuleKeepsItsOldName(t *testing.T) {
	const text = `
imports: [projectile]
archetypes:
  Crate: {from: projectile.Wall, defaults: {projectile.Box: {HalfSize: [1, 2, 3]}}}
  Drum: {fragments: [core.Transform, projectile.Collider]}
systems:
  Scan: {phase: Physics, after: projectile.IndexColliders, read: [projectile.Colliders, projectile.Ground], write: [projectile.Found]}
`
	old, renamed := mustLoad(t, text), mustLoad(t, strings.ReplaceAll(text, "projectile.", "collision."))
	if old.Schema.Fingerprint != renamed.Schema.Fingerprint {
		t.Error("the old names mean something else than the new")
	}
}
