package gen

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitLists() {
	f, described := g.newFile("lists"), g.described()
	for _, r := range g.module.Records() {
		for _, field := range r.Fields {
			if field.Max == 0 {
				continue
			}
			v := f.list(g.fieldOrigin(r, field), field.Type)
			if _, ok := described[r]; !ok {
				f.listSerializers(v, field.Type)
			}
		}
	}
}

func listLength() *jen.Statement { return jen.Id("v").Dot("n") }

func listItems() *jen.Statement { return jen.Id("v").Dot("items") }

func listElements() *jen.Statement { return listItems().Index(jen.Empty(), listLength(), listLength()) }

// listCall returns a call of the support function that changes a list.
func listCall(function string, args ...jen.Code) *jen.Statement {
	return support(function).Call(append([]jen.Code{jen.Op("&").Add(listLength()), listItems().Index(jen.Op(":"))}, args...)...)
}

func (f *file) list(o origin, t *desc.Type) receiver {
	name := desc.Local(f.g.lists[t])
	doc := fmt.Sprintf("%s is a list of up to %d elements.", name, t.Len)
	if t.Kind == desc.KindString {
		doc = fmt.Sprintf("%s is UTF-8 text of up to %d bytes.", name, t.Len)
	}
	f.typeDecl(o, name, doc+" The zero value is empty, and == compares contents.").Struct(
		jen.Id("n").Uint16(), jen.Id("items").Index(jen.Lit(t.Len)).Add(f.goType(t.Elem)))
	v := f.receiver(o, "v", name).byPointer()
	v.method("Len", "returns the length.").Params().Int().Block(jen.Return(jen.Int().Call(listLength())))
	v.method("Cap", "returns the greatest length.").Params().Int().Block(jen.Return(jen.Lit(t.Len)))
	if t.Kind == desc.KindString {
		f.textMethods(v)
	} else {
		f.listMethods(v, t)
	}
	return v
}

func (f *file) textMethods(v receiver) {
	f.receiver(v.origin, "v", v.typeName).method("String", "returns a copy of the text.").Params().String().Block(
		jen.Return(jen.String().Call(listElements())))
	v.method("Bytes", "returns the text without copying it.").Params().Add(readOnly(jen.Byte())).Block(jen.Return(listElements()))
	v.method("Set", "replaces the text. If it is too long or not UTF-8, it returns false and changes nothing.").
		Params(jen.Id("text").String()).Bool().Block(jen.Return(listCall("AssignText", jen.Id("text"))))
}

func (f *file) listMethods(v receiver, t *desc.Type) {
	element, index := f.goType(t.Elem), jen.Id("i").Int()
	value, at := jen.Id("value").Add(element), listElements().Index(jen.Id("i"))
	v.method("Slice", "returns the elements without copying them.").Params().Index().Add(element).Block(jen.Return(listElements()))
	v.method("At", "returns element i.").Params(index).Add(element).Block(jen.Return(at))
	v.method("Set", "overwrites element i.").Params(index, value).Block(jen.Add(at).Op("=").Id("value"))
	v.method("Append", "adds an element at the end, or returns false if the list is full.").Params(value).Bool().Block(
		jen.If(listLength().Op("==").Lit(t.Len)).Block(jen.Return(jen.False())),
		listItems().Index(listLength()).Op("=").Id("value"),
		listLength().Op("++"),
		jen.Return(jen.True()))
	v.method("Insert", "adds an element at index i, or returns false if the list is full.").Params(index, value).Bool().Block(
		jen.Return(listCall("Insert", jen.Id("i"), jen.Id("value"))))
	v.method("Delete", "removes element i, and keeps the order of the rest.").Params(index).Block(listCall("Delete", jen.Id("i")))
	v.method("Truncate", "keeps at most the first n elements.").Params(jen.Id("n").Int()).Block(listCall("Truncate", jen.Id("n")))
	v.method("Assign", "replaces the elements. If there are too many, it returns false and changes nothing.").
		Params(jen.Id("values").Op("...").Add(element)).Bool().Block(jen.Return(listCall("Assign", jen.Id("values"))))
}

func (f *file) listSerializers(v receiver, t *desc.Type) {
	if t.Kind == desc.KindString {
		v.method("AppendBlit", "appends the length and the text.").Params(bytesParam()).Index().Byte().Block(
			jen.Return(jen.Append(blit("AppendUint16").Call(jen.Id("b"), listLength()), listElements().Op("..."))))
		v.method("ReadBlit", "reads what AppendBlit wrote.").Params(readerParam()).Block(
			listCall("Assign", jen.Id("r").Dot("Text").Call(jen.Lit(t.Len))))
		return
	}
	item, each := place(listItems).index(jen.Id("i")), jen.Id("i").Op(":=").Range().Add(listLength())
	v.method("AppendBlit", "appends the length and the elements.").Params(bytesParam()).Index().Byte().Block(
		jen.Id("b").Op("=").Add(blit("AppendUint16")).Call(jen.Id("b"), listLength()),
		jen.For(each).Block(f.appendValue(item, t.Elem)...),
		jen.Return(jen.Id("b")))
	v.method("ReadBlit", "reads what AppendBlit wrote.").Params(readerParam()).Block(
		jen.Op("*").Id("v").Op("=").Id(v.typeName).Values(jen.Id("n").Op(":").Uint16().Call(jen.Id("r").Dot("Length").Call(jen.Lit(t.Len)))),
		jen.For(each).Block(f.readValue(item, t.Elem)...))
}
