package gen

import (
	"math/bits"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A site is a place from which one fragment of one entity is read and written:
// a row, or a handle given to the world or to a system. All get the same accessors.
type site struct {
	receiver
	at       cells
	name     string
	writable bool
	// params lead every accessor's parameters.
	params []jen.Code
	// guard is the header of the if statement that finds the fragment, or nil if it is always there.
	guard []jen.Code
	// missing says when the guard fails, for doc comments.
	missing string
	// hideOff makes getters report a toggle that is off as missing.
	hideOff bool
	// fragment and entity are what a fragment with a relation is set through.
	fragment, entity place
	// viewsEnd says when a view of a field expires, for doc comments.
	viewsEnd string
	// lend, if any, comes after the guard in an accessor that returns a view.
	lend jen.Code
	// held says that its views outlast loops and systems.
	held bool
	// blockMark, if any, is the address of the row's mark.
	blockMark place
}

func (s site) accessors() {
	r := s.at.record
	if len(r.Fields) > 0 {
		s.getter(s.name, "returns the fragment.", s.goType(r.Type), s.whole())
		if s.writable {
			s.wholeSetter()
		}
	}
	for _, field := range r.Fields {
		if field.Type.Elem == nil {
			s.forField(field).field(field)
		}
	}
	for _, l := range sequences(r) {
		typ, value := s.view(l.typ(), s.at.pointer(l), s.writable)
		bits := bitsOf(r, l)
		if s.held {
			bits |= desc.HeldBit
		}
		s.forField(l[0]).getter(s.name+l.name(), "returns a view that is valid until "+s.viewsEnd+".", typ, value, s.lend, s.ifWritable(s.mark(bits)))
	}
	if r.Toggle && s.writable {
		s.setter("Set"+s.name+"On", "switches the toggle at once.", jen.Id("on").Bool(), toggleBit(r), s.at.off().Op("=").Op("!").Id("on"))
	}
}

func (s site) ifWritable(statement jen.Code) jen.Code {
	if !s.writable {
		return jen.Null()
	}
	return statement
}

// forField blames a clash on the field, where the receiver is the fragment's own.
func (s site) forField(field *desc.Field) site {
	if r := s.at.record; s.g.own(r.Name) && s.origin == s.g.recordOrigin(r) {
		s.origin = s.g.fieldOrigin(r, field)
	}
	return s
}

func (s site) whole() *jen.Statement {
	if !s.g.shared[columnKey{s.at.record, rowGetter}] {
		return s.at.load(nil)
	}
	return s.at.columns().Dot(s.g.columnType(s.origin, s.at.record, rowGetter)).Call(s.at.row())
}

func (s site) wholeSetter() {
	r := s.at.record
	value := jen.Id("v").Add(s.goType(r.Type))
	if r.HasRelation() {
		s.method("Set"+s.name, "overwrites the fragment. "+relationRefusals).Params(s.with(value)...).Bool().Block(s.setThroughStore("v")...)
		return
	}
	store := s.at.store(nil, selector("v"))
	if s.g.shared[columnKey{r, rowSetter}] {
		store = []jen.Code{s.at.columns().Dot(s.g.columnType(s.origin, r, rowSetter)).Call(s.at.row(), jen.Id("v"))}
	}
	s.setter("Set"+s.name, "overwrites the fragment.", value, bitsOf(r, nil), store...)
}

const relationRefusals = "It returns false, and changes nothing, if the entity is dead or lacks the fragment, or a target is dead or would close a cycle."

func (s site) setThroughStore(variable string) []jen.Code {
	call := s.fragment().Dot("Set").Call(s.entity(), addressOf(variable))
	if s.hideOff { // an optional fragment's handle is nil where it is absent
		call = s.fragment().Op("!=").Nil().Op("&&").Add(call)
	}
	return []jen.Code{jen.Return(call)}
}

func (s site) field(field *desc.Field) {
	name, typ := s.name+field.Name, s.goType(field.Type)
	s.getter(name, "returns one field.", typ, s.at.load(leaf{field}))
	switch value := jen.Id("v").Add(typ); {
	case !s.writable:
	case field.Relation == "":
		s.setter("Set"+name, "overwrites one field.", value, bitsOf(s.at.record, leaf{field}), s.at.store(leaf{field}, selector("v"))...)
	default:
		read := jen.Id("value").Op(":=").Add(s.self()).Dot(s.name)
		if s.guard != nil {
			read = jen.List(jen.Id("value"), jen.Id("_")).Op(":=").Add(s.self()).Dot(s.name)
		}
		if s.params != nil {
			read.Call(s.entity())
		} else {
			read.Call()
		}
		s.method("Set"+name, "sets the target. "+relationRefusals).Params(s.with(value)...).Bool().Block(
			append([]jen.Code{read, jen.Id("value").Dot(field.Name).Op("=").Id("v")}, s.setThroughStore("value")...)...)
	}
}

func (s site) with(param jen.Code) []jen.Code { return append(slices.Clip(s.params), param) }

func (s site) getter(name, doc string, typ, value jen.Code, first ...jen.Code) {
	if s.guard == nil {
		s.method(name, doc).Params(s.params...).Add(typ).Block(append(first, jen.Return(value))...)
		return
	}
	found, missing := jen.True(), s.missing
	if s.hideOff && s.at.record.Toggle {
		found, missing = jen.Op("!").Add(s.at.off()), missing+" or it is off"
	}
	s.method(name, doc+" ok is false if "+missing+".").Params(s.params...).Params(jen.Id("v").Add(typ), jen.Id("ok").Bool()).Block(
		jen.If(s.guard...).Block(append(first, jen.Return(value, found))...), jen.Return())
}

func (s site) setter(name, doc string, param jen.Code, columns uint32, body ...jen.Code) {
	body = append(body, s.mark(columns))
	if s.guard == nil {
		s.method(name, doc).Params(s.with(param)...).Block(body...)
		return
	}
	method := s.method(name, doc+" It returns false if "+s.missing+".").Params(s.with(param)...)
	if n := bits.OnesCount32(columns); s.params != nil && n > 1 && n <= inlinedColumns { // finding the row leaves budget for one column
		method.Params(jen.Id("ok").Bool()).Block(inlined(jen.If(s.guard...).Block(append(body, jen.Id("ok").Op("=").True())...)), jen.Return())
		return
	}
	method.Bool().Block(jen.If(s.guard...).Block(append(body, jen.Return(jen.True()))...), jen.Return(jen.False()))
}
