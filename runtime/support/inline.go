package support

import "github.com/ecsgen/ecsgen/runtime/ecs"

// The compiler passes on the body of another package's method only if this
// package has inlined it. Generated code reaches these methods through aliases
// and never imports their package, so without this they would not be inlined there.
var _ = func(f *Fragment, a *Archetype, s Span, e ecs.Entity) bool {
	_, row := f.Find(e)
	return len(a.SpawnBatch(row, nil)) > 0 && f.Has(e) && s.Matches(row)
}
