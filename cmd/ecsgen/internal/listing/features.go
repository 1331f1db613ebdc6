// Package listing writes down what a module exports, one feature a line, in such a way
// that a change which could break a user's program removes a line.
package listing

import (
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Go returns the sorted features of the importable packages of the module in root, but
// for those in the folders to skip. It fails if one hands out a type that users cannot name.
func Go(root, modulePath string, skip ...string) ([]string, error) {
	m, err := load(root, modulePath, skip)
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	for _, platform := range platforms {
		public := m.public(platform.os, platform.arch)
		l := &lister{printer: newPrinter(public)}
		for _, l.pkg = range public {
			l.prefix = "pkg " + strings.TrimPrefix(l.pkg.Path(), modulePath+"/") + ", "
			for _, name := range l.pkg.Scope().Names() {
				l.object(l.pkg.Scope().Lookup(name))
			}
		}
		for _, line := range l.lines {
			found[line] = append(found[line], platform.os)
		}
	}
	var lines []string
	for _, line := range slices.Sorted(maps.Keys(found)) {
		if strings.Contains(line, hidden) || strings.Contains(line, "invalid type") {
			err = errors.Join(err, fmt.Errorf("users cannot name a type in: %s", line))
		}
		if len(found[line]) == len(platforms) {
			lines = append(lines, line)
			continue
		}
		for _, goos := range found[line] {
			lines = append(lines, line+onlyOn+goos)
		}
	}
	return lines, err
}

const onlyOn = " // on "

type lister struct {
	printer
	prefix string
	lines  []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, l.prefix+fmt.Sprintf(format, args...))
}

func (l *lister) object(o types.Object) {
	if !o.Exported() {
		return
	}
	switch o := o.(type) {
	case *types.Const:
		value := o.Val().ExactString()
		if o.Val().Kind() == constant.Float {
			f, _ := constant.Float64Val(o.Val())
			value = fmt.Sprint(f)
		}
		l.add("const %s %s = %s", o.Name(), l.typ(o.Type()), value)
	case *types.Var:
		l.add("var %s %s", o.Name(), l.typ(o.Type()))
	case *types.Func:
		l.add("func %s%s%s", o.Name(), l.typeParams(o.Signature().TypeParams()), l.signature(o.Signature()))
	case *types.TypeName:
		named, ok := types.Unalias(o.Type()).(*types.Named)
		if o.IsAlias() && (!ok || l.aliases[named.Obj()] != o) {
			l.add("type %s = %s", o.Name(), l.typ(types.Unalias(o.Type())))
		} else {
			l.named(o.Name(), named)
		}
	}
}

func (l *lister) named(name string, t *types.Named) {
	head := "type " + name + l.typeParams(t.TypeParams())
	switch u := t.Underlying().(type) {
	case *types.Interface:
		l.iface(head, u)
		return
	case *types.Struct:
		l.add("%s struct", head)
		if types.Comparable(t) && !mayGrowIncomparable(name, t, u) {
			l.add("%s struct, comparable", head)
		}
		l.fields(head, t, u, map[*types.Struct]bool{})
	case *types.Signature:
		// An option takes a type of its package's own, so that only that package makes one.
		// Likewise, only its constructor makes the Systems of a generated module.
		if strings.Contains(l.tuple(u.Params(), false), hidden) || name == "Systems" && l.pkg.Scope().Lookup("EcsgenModule") != nil {
			l.add("%s func, opaque", head)
		} else {
			l.add("%s %s", head, l.typ(u))
		}
	default:
		l.add("%s %s", head, l.typ(u))
	}
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj().(*types.Func); f.Exported() {
			receiver := name
			if byValue.Lookup(nil, f.Name()) == nil {
				receiver = "*" + name
			}
			l.add("method (%s) %s%s", receiver, f.Name(), l.signature(f.Signature()))
		}
	}
}

// mayGrowIncomparable is true of settings, which may gain a hook or a list, and of objects,
// which hold pointers and are used only through one: their private fields must stay free to change.
func mayGrowIncomparable(name string, t *types.Named, s *types.Struct) bool {
	points := slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool {
		_, ok := f.Type().Underlying().(*types.Pointer)
		return ok
	})
	byPointer := types.NewMethodSet(t).Len() == 0 && types.NewMethodSet(types.NewPointer(t)).Len() > 0
	return points && byPointer || strings.HasSuffix(name, "Config")
}

// fields lists those of s, and of the structs that it embeds, that a selector on outer reaches.
func (l *lister) fields(head string, outer types.Type, s *types.Struct, seen map[*types.Struct]bool) {
	top := len(seen) == 0
	seen[s] = true
	for f := range s.Fields() {
		if reached, _, _ := types.LookupFieldOrMethod(outer, true, nil, f.Name()); f.Exported() && reached == f {
			how := "promoted "
			if top {
				how = "" // only these can stand in a literal
			}
			l.add("%s struct, %s%s %s", head, how, f.Name(), l.typ(f.Type()))
		}
		t := f.Type().Underlying()
		if p, ok := t.(*types.Pointer); ok {
			t = p.Elem().Underlying()
		}
		if inner, ok := t.(*types.Struct); ok && f.Embedded() && !seen[inner] {
			l.fields(head, outer, inner, seen)
		}
	}
}

// iface names all the methods of an interface that users can implement in one line, which
// a new method changes.
func (l *lister) iface(head string, t *types.Interface) {
	var names []string
	for f := range t.Methods() {
		if f.Exported() {
			names = append(names, f.Name())
			l.add("%s interface, %s%s", head, f.Name(), l.signature(f.Signature()))
		}
	}
	switch {
	case !t.IsMethodSet():
		l.add("%s %s", head, l.typ(t))
	case len(names) < t.NumMethods():
		l.add("%s interface, sealed", head)
	default:
		l.add("%s interface { %s }", head, strings.Join(names, ", "))
	}
}
