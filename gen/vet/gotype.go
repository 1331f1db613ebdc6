package vet

import (
	"go/types"
	"slices"
	"strings"
)

const (
	runtimePath = "github.com/ecsgen/ecsgen/runtime/"
	ecsPath     = runtimePath + "ecs"
)

func trusted(path string) bool {
	return path == ecsPath || path == runtimePath+"support" || strings.HasPrefix(path, runtimePath+"internal/")
}

func isNamed(t types.Type, path, name string) bool {
	n, ok := types.Unalias(t).(*types.Named)
	return ok && n.Obj().Name() == name && n.Obj().Pkg() != nil && n.Obj().Pkg().Path() == path
}

func isReadOnly(t types.Type) bool { return isNamed(t, ecsPath, "ReadOnly") }

// isSystem accepts *ecs.System, a struct that embeds it, and a pointer to one.
func isSystem(t types.Type) bool {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	if isNamed(t, ecsPath, "System") {
		return true
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			if p, ok := types.Unalias(f.Type()).(*types.Pointer); ok && f.Embedded() && isNamed(p.Elem(), ecsPath, "System") {
				return true
			}
		}
	}
	return false
}

// shapes returns the underlying type of t, or each that a type parameter's constraint names.
func shapes(t types.Type) []types.Type {
	if t == nil {
		return nil
	}
	if p, ok := types.Unalias(t).(*types.TypeParam); ok {
		return terms(p.Constraint())
	}
	return []types.Type{t.Underlying()}
}

func terms(t types.Type) (all []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for e := range t.EmbeddedTypes() {
			all = append(all, terms(e)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, t)
	}
	return all
}

// shape returns t's underlying type if it can be a T.
func shape[T types.Type](t types.Type) (found T, ok bool) {
	for _, s := range shapes(t) {
		if found, ok = s.(T); ok {
			break
		}
	}
	return found, ok
}

func is[T types.Type](t types.Type) bool {
	_, ok := shape[T](t)
	return ok
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	return slices.ContainsFunc(shapes(t), func(s types.Type) bool {
		b, ok := s.(*types.Basic)
		return ok && b.Info()&info != 0
	})
}

// indirect reports whether indexing or selecting from a t follows a pointer.
func indirect(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Slice](t) || is[*types.Map](t)
}

// elem returns what a pointer, slice, array, map or channel holds, or else nil.
func elem(t types.Type) types.Type {
	for _, s := range shapes(t) {
		if c, ok := s.(interface{ Elem() types.Type }); ok {
			return c.Elem()
		}
	}
	return nil
}

// holdsFuncs reports whether t is a function or a collection of them.
func holdsFuncs(t types.Type) bool {
	for range maxDepth {
		if is[*types.Signature](t) {
			return true
		}
		t = elem(t)
	}
	return false
}

// plain reports whether t holds no pointers, as the world's records don't.
func plain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Array:
		return plain(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !plain(f.Type()) })
	}
	return false
}

func isGlobal(v types.Object) bool { return v.Pkg() != nil && v.Pkg().Scope().Lookup(v.Name()) == v }

func funcKey(f *types.Func) string { return f.Origin().FullName() }

// varKey names the node of a package variable or a field.
func varKey(v *types.Var) string {
	if v.IsField() {
		return "field " + v.Pkg().Path() + "." + v.Name() + " " + v.Origin().Type().String()
	}
	return "var " + v.Pkg().Path() + "." + v.Name()
}

func constKey(c *types.Const) string { return "const " + c.Pkg().Path() + "." + c.Name() }

// split returns a function's package path, its receiver's type name if it has one, and its name.
func split(f *types.Func) (path, receiver, name string) {
	if f.Pkg() != nil {
		path = f.Pkg().Path()
	}
	if r := f.Signature().Recv(); r != nil {
		t := types.Unalias(r.Type())
		if p, ok := t.(*types.Pointer); ok {
			t = types.Unalias(p.Elem())
		}
		receiver = "interface"
		if n, ok := t.(*types.Named); ok {
			receiver = n.Obj().Name()
		}
	}
	return path, receiver, f.Name()
}

// among reports whether name is one of the words of list.
func among(name, list string) bool { return slices.Contains(strings.Fields(list), name) }
