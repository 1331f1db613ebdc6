package check

import (
	"go/ast"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A root is the memory that a place is part of: a fragment of the row or a singleton, or else
// what one of its other members says.
type root struct {
	Binding
	// buffer is set for the element at index of a buffer or asset.
	buffer *desc.Buffer
	index  *form.Expr
	// found is set for a fragment of a looked-up entity, and mate for that of a neighbour.
	found *found
	mate  *mate
}

func (r *root) name() string {
	if r.buffer != nil {
		return r.buffer.Name
	}
	return r.Record.Name
}

func (r *root) typ() *desc.Type {
	if r.buffer != nil {
		return r.buffer.Type
	}
	return r.Record.Type
}

// A choice is one of the elements that a computed index may stand for.
type choice struct {
	when *form.Expr
	value
}

// maxChoices bounds the elements of a writable array that a computed index picks by comparing
// itself with each. That keeps them in registers; a longer array is reached in memory.
const maxChoices = 16

func (v value) isPlace() bool { return v.root != nil || v.choices != nil || v.axes != nil }

// part returns the field or element of v that step selects, whose type is t.
func (v value) part(step form.Step, t *desc.Type) value {
	switch {
	case v.axes != nil:
		return v.axes[slices.Index(v.typ.Record.Fields, step.Field)]
	case v.choices != nil:
		return v.eachChoice(t, func(v value) value { return v.part(step, t) })
	case v.root != nil:
		v.typ, v.path = t, append(slices.Clip(v.path), step)
		return v
	}
	part, i := value{typ: t, variable: v.variable}, 0
	form.EachLeaf(v.typ, nil, func(_ *desc.Type, path []form.Step) {
		if path[0] == step {
			part.leaves = append(part.leaves, v.leaves[i])
		}
		i++
	})
	return part
}

func (v value) eachChoice(t *desc.Type, narrow func(value) value) value {
	result := value{typ: t}
	for _, ch := range v.choices {
		result.choices = append(result.choices, choice{ch.when, narrow(ch.value)})
	}
	return result
}

// length returns how many elements an array, list or string has, as a uint32.
func (c *checker) length(at ast.Node, v value) *form.Expr {
	most := form.Constant(form.Uint32, uint64(v.typ.Len))
	if v.typ.Kind == desc.KindArray {
		return most
	}
	n := c.load(at, v.part(form.Step{Index: form.Length}, desc.Builtin("uint16"))).leaves[0]
	return c.op(form.Min, form.Uint32, c.op(form.Convert, form.Uint32, n), most)
}

// within returns an integer as a uint32 that no later statement changes, and whether it is from 0 to below n.
func (c *checker) within(i, n *form.Expr) (index, ok *form.Expr) {
	if i.Type.Size == 8 {
		wide := c.temporary("index", c.op(form.Convert, form.Uint64, i))
		return c.op(form.Convert, form.Uint32, wide), c.temporary("ok", c.op(form.Lt, form.Bool, wide, c.op(form.Convert, form.Uint64, n)))
	}
	if i.Type != form.Uint32 {
		i = c.op(form.Convert, form.Uint32, i)
	}
	index = c.temporary("index", i)
	return index, c.temporary("ok", c.op(form.Lt, form.Bool, index, n))
}

// element returns the element of an array, list or string at an integer. Out of range it reads zero and takes no write.
func (c *checker) element(at ast.Node, v value, i *form.Expr) value {
	t := v.typ.Elem
	if v.choices != nil {
		return v.eachChoice(t, func(v value) value { return c.element(at, v, i) })
	}
	if i.Op == form.Const && v.typ.Kind == desc.KindArray {
		return v.part(form.Step{Index: int(i.Bits)}, t)
	}
	index, ok := c.within(i, c.length(at, v))
	switch {
	case i.Op == form.Const:
		v = v.part(form.Step{Index: int(i.Bits)}, t)
	case v.root == nil || v.root.Write && v.computed == nil && v.typ.Len <= maxChoices:
		all := value{typ: t}
		for k := range v.typ.Len {
			is := form.Both(ok, c.op(form.Eq, form.Bool, index, form.Constant(form.Uint32, uint64(k))))
			all.choices = append(all.choices, choice{is, v.part(form.Step{Index: k}, t)})
		}
		c.spend(at, v.typ.Len*min(leafCount(t), maxLeaves))
		return all
	default:
		v = v.part(form.Step{Index: form.Computed}, t)
		v.computed = append(slices.Clip(v.computed), index)
	}
	v.inRange = form.Both(v.inRange, ok)
	return v
}

// load gives leaves to a place.
func (c *checker) load(at ast.Node, v value) value {
	if !v.isPlace() {
		return v
	}
	if !c.holdable(at, v.typ) {
		return value{}
	}
	loaded := value{typ: v.typ}
	switch {
	case v.axes != nil:
		for _, axis := range v.axes {
			loaded.leaves = append(loaded.leaves, c.load(at, axis).leaves...)
		}
	case v.choices != nil:
		return c.choose(at, v.typ, v.choices)
	case v.isCells() && v.inRange != nil:
		when := v.inRange
		v.inRange = nil
		return c.choose(at, v.typ, []choice{{when, v}})
	default:
		form.EachLeaf(v.typ, v.path, func(t *desc.Type, path []form.Step) {
			if !v.isCells() {
				loaded.leaves = append(loaded.leaves, c.temporary("fetched", c.fetch(v, t, path)))
				return
			}
			cell := c.cell(v.root, t, path)
			if v.root.Singleton && c.reads[cell] == nil {
				c.reads[cell] = at
			}
			loaded.leaves = append(loaded.leaves, form.Read(cell))
		})
	}
	return loaded
}

// isCells reports whether a place with a root is the same memory wherever the kernel names it.
func (v value) isCells() bool {
	return v.computed == nil && v.root.buffer == nil && v.root.found == nil
}

// choose returns the value of the one choice that holds, or zero.
func (c *checker) choose(at ast.Node, t *desc.Type, choices []choice) value {
	result := c.snapshot("element", zero(t))
	for _, ch := range choices {
		c.when(ch.when, func() {
			s := &form.Assign{}
			appendAssign(s, result, c.load(at, ch.value))
			c.out = append(c.out, s)
		})
	}
	return result
}

// when puts the statements that build adds under a condition, which may be nil.
func (c *checker) when(cond *form.Expr, build func()) {
	if cond == nil {
		build()
		return
	}
	body := c.nested(build)
	c.out = append(c.out, &form.If{Cond: cond, Then: body})
}

// nested returns the statements that build adds, in place of adding them.
func (c *checker) nested(build func()) []form.Stmt {
	outer := c.out
	c.out = nil
	c.nesting++
	build()
	c.nesting--
	body := c.out
	c.out = outer
	return body
}

func appendAssign(s *form.Assign, target, v value) {
	for i, leaf := range v.leaves {
		s.Targets, s.Values = append(s.Targets, target.leaves[i].Var), append(s.Values, leaf)
	}
}

// snapshot copies a value into new locals.
func (c *checker) snapshot(name string, v value) value {
	copied := value{typ: v.typ}
	form.EachLeaf(v.typ, nil, func(_ *desc.Type, path []form.Step) {
		copied.leaves = append(copied.leaves, c.temporary(name+pathName(path), v.leaves[len(copied.leaves)]))
	})
	return copied
}

// columnOf returns the column of a fragment that a path leads into, and the rest of the path.
func columnOf(r *desc.Record, path []form.Step) (int, []form.Step) {
	i := slices.IndexFunc(r.Columns, func(column desc.Column) bool {
		return len(column.Path) <= len(path) &&
			slices.EqualFunc(column.Path, path[:len(column.Path)], func(f *desc.Field, s form.Step) bool { return f == s.Field })
	})
	return i, path[len(r.Columns[i].Path):]
}

type sourceKey struct {
	index int
	visit *form.Visit
}

// oneSource returns the one that equals s.
func (c *checker) oneSource(s form.Source) *form.Source {
	key := sourceKey{s.Index, s.Visit}
	if c.condition { // where singletons have no place
		key.index = s.Record.Index
	}
	if c.sources[key] == nil {
		c.sources[key] = &s
	}
	return c.sources[key]
}

// sourceOf returns the column or singleton that a path leads into, and the rest of the path.
func (c *checker) sourceOf(r *root, path []form.Step) (*form.Source, []form.Step) {
	s := form.Source{Index: r.Column, Name: desc.Local(r.Record.Name), Record: r.Record, Type: r.Record.Type, Singleton: r.Singleton}
	if r.Singleton {
		return c.oneSource(s), path
	}
	i, rest := columnOf(r.Record, path)
	column := r.Record.Columns[i]
	s.Index, s.Name, s.Type = r.Column+i, s.Name+column.Name(""), column.Type
	if m := r.mate; m != nil {
		s.Index, s.Name, s.Visit = c.need(desc.Need{Kind: desc.NeedNeighbourColumn, Near: m.index, Name: r.Record.Name, Column: i}), "near"+s.Name, m.visit
	}
	return c.oneSource(s), rest
}

type cellKey struct {
	source *form.Source
	path   string
}

// cell returns the one variable for the scalar at path in r.
func (c *checker) cell(r *root, t *desc.Type, path []form.Step) *form.Var {
	source, rest := c.sourceOf(r, path)
	return c.cellIn(source, t, desc.Local(r.Record.Name)+pathName(path), rest)
}

func (c *checker) cellIn(source *form.Source, t *desc.Type, name string, path []form.Step) *form.Var {
	key := cellKey{source: source}
	for i := range path {
		key.path += "." + pathName(path[i:i+1])
	}
	if c.cells[key] == nil {
		c.cells[key] = &form.Var{Name: name, Type: t, Uniform: source.Singleton, Source: source, Path: path}
	}
	return c.cells[key]
}

// whole returns the variable that is all of a source of scalars.
func (c *checker) whole(s form.Source) *form.Var {
	return c.cellIn(c.oneSource(s), s.Type, s.Name, nil)
}

// fetch returns the expression that reads the scalar at path of a place from memory.
func (c *checker) fetch(v value, t *desc.Type, path []form.Step) *form.Expr {
	r, ok := v.root, v.inRange
	if r.buffer != nil {
		values := c.address(desc.Need{Kind: desc.NeedValues, Name: r.buffer.Name}, desc.Local(r.buffer.Name))
		return fetchOf(t, form.Ref{Elem: r.buffer.Type, Path: path}, ok, values, r.index, v.computed...)
	}
	if r.found != nil {
		i, rest := columnOf(r.Record, path)
		if r.found.handle != nil && len(rest) == 0 {
			return c.foundAhead(r, i, "found"+desc.Local(r.Record.Name)+pathName(path), t)
		}
		column := c.foundColumn(r, i)
		return fetchOf(t, form.Ref{Elem: r.Record.Columns[i].Type, Path: rest}, form.Both(c.notNil(column), ok), column, r.found.row, v.computed...)
	}
	source, rest := c.sourceOf(r, path)
	index := &form.Expr{Op: form.Row, Type: form.Uint32}
	if r.Singleton {
		index = form.Constant(form.Uint32, 0)
	} else if r.mate != nil {
		index = form.Read(r.mate.visit.Candidate)
	}
	return fetchOf(t, form.Ref{Elem: source.Type, Path: rest}, ok, &form.Expr{Op: form.Address, Type: form.Pointer, Source: source}, index, v.computed...)
}

func fetchOf(t *desc.Type, ref form.Ref, ok, base, index *form.Expr, computed ...*form.Expr) *form.Expr {
	return &form.Expr{Op: form.Fetch, Type: t, Ref: &ref, Args: append([]*form.Expr{ok, base, index}, computed...)}
}
