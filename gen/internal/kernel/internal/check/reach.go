package check

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// This file reaches beyond the row: to buffers, assets and other entities.

var entityType = desc.Builtin("entity")

// need returns the index of a pointer that the runtime is to provide.
func (c *checker) need(n desc.Need) int {
	i := slices.Index(c.needs, n)
	if i < 0 {
		i, c.needs = len(c.needs), append(c.needs, n)
	}
	return c.FirstNeed + i
}

func (c *checker) address(n desc.Need, name string) *form.Expr {
	return &form.Expr{Op: form.Address, Type: form.Pointer, Source: c.oneSource(form.Source{Index: c.need(n), Name: name, Singleton: true})}
}

func (c *checker) count(n desc.Need, name string) *form.Expr {
	return form.Read(c.whole(form.Source{Index: c.need(n), Name: name, Type: form.Uint32, Singleton: true}))
}

// among returns the one of some qualified names that e spells, if no local hides it.
func (c *checker) among(e ast.Expr, names []string) (string, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if _, hidden := c.local(e.Name); hidden {
			break
		}
		local := source.GoName(e.Name)
		if own := c.Module + "." + local; slices.Contains(names, own) {
			return own, true
		}
		same := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return desc.Local(name) != local })
		if len(same) == 1 {
			return same[0], true
		}
	case *ast.SelectorExpr:
		if module, ok := c.qualifier(e); ok {
			name := module + "." + source.GoName(e.Sel.Name)
			return name, slices.Contains(names, name)
		}
	}
	return "", false
}

// bufferNamed returns the declared buffer or asset that e names, or nil.
func (c *checker) bufferNamed(e ast.Expr) *desc.Buffer {
	name, ok := c.among(e, slices.Concat(c.System.Read, c.System.Write))
	if !ok {
		return nil
	}
	return c.Schema.Lookup(name).Buffer
}

func (c *checker) bufferLength(b *desc.Buffer) *form.Expr {
	return c.count(desc.Need{Kind: desc.NeedLength, Name: b.Name}, desc.Local(b.Name)+"Length")
}

func (c *checker) bufferElement(b *desc.Buffer, i *form.Expr) value {
	index, ok := c.within(i, c.bufferLength(b))
	return value{typ: b.Type, inRange: ok, root: &root{Binding: Binding{Write: slices.Contains(c.System.Write, b.Name)}, buffer: b, index: index}}
}

// A found is where a looked-up entity lives, if it does.
type found struct {
	alive, table, row *form.Expr
	// handle is the column that holds the entity, if the runtime may look it up ahead of the kernel.
	handle *form.Source
}

var slotType = &desc.Type{Kind: desc.KindArray, Len: 3, Elem: form.Uint32, Size: 12, Align: 4}

// halves returns the index and the generation of an entity.
func (c *checker) halves(e *form.Expr) (index, generation *form.Expr) {
	bits := c.temporary("bits", c.op(form.Convert, form.Uint64, e))
	return c.temporary("slot", c.op(form.Convert, form.Uint32, bits)),
		c.op(form.Convert, form.Uint32, c.op(form.Shr, form.Uint64, bits, form.Constant(form.Uint32, 32)))
}

// lookUp checks Fragment[e].
func (c *checker) lookUp(e *ast.IndexExpr, name string) value {
	handle := c.as(e.Index, c.expr(e.Index), entityType)
	switch {
	case !slices.Contains(c.System.LookupRead, name) || c.System.Query != nil && slices.Contains(c.System.Query.Write, name):
		return c.errorf(e, "a kernel cannot look up %s, which it writes, since rows run in no order: copy it to another fragment in an earlier system", c.spell(name))
	case !handle.valid():
		return handle
	}
	index, generation := c.halves(handle.leaves[0])
	known := c.temporary("known", c.op(form.Lt, form.Bool, index, c.count(desc.Need{Kind: desc.NeedSlotCount}, "slotCount")))
	word := func(i int) *form.Expr {
		return c.temporary("word", fetchOf(form.Uint32, form.Ref{Elem: slotType, Path: []form.Step{{Index: i}}}, known, c.address(desc.Need{Kind: desc.NeedSlots}, "slots"), index))
	}
	r := &root{Binding: Binding{Record: c.Schema.Fragment(name)}, found: &found{
		alive: c.temporary("alive", form.Both(known, c.op(form.Eq, form.Bool, word(0), generation))),
		table: c.temporary("table", c.op(form.And, form.Uint32, word(1), form.Constant(form.Uint32, 0xffff))),
		row:   word(2),
	}}
	if c.everyRowReads(handle.leaves[0].Var) {
		r.found.handle = handle.leaves[0].Var.Source
	}
	return value{typ: r.Record.Type, root: r}
}

