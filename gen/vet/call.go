package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// An argument is what a call gives to a parameter.
type argument struct {
	flows []flow
	place ast.Expr // what the parameter's memory belongs to, if that has a name
	part  path
	byRef bool // the argument is the address of that part of place
}

func (t *tracer) call(call *ast.CallExpr) []flow {
	callee := t.info.Types[call.Fun]
	switch {
	case callee.IsType():
		// A conversion to a float rounds, and one from a string copies.
		if isBasic(callee.Type, types.IsNumeric) {
			return t.convertWord(call)
		}
		if is[*types.Array](callee.Type) && is[*types.Slice](t.info.TypeOf(call.Args[0])) {
			return project(t.value(call.Args[0]), deref)
		}
		return append(t.value(call.Args[0]), column(callee.Type)...)
	case callee.IsBuiltin():
		return t.builtin(call)
	}
	signature, ok := shape[*types.Signature](callee.Type)
	if !ok {
		return nil
	}
	args := t.arguments(call, signature)
	var results []flow
	declared := signature
	if id, ok := calleeName(call.Fun).(*ast.Ident); ok && t.isFunc(id) {
		f := t.info.Uses[id].(*types.Func)
		declared = f.Origin().Signature()
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && t.info.Selections[selector] != nil {
			if t.info.Selections[selector].Kind() == types.MethodExpr {
				args = args[1:]
			} else {
				args[0] = t.receiver(selector, f)
			}
		}
		results = t.applyFunc(f, args, call)
		if v := t.accessed(call); v != nil {
			results = slices.Concat(results, nest(t.local(v, call.Pos()), step("0")))
		}
	} else {
		results = t.callValue(t.value(call.Fun), types.ExprString(call.Fun), args, call)
	}
	// The declared type decides: slices.Clone of a column has a column's type, but is a copy.
	for i := range declared.Results().Len() {
		results = append(results, nest(column(declared.Results().At(i).Type()), step(strconv.Itoa(i)))...)
	}
	if declared.Results().Len() == 1 {
		return project(results, step("0"))
	}
	return results
}

// callValue calls each function that a value may hold.
func (t *tracer) callValue(callee []flow, name string, args []argument, at ast.Expr) (results []flow) {
	if t.depth++; t.depth <= maxCallbacks {
		for _, f := range whole(callee) {
			if f.Origin == fromFunc {
				results = merge(results, t.apply(f.Name, false, name, args, at)...)
			} else if f.Origin != fromCaptured {
				t.callUnknown(f, args, at)
			}
			if f.Origin == fromParam {
				results = merge(results, project([]flow{f}, called)...)
			}
		}
	}
	t.depth--
	return results
}

func (t *tracer) callUnknown(callee flow, args []argument, at ast.Expr) {
	for i, a := range args {
		// A callback, such as the body of a loop over an iterator, may be inlined and add.
		t.sum(a.flows, t.site(at.Pos()), at.Pos())
		for _, f := range a.flows {
			if callee.Origin == fromParam && (f.Origin >= fromParam || f.Origin == fromInteger || f.Origin == fromOverflow) {
				grow(t, callee.Name, &t.node(callee.Name).Calls, callback{callee.Param, i, callee.From, f})
			}
		}
	}
}

func (t *tracer) isFunc(id *ast.Ident) bool {
	_, ok := t.info.Uses[id].(*types.Func)
	return ok
}

// arguments returns an empty receiver, and then one argument for each parameter.
func (t *tracer) arguments(call *ast.CallExpr, signature *types.Signature) []argument {
	args := make([]argument, 1+signature.Params().Len())
	n := len(call.Args)
	if n == 1 {
		if tuple, ok := t.info.TypeOf(call.Args[0]).(*types.Tuple); ok {
			n = tuple.Len()
		}
	}
	for i := range n {
		flows := t.nth(call.Args, i, n)
		if last := len(args) - 1; signature.Variadic() && i+1 >= last && !call.Ellipsis.IsValid() {
			args[last].flows = merge(args[last].flows, nest(flows, deref)...)
			continue
		}
		a := argument{flows: flows, place: call.Args[min(i, len(call.Args)-1)]}
		if address, ok := ast.Unparen(a.place).(*ast.UnaryExpr); ok {
			a.place, a.byRef = address.X, true
		}
		args[i+1] = a
	}
	return args
}

// receiver follows embedded fields, and takes or follows a pointer as the method needs.
func (t *tracer) receiver(selector *ast.SelectorExpr, method *types.Func) argument {
	selection := t.info.Selections[selector]
	p, have := fields(selection.Recv(), selection.Index()[:len(selection.Index())-1])
	a := argument{place: selector.X, part: p}
	switch wantsPointer := is[*types.Pointer](method.Signature().Recv().Type()); {
	case wantsPointer && !is[*types.Pointer](have):
		a.flows, a.byRef = t.addressOfPart(selector.X, p), true
	case !wantsPointer && is[*types.Pointer](have):
		a.flows = project(t.value(selector.X), p+deref)
	default:
		a.flows = project(t.value(selector.X), p)
	}
	return a
}

// bindReceiver treats a method value as a call of it, since the receiver is known only here.
func (t *tracer) bindReceiver(e ast.Expr, method *types.Func) {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok || t.info.Selections[selector] == nil || t.info.Selections[selector].Kind() != types.MethodVal {
		return
	}
	if len(t.stack) > 0 {
		if call, ok := t.stack[len(t.stack)-1].(*ast.CallExpr); ok && call.Fun == e {
			return
		}
	}
	t.applyFunc(method, []argument{t.receiver(selector, method)}, e)
}

