package gen

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// named refers to the Go declaration of a qualified name, in this package or an import.
func (f *file) named(name string) *jen.Statement {
	return f.inModule(desc.ModuleOf(name), desc.Local(name))
}

func (f *file) inModule(module, name string) *jen.Statement {
	if module == f.g.module.Name && !f.g.isViews {
		return jen.Id(name)
	}
	return f.qual(f.g.model.Paths[module], name)
}

// goName refers to "Name" in a module's package, or to "import/path.Name".
func (f *file) goName(module, name string) *jen.Statement {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return f.qual(name[:dot], name[dot+1:])
	}
	return f.inModule(module, name)
}

func (f *file) goType(t *desc.Type) *jen.Statement {
	switch {
	case t.Kind == desc.KindEntity:
		return ecs("Entity")
	case t.Kind == desc.KindTemplate:
		return ecs("TemplateID")
	case t.Kind == desc.KindArray:
		return jen.Index(jen.Lit(t.Len)).Add(f.goType(t.Elem))
	case t.Elem != nil:
		return f.named(f.g.lists[t])
	case desc.ModuleOf(t.Name) != "":
		return f.named(t.Name)
	case t.Kind == desc.KindStruct:
		return jen.Qual(detmathPath, t.DetmathName())
	default:
		return jen.Id(t.Name)
	}
}

// sizeOf returns a constant int. Only scalars have the same size on every platform.
func (f *file) sizeOf(t *desc.Type) *jen.Statement {
	if t.Scalar() {
		return jen.Lit(t.Size)
	}
	return jen.Int().Call(jen.Qual("unsafe", "Sizeof").Call(f.goType(t).Values()))
}

// A leaf is a field of a record with structs flattened.
type leaf []*desc.Field

func (l leaf) typ() *desc.Type { return l[len(l)-1].Type }

func (l leaf) name() string { return desc.Column{Path: l}.Name("") }

// in selects the leaf in a value of its record.
func (l leaf) in(value *jen.Statement) *jen.Statement {
	for _, f := range l {
		value.Dot(f.Name)
	}
	return value
}

// leaves returns the leaves at and below l.
func (l leaf) leaves() []leaf {
	if l.typ().Kind != desc.KindStruct {
		return []leaf{l}
	}
	var all []leaf
	for _, f := range l.typ().Record.Fields {
		all = append(all, append(l[:len(l):len(l)], f).leaves()...)
	}
	return all
}

// sequences returns the arrays, lists and strings of a record, however deep in its structs.
func sequences(r *desc.Record) []leaf {
	var all []leaf
	for _, f := range r.Fields {
		for _, l := range (leaf{f}).leaves() {
			if l.typ().Elem != nil {
				all = append(all, l)
			}
		}
	}
	return all
}

// view returns the type and the value through which a sequence at a pointer is
// reached without copying it.
func (f *file) view(t *desc.Type, pointer *jen.Statement, writable bool) (typ, value *jen.Statement) {
	switch {
	case t.Kind == desc.KindArray && writable:
		return jen.Index().Add(f.goType(t.Elem)), pointer.Index(jen.Op(":"))
	case t.Kind == desc.KindArray:
		return readOnly(f.goType(t.Elem)), pointer.Index(jen.Op(":"))
	case writable:
		return pointerTo(f.goType(t)), pointer
	case t.Kind == desc.KindList:
		return readOnly(f.goType(t.Elem)), pointer.Dot("Slice").Call()
	default:
		return readOnly(jen.Byte()), pointer.Dot("Bytes").Call()
	}
}
