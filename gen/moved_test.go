package gen

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAConditionWithAMovedNameIsToldTheNewOne(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.yaml": "package: game\nimports: [projectile]\nsystems: {Land: {when: projectile.Ground.Layers != 0}}"})
	if _, err := Load([]string{filepath.Join(dir, "s.yaml")}, ""); err == nil || !strings.Contains(err.Error(), "write collision.Ground") {
		t.Errorf("got %v", err)
	}
}