func (t *tracer) applyFunc(f *types.Func, args []argument, at ast.Expr) []flow {
	if i, ok := writtenByLibrary(f); ok && i < len(args) {
		t.write(args[i].flows, effect{Site: t.site(at.Pos())}, f.Name())
	}
	known := nest(t.callLibrary(f, args, at), step("0"))
	if aliasedByLibrary(f) && len(args) > 1 {
		return append(known, nest(args[1].flows, step("0"))...)
	}
	receiver := f.Signature().Recv()
	if params := f.Signature().Params(); f.Pkg() != nil {
		for i := range min(params.Len(), len(args)-1) {
			if holdsFuncs(params.At(i).Type()) {
				t.linkFuncs(paramKey(funcKey(f), i+1), args[i+1].flows, at)
			}
		}
	}
	return append(known, t.apply(funcKey(f), receiver != nil && types.IsInterface(receiver.Type()), f.Name(), args, at)...)
}

// apply does to the arguments what the function's summary says, and returns its results.
func (t *tracer) apply(key string, abstract bool, name string, args []argument, at ast.Expr) (results []flow) {
	for _, key := range t.targets(key, abstract) {
		t.dependOn(key)
		part := func(param int, p path) []flow {
			if param >= len(args) {
				return nil
			}
			return t.follow(args[param].flows, p)
		}
		translate := func(f flow) []flow {
			switch {
			case f.Origin == fromParam && f.Name == key:
				return nest(t.multipliedBy(f, part(f.Param, f.From)), f.At)
			case f.Origin != fromParam || t.enclosing(f.Name) != nil:
				return []flow{f}
			}
			return nil
		}
		for _, n := range t.nodes(key) {
			for _, e := range n.Sums {
				t.sum(whole(part(e.Param, e.From)), e.Site, at.Pos())
			}
			for _, f := range n.Exposes {
				t.expose(translate(f), at.Pos())
			}
			for _, e := range n.Writes {
				t.write(part(e.Param, e.From), effect{Site: t.site(at.Pos()), Allowed: e.Allowed}, name+", at "+brief(e.Site)+",")
			}
			for _, s := range n.Stores {
				if s.Param < len(args) && args[s.Param].place != nil {
					t.storeIn(args[s.Param], products(translate(s.Flow)), at)
				}
			}
			for _, c := range n.Calls {
				passed := append(make([]argument, c.Arg), argument{flows: translate(c.Flow)})
				t.callValue(part(c.Param, c.From), "a callback of "+name, passed, at)
			}
			for _, f := range n.Results {
				results = merge(results, translate(f)...)
			}
		}
	}
	return results
}

// dependOn has the declaration in hand traced again when the summary of key grows.
func (t *tracer) dependOn(key string) {
	if !slices.Contains(t.callers[key], t.decl) {
		t.callers[key] = append(t.callers[key], t.decl)
	}
}

// follow is project for a path that may lead into the results of a callback.
func (t *tracer) follow(flows []flow, p path) []flow {
	part := project(flows, p)
	function, result, ok := strings.Cut(string(p), string(called))
	if !ok {
		return part
	}
	for _, f := range whole(project(flows, path(function))) {
		if f.Origin != fromFunc {
			continue
		}
		t.dependOn(f.Name)
		for _, n := range t.nodes(f.Name) {
			for _, r := range t.follow(n.Results, path(result)) {
				if r.Origin != fromParam || t.enclosing(r.Name) != nil {
					part = merge(part, r)
				}
			}
		}
	}
	return part
}

// enclosing returns the function in hand or one around it, if key names it.
func (t *tracer) enclosing(key string) *function {
	f := t.fn
	for f != nil && f.key != key {
		f = f.parent
	}
	return f
}

func (t *tracer) storeIn(a argument, flows []flow, call ast.Expr) {
	if a.byRef {
		flows = project(flows, deref)
	}
	t.put(a.place, a.part, call.End(), flows, false)
}

func (t *tracer) builtin(call *ast.CallExpr) []flow {
	id, ok := calleeName(call.Fun).(*ast.Ident)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	first, at := t.value(call.Args[0]), effect{Site: t.site(call.Pos())}
	switch id.Name {
	case "copy", "clear", "delete":
		t.write(first, at, id.Name)
	case "append":
		if full(call.Args[0]) {
			first = nil
		}
		t.write(first, at, id.Name)
		t.checkSharedAppend(call, first)
		first = merge(first, flow{Origin: fromAppend})
		for _, arg := range call.Args[1:] {
			added := t.value(arg)
			if call.Ellipsis.IsValid() {
				added = project(added, deref)
			}
			first = merge(first, nest(added, deref)...)
		}
		return first
	case "real", "imag":
		return first
	case "complex":
		return slices.Concat(first, t.value(call.Args[len(call.Args)-1]))
	case "min", "max":
		if len(call.Args) == 1 {
			return first
		}
		return t.extremeWord(call)
	case "new":
		return nest(first, deref)
	case "Add", "Slice", "SliceData": // of package unsafe
		return first
	}
	return nil
}

// full recognises s[i:n:n], which append must copy.
func full(e ast.Expr) bool {
	s, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && s.Slice3 && types.ExprString(s.High) == types.ExprString(s.Max)
}
