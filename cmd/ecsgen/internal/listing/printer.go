package listing

import (
	"fmt"
	"go/types"
	"strings"
)

// hidden stands before the name of a type that is unexported or internal.
const hidden = "<hidden>"

// A printer spells types without what may change freely: the names of parameters, and
// which internal package is behind an alias.
type printer struct {
	pkg *types.Package
	// aliases has the public name of each hidden type that has one.
	aliases map[*types.TypeName]*types.TypeName
}

func isHidden(o *types.TypeName) bool {
	return o.Pkg() != nil && (!o.Exported() || internal(o.Pkg().Path()))
}

func newPrinter(public []*types.Package) printer {
	p := printer{aliases: map[*types.TypeName]*types.TypeName{}}
	for _, pkg := range public {
		for _, name := range pkg.Scope().Names() {
			if o, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && o.IsAlias() && o.Exported() {
				if t, ok := types.Unalias(o.Type()).(*types.Named); ok && isHidden(t.Obj()) && p.aliases[t.Obj()] == nil {
					p.aliases[t.Obj()] = o
				}
			}
		}
	}
	return p
}

func (p printer) typ(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return p.name(t)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Basic:
		if t.Kind() == types.Uint8 || t.Kind() == types.Int32 {
			t = types.Typ[t.Kind()] // byte and rune are the same types
		}
		return t.String()
	case *types.Pointer:
		return "*" + p.typ(t.Elem())
	case *types.Slice:
		return "[]" + p.typ(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), p.typ(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", p.typ(t.Key()), p.typ(t.Elem()))
	case *types.Signature:
		return "func" + p.signature(t)
	case *types.Union:
		var terms []string
		for term := range t.Terms() {
			if terms = append(terms, p.typ(term.Type())); term.Tilde() {
				terms[len(terms)-1] = "~" + terms[len(terms)-1]
			}
		}
		return strings.Join(terms, " | ")
	case *types.Interface:
		var parts []string
		for embedded := range t.EmbeddedTypes() {
			parts = append(parts, p.typ(embedded))
		}
		for f := range t.ExplicitMethods() {
			parts = append(parts, f.Name()+p.signature(f.Signature()))
		}
		if len(parts) == 0 {
			return "any"
		}
		return "interface{ " + strings.Join(parts, "; ") + " }"
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func (p printer) name(t *types.Named) string {
	o := t.Obj()
	if alias := p.aliases[o]; alias != nil {
		o = alias
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok && isHidden(o) && !constraint.IsMethodSet() {
		return p.typ(constraint)
	}
	name := o.Name()
	if o.Pkg() != nil && o.Pkg() != p.pkg {
		name = o.Pkg().Name() + "." + name
	}
	if isHidden(o) {
		name = hidden + name
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, p.typ(arg))
	}
	return name + bracketed(args)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func (p printer) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, p.typ(param)+" "+p.typ(param.Constraint()))
	}
	return bracketed(params)
}

func (p printer) signature(s *types.Signature) string {
	params, results := "("+p.tuple(s.Params(), s.Variadic())+")", p.tuple(s.Results(), false)
	switch s.Results().Len() {
	case 0:
		return params
	case 1:
		return params + " " + results
	}
	return params + " (" + results + ")"
}

func (p printer) tuple(t *types.Tuple, variadic bool) string {
	var list []string
	for v := range t.Variables() {
		list = append(list, p.typ(v.Type()))
	}
	if variadic {
		list[len(list)-1] = "..." + strings.TrimPrefix(list[len(list)-1], "[]")
	}
	return strings.Join(list, ", ")
}