// everyRowReads reports whether v is a whole column, and every row of a table comes here with the value that it began with.
func (c *checker) everyRowReads(v *form.Var) bool {
	const outermost = 2 // the block that return leaves, and the body's scope
	q := c.System.Query
	if v == nil || !v.InRow() || len(v.Path) > 0 || v.Source.Index >= c.FirstNeed || c.nesting > outermost || q == nil || q.Watches() {
		return false
	}
	on, off := q.Toggles(c.Schema)
	every := len(on)+len(off) == 0
	form.Each(c.out, func(s form.Stmt) {
		switch s := s.(type) {
		case *form.Exit:
			every = every && s.Block != c.returns
		case *form.Assign:
			every = every && !slices.Contains(s.Targets, v)
		}
	})
	return every
}

// foundAhead reads what the runtime has looked up for the row: a column of scalars, or for -1 whether there is the fragment.
func (c *checker) foundAhead(r *root, column int, name string, t *desc.Type) *form.Expr {
	need := desc.Need{Kind: desc.NeedFound, Name: r.Record.Name, Column: column, Handle: r.found.handle.Index}
	return form.Read(c.whole(form.Source{Index: c.need(need), Name: name, Type: t}))
}

// foundColumn returns the address of a column of a looked-up fragment, which is nil if the entity lacks it.
func (c *checker) foundColumn(r *root, i int) *form.Expr {
	tables := c.address(desc.Need{Kind: desc.NeedTables, Name: r.Record.Name, Column: i}, "tables")
	return c.temporary("column", fetchOf(form.Pointer, form.Ref{Elem: form.Pointer}, r.found.alive, tables, r.found.table))
}

func (c *checker) notNil(p *form.Expr) *form.Expr {
	return c.op(form.Ne, form.Bool, p, form.Constant(form.Pointer, 0))
}

// exists returns the ok of `v, ok := place`, or nil if the place is always there.
func (c *checker) exists(v value) *form.Expr {
	ok := v.inRange
	for _, ch := range v.choices {
		is := form.Both(ch.when, c.exists(ch.value))
		if ok != nil {
			is = c.op(form.Or, form.Bool, ok, is)
		}
		ok = is
	}
	switch r := v.root; {
	case r == nil || r.found == nil:
		return ok
	case r.found.handle != nil:
		return form.Both(c.foundAhead(r, -1, "has"+desc.Local(r.Record.Name), form.Bool), ok)
	default:
		return form.Both(c.notNil(c.foundColumn(r, min(len(r.Record.Columns)-1, 0))), ok)
	}
}

// self returns the row's handle.
func (c *checker) self() *form.Expr {
	return form.Read(c.whole(form.Source{Name: "entities", Type: entityType}))
}

// random checks random(). A row counts its draws, and hashes the count with its identity and the tick's key.
func (c *checker) random(e *ast.CallExpr) value {
	if c.draws == nil {
		c.draws = &form.Var{Name: "draws", Type: form.Uint32}
		c.first = append(c.first, &form.Define{Var: c.draws, Value: form.Constant(form.Uint32, 0)})
	}
	keys := c.oneSource(form.Source{Index: c.need(desc.Need{Kind: desc.NeedRandom}), Name: "keys", Type: &desc.Type{Kind: desc.KindArray, Len: 2, Elem: form.Uint32}, Singleton: true})
	key := func(i int) value {
		return scalar(form.Read(c.cellIn(keys, form.Uint32, "key", []form.Step{{Index: i}})))
	}
	index, generation := c.halves(form.Read(c.whole(form.Source{Index: c.need(desc.Need{Kind: desc.NeedIdentity}), Name: "identities", Type: entityType})))
	const goldenRatio = 0x9e3779b9
	c.out = append(c.out, form.Set(c.draws, c.op(form.Add, form.Uint32, form.Read(c.draws), form.Constant(form.Uint32, goldenRatio))))
	return c.prelude(e, "random", key(0), key(1), scalar(index), scalar(generation), scalar(form.Read(c.draws)))
}

// A mate is the neighbour that a loop has in hand.
type mate struct {
	near  *desc.Near
	index int
	visit *form.Visit
}

