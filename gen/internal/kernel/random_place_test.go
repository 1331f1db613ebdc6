package kernel_test

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A place is a value that a kernel can name. find returns its bytes, or nil if it is not there.
type place struct {
	text string
	typ  *desc.Type
	find func(m *machine) []byte
	// swizzle has the axes that it takes from the vector that find returns.
	swizzle []*desc.Field
	// optional says that v, ok := takes it.
	optional bool
}

func (p place) scalars(m *machine) (all []scalar) {
	value := p.find(m)
	if p.swizzle == nil {
		return scalars(p.typ, value)
	}
	for _, axis := range p.swizzle {
		all = append(all, scalar{axis.Type, part(value, axis.Offset, axis.Type)})
	}
	return all
}

func (p place) term() term {
	return term{p.text, func(m *machine) []uint64 { return load(p.scalars(m)) }}
}

// A root is a value that places are parts of. name makes up any index or handle, of that depth.
type root struct {
	typ      *desc.Type
	writable bool
	name     func(a *author, depth int) place
}

func plainRoot(text string, t *desc.Type, writable bool, find func(m *machine) []byte) root {
	return root{t, writable, func(*author, int) place { return place{text: text, typ: t, find: find} }}
}

// ownRoots returns the row's fragments, and the singletons that may be read.
func ownRoots() (roots []root) {
	for _, b := range bindings {
		if b.Column == tally {
			continue
		}
		roots = append(roots, plainRoot(goName(b.Record.Name), b.Record.Type, b.Write && !b.Record.HasRelation(), func(m *machine) []byte {
			if b.Singleton {
				return m.before[b.Column]
			}
			if m.fragments[b.Record] == nil {
				m.fragments[b.Record] = gather(m.before, b.Record, b.Column, m.row)
			}
			return m.fragments[b.Record]
		}))
	}
	return roots
}

// farRoots returns what a kernel reads of buffers, assets and other entities.
func farRoots() (roots []root) {
	for _, b := range slices.Concat(schema.Root.Buffers, schema.Root.Assets) {
		roots = append(roots, bufferRoot(b, func(m *machine) [][]byte { return m.before }))
	}
	for _, name := range system.LookupRead {
		r := schema.Fragment(name)
		roots = append(roots, root{typ: r.Type, name: func(a *author, depth int) place {
			e := a.expr(entityType, depth)
			return place{text: goName(name) + "[" + e.text + "]", typ: r.Type, optional: true, find: func(m *machine) []byte { return m.lookUp(r, e.eval(m)[0]) }}
		}})
	}
	return roots
}

func bufferRoot(b *desc.Buffer, memory func(m *machine) [][]byte) root {
	return root{typ: b.Type, name: func(a *author, depth int) place {
		i := a.index(9, depth)
		return place{text: goName(b.Name) + "[" + i.text + "]", typ: b.Type, optional: true, find: func(m *machine) []byte {
			return element(memory(m), needs[desc.Need{Kind: desc.NeedValues, Name: b.Name}], i.eval(m)[0])
		}}
	}}
}

// A path leads into a type. Its nil steps are indexes.
type path []*desc.Field

var knownPaths sync.Map

// paths returns those that lead from t to a type of that name.
func paths(t *desc.Type, to string) (all []path) {
	key := [2]any{t, to}
	if known, ok := knownPaths.Load(key); ok {
		return known.([]path)
	}
	follow := func(step *desc.Field, t *desc.Type) {
		for _, rest := range paths(t, to) {
			all = append(all, append(path{step}, rest...))
		}
	}
	switch {
	case t.String() == to:
		all = []path{nil}
	case t.Kind == desc.KindStruct:
		for _, f := range t.Record.Fields {
			follow(f, f.Type)
		}
	case t.Elem != nil:
		follow(nil, t.Elem)
	}
	knownPaths.Store(key, all)
	return all
}

