package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Key returns the key of the named fragment. All that needs no T is left to
// other functions, because this one is compiled again for each fragment.
//
//go:noinline
func Key[T any](name string) ecs.FragmentKey[T] {
	k := newKey(name, int(unsafe.Sizeof(*new(T))))
	return ecs.FragmentKey[T]{
		Get: func(t *ecs.Template) (value T, ok bool) {
			if p := (*T)(k.Value((*store.Template)(t))); p != nil {
				return *p, true
			}
			return value, false
		},
		Set:    func(t *ecs.Template, value T) { *(*T)(k.Add((*store.Template)(t))) = value },
		Remove: k.remove,
		SetOn:  k.setOn,
	}
}

type key struct {
	*store.Key
	remove func(*ecs.Template) bool
	setOn  func(*ecs.Template, bool) bool
}

//go:noinline
func newKey(name string, size int) key {
	k := store.NewKey(name, size)
	return key{
		Key:    k,
		remove: func(t *ecs.Template) bool { return t.Remove(k.Record((*store.Template)(t))) },
		setOn:  func(t *ecs.Template, on bool) bool { return t.SetOn(k.Record((*store.Template)(t)), on) },
	}
}