// nearNamed returns the index of the system's near that e names, or -1.
func (c *checker) nearNamed(e ast.Expr) int {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return -1
	}
	if _, hidden := c.local(id.Name); hidden {
		return -1
	}
	return slices.IndexFunc(c.System.Near, func(n *desc.Near) bool { return n.Name == source.GoName(id.Name) })
}

// visit checks a loop over neighbours. The runtime offers candidates, and the loop tests each.
func (c *checker) visit(s *ast.RangeStmt, index int) {
	near := c.System.Near[index]
	need := func(kind desc.NeedKind, axis int) int {
		return c.need(desc.Need{Kind: kind, Near: index, Column: axis})
	}
	v := &form.Visit{Firsts: need(desc.NeedFirsts, 0), Ranges: need(desc.NeedRanges, 0), Candidate: &form.Var{Name: "candidate", Type: form.Uint32}}
	column := func(kind desc.NeedKind, axis int, name string, t *desc.Type, visit *form.Visit) *form.Expr {
		return form.Read(c.whole(form.Source{Index: need(kind, axis), Name: name, Type: t, Visit: visit}))
	}
	m := &mate{near, index, v}
	var seen *form.Var
	if near.Most > 0 {
		seen = c.temporary("seen", form.Constant(form.Int32, 0)).Var
		v.While = c.op(form.Lt, form.Bool, form.Read(seen), form.Constant(form.Int32, uint64(near.Most)))
	}
	v.Body = c.nested(func() {
		var squares []*form.Expr
		own := c.roots[slices.IndexFunc(c.roots, func(r *root) bool { return r.Record.Name == near.At.Fragment })]
		theirs := &root{Binding: Binding{Record: c.Schema.Fragment(near.To.Fragment)}, mate: m}
		for axis, name := range []string{"X", "Y", "Z"}[:near.Axes()] {
			// These are the cells that the loop's body reads, so that a gap which it works out again costs nothing.
			at := &form.Var{Name: "at" + name, Type: form.Float32}
			c.first = append(c.first, &form.Define{Var: at, Value: c.axis(own, near.At, name)})
			var to *form.Expr
			if theirs.Record.Packed { // where a copy of its column would be all of it
				to = column(desc.NeedNeighbourAxis, axis, "to"+name, form.Float32, v)
			} else {
				to = c.axis(theirs, near.To, name)
			}
			gap := c.temporary("gap"+name, c.op(form.Sub, form.Float32, form.Read(at), to))
			squares = append(squares, c.op(form.Mul, form.Float32, gap, gap))
		}
		reached := c.op(form.Le, form.Bool, c.reduce(form.Add, squares), column(desc.NeedReach, 0, "reach", form.Float32, nil))
		other := c.op(form.Ne, form.Bool, form.Read(v.Candidate), column(desc.NeedIndex, 0, "own", form.Uint32, nil))
		c.when(form.Both(reached, other), func() {
			if seen != nil {
				c.out = append(c.out, form.Set(seen, c.op(form.Add, form.Int32, form.Read(seen), form.Constant(form.Int32, 1))))
			}
			handle := scalar(column(desc.NeedNeighbourEntity, 0, "nearEntities", entityType, v))
			handle.mate = m
			if s.Value != nil {
				c.errorf(s.Value, "a loop over neighbours gives one value: write for m := range %s", near.Name)
			}
			c.pass(s, func(id *ast.Ident) { c.bind(id, handle) }, nil)
		})
	})
	c.out = append(c.out, v)
}

// axis reads X, Y or Z of a position in r.
func (c *checker) axis(r *root, position desc.Member, name string) *form.Expr {
	t, path := r.Record.Type, []form.Step(nil)
	for field := range strings.SplitSeq(strings.TrimPrefix(position.Path+"."+name, "."), ".") {
		f := t.Record.Field(field)
		t, path = f.Type, append(path, form.Step{Field: f})
	}
	return form.Read(c.cell(r, t, path))
}

// ofMate checks m.Fragment, and m.Entity.
func (c *checker) ofMate(m value, name *ast.Ident) value {
	for _, fragment := range m.mate.near.Query.Read {
		if desc.Local(fragment) == source.GoName(name.Name) {
			r := c.Schema.Fragment(fragment)
			return value{typ: r.Type, root: &root{Binding: Binding{Record: r}, mate: m.mate}}
		}
	}
	if source.GoName(name.Name) == "Entity" {
		return scalar(m.leaves[0])
	}
	return c.errorf(name, "a neighbour of %s has no %s: list that fragment under its read", m.mate.near.Name, name.Name)
}