// partOf returns a t in one of the roots, if any has one. A vector may be made of another's axes.
func (a *author) partOf(roots []root, t *desc.Type, depth int) (place, bool) {
	if sources := swizzled[t]; sources != nil && a.IntN(4) == 0 {
		if p, ok := a.partOf(roots, pick(a.Rand, sources), depth); ok && p.swizzle == nil {
			p.text += "."
			for range t.Record.Fields {
				p.swizzle = append(p.swizzle, pick(a.Rand, p.typ.Record.Fields))
				p.text += p.swizzle[len(p.swizzle)-1].Name
			}
			p.typ, p.optional = t, false
			return p, true
		}
	}
	name := t.String()
	roots = slices.DeleteFunc(slices.Clone(roots), func(r root) bool { return paths(r.typ, name) == nil })
	if len(roots) == 0 {
		return place{}, false
	}
	if a.IntN(3) == 0 { // a recent local, if there is one
		roots = roots[max(len(roots)-3, 0):]
	}
	r := pick(a.Rand, roots)
	p := r.name(a, depth)
	for _, step := range pick(a.Rand, paths(r.typ, name)) {
		if step == nil {
			p = p.at(a.index(p.typ.Len, depth))
			continue
		}
		find := p.find
		p.text, p.typ, p.find = p.text+"."+step.Name, step.Type, func(m *machine) []byte { return part(find(m), step.Offset, step.Type) }
	}
	return p, true
}

var swizzled = map[*desc.Type][]*desc.Type{vec2: {vec2, vec3, quat}, vec3: {vec2, vec3, quat}, ivec2: {ivec2, ivec3}, ivec3: {ivec2, ivec3}}

// at returns an element of an array, a list or a string.
func (p place) at(index term) place {
	t := p.typ
	return place{text: p.text + "[" + index.text + "]", typ: t.Elem, optional: p.optional || t.Kind != desc.KindArray, find: func(m *machine) []byte {
		whole, i := p.find(m), index.eval(m)[0]
		if i >= uint64(count(t, whole)) {
			return nil
		}
		return part(whole, itemsOffset(t)+int(i)*t.Elem.Size, t.Elem)
	}}
}

// index returns a constant below n or any integer, which is huge if it is negative.
func (a *author) index(n, depth int) term {
	if depth <= 0 || a.IntN(3) == 0 {
		i := a.Uint64N(uint64(n))
		return fixed(fmt.Sprint(i), i)
	}
	t := a.typeWhere(isInteger)
	i := a.expr(t, depth-1)
	if a.IntN(3) == 0 {
		i = operation("&", t, i, fixed("3", 3))
	}
	// A constant out of range is refused, and a sum is never a constant.
	return apply("%s + 0", func(v ...[]uint64) []uint64 { return []uint64{convert(t, desc.Builtin("int64"), v[0][0])} }, i)
}

// readable returns a place of type t, unless the function that is being written has none.
func (a *author) readable(t *desc.Type, depth int) (place, bool) {
	for _, roots := range [][]root{a.mates, a.far} {
		if a.IntN(4) == 0 {
			if p, ok := a.partOf(roots, t, depth); ok {
				return p, true
			}
		}
	}
	return a.partOf(a.roots, t, depth)
}

func (a *author) writable(t *desc.Type) (place, bool) {
	return a.partOf(slices.DeleteFunc(slices.Clone(a.roots), func(r root) bool { return !r.writable }), t, 1)
}

// local declares one, and returns it with the function that gives it its first value.
func (a *author) local(t *desc.Type) (place, func(m *machine, value []uint64)) {
	a.names++
	id := a.names
	r := plainRoot(fmt.Sprint("v", id), t, true, func(m *machine) []byte { return m.locals[id] })
	a.roots = append(slices.Clip(a.roots), r)
	return r.name(a, 0), func(m *machine, value []uint64) { m.locals[id] = pack(t, value) }
}

// sequence returns an array, list or string of at most so many elements.
func (a *author) sequence(most int) (place, bool) {
	t := pick(a.Rand, sequenceTypes)
	if t.Len > most {
		return place{}, false
	}
	return a.readable(t, 1)
}

var sequenceTypes = func() (all []*desc.Type) {
	for _, r := range schema.Root.Records() {
		for _, f := range r.Fields {
			if f.Type.Elem != nil {
				all = append(all, f.Type)
			}
		}
	}
	return all
}()
