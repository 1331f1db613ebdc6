package gen

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

const (
	deltaPath = rootPath + "/runtime/delta"
	codersVar = "ecsgenCoders"
)

func delta(name string) *jen.Statement { return jen.Qual(deltaPath, name) }

// emitReplicate writes coders that work on wire bytes, so that they serve imported
// records and templates alike.
func (g *generator) emitReplicate() {
	if g.schema.Replication == nil {
		return
	}
	f := g.newFile("replicate")
	f.ImportName(deltaPath, "delta")
	var coders []jen.Code
	for _, p := range g.schema.Replication.Pieces {
		coders = append(coders, f.coder(p))
	}
	f.open(codersVar + " has the coder of each desc.Piece.").Var().Id(g.claim("", codersVar, origin{})).Op("=").Index().Add(delta("Coder")).Add(lines("{", coders...))
}

func (f *file) coder(p *desc.Piece) jen.Code {
	stem, what := f.g.stem(p.Record.Name), "the replicated fields of "+p.Record.Name
	if p.Private {
		stem, what = stem+"ForOwner", "the owner's fields of "+p.Record.Name
	}
	o := f.g.originOf(p.Mark, "the mark of", p.Record.Name)
	wire, lanes := jen.Id("wire").Index().Byte(), jen.Id("q").Index().Uint64()
	open := jen.Id("c").Op(":=").Add(delta("NewCursor"))
	f.function(o, "quantize"+stem, "fills q with "+what+", and counts those that it clamped.").Params(wire, lanes).Int().Block(
		append(append([]jen.Code{open.Clone().Call(jen.Nil(), jen.Id("wire"))}, quantizing(p.Root, laneIndex{})...), jen.Return(jen.Id("c").Dot("Clamped")))...)
	f.function(o, "restore"+stem, "appends wire with "+what+" taken from q.").Params(jen.Id("b"), wire, lanes).Index().Byte().Block(
		append(append([]jen.Code{open.Clone().Call(jen.Id("b"), jen.Id("wire"))}, restoring(p.Root, laneIndex{}, true)...), jen.Return(jen.Id("c").Dot("Out")))...)
	f.function(o, "code"+stem, "writes or reads the changes to "+what+".").Params(jen.Id("s").Add(pointerTo(delta("Stream")))).Block(coding(p.Root, laneIndex{})...)
	return jen.Values(jen.Id("Quantize").Op(":").Id("quantize"+stem), jen.Id("Restore").Op(":").Id("restore"+stem), jen.Id("Code").Op(":").Id("code"+stem))
}

// A laneIndex is a constant plus a term for each enclosing loop.
type laneIndex struct {
	offset, depth int
	terms         string
}

func (at laneIndex) plus(n int) laneIndex { return laneIndex{at.offset + n, at.depth, at.terms} }

func (at laneIndex) code() *jen.Statement { return jen.Id(fmt.Sprint(at.offset, at.terms)) }

func (at laneIndex) lane() *jen.Statement { return jen.Id("q").Index(at.code()) }

// loop visits count elements of an array, list or string.
func (at laneIndex) loop(c *desc.Coding, count jen.Code, body func(*desc.Coding, laneIndex) []jen.Code) jen.Code {
	i := fmt.Sprint("i", at.depth)
	inner := laneIndex{at.offset, at.depth + 1, at.terms + "+" + i}
	if width := c.Parts[0].Width; width > 1 {
		inner.terms += fmt.Sprint("*", width)
	}
	if c.Type.Kind != desc.KindArray {
		inner.offset++
	}
	return jen.For(jen.Id(i).Op(":=").Range().Add(count)).Block(body(c.Parts[0], inner)...)
}

func (at laneIndex) fields(c *desc.Coding, each func(*desc.Coding, laneIndex) []jen.Code) (code []jen.Code) {
	for _, part := range c.Parts {
		code, at = append(code, each(part, at)...), at.plus(part.Width)
	}
	return code
}

func onCursor(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("c").Dot(method).Call(args...)
}

func laneMax(l desc.Lane) jen.Code { return jen.Id(fmt.Sprint(l.Max)) }

// passing moves past a value with the cursor's Skip or Keep.
func passing(t *desc.Type, how string) (code []jen.Code) {
	switch {
	case t.MaxWire == 0:
	case t.MinWire == t.MaxWire:
		code = append(code, onCursor(how, jen.Lit(t.MinWire)))
	case t.Kind == desc.KindStruct:
		for _, field := range t.Record.Fields {
			code = append(code, passing(field.Type, how)...)
		}
	case t.Kind == desc.KindArray:
		code = append(code, jen.For(jen.Range().Lit(t.Len)).Block(passing(t.Elem, how)...))
	default:
		code = append(code, jen.For(jen.Range().Add(onCursor(how+"Length"))).Block(passing(t.Elem, how)...))
	}
	return code
}

func quantizing(c *desc.Coding, at laneIndex) []jen.Code {
	t, l := c.Type, c.Lane
	size := jen.Lit(t.Size)
	var value jen.Code
	switch {
	case c.Width == 0:
		return passing(t, "Skip")
	case t.Kind == desc.KindStruct:
		return at.fields(c, quantizing)
	case t.Kind == desc.KindArray:
		return []jen.Code{at.loop(c, jen.Lit(t.Len), quantizing)}
	case !t.Scalar():
		return []jen.Code{at.loop(c, onCursor("List", jen.Id("q").Index(at.code(), at.plus(c.Width).code())), quantizing)}
	case l.Interpolate == desc.InterpolateAngle:
		value = onCursor("Wrap", onCursor("Float", size), lowOf(l), jen.Lit(l.Step), laneMax(l))
	case l.Step != 0:
		read := map[desc.Kind]string{desc.KindFloat: "Float", desc.KindInt: "Int", desc.KindUint: "Uint"}[t.Kind]
		value = onCursor("Clamp", onCursor(read, size), lowOf(l), jen.Lit(l.Step), laneMax(l))
	default:
		value = onCursor("Bits", size)
	}
	return []jen.Code{at.lane().Op("=").Add(value)}
}

// restoring appends a value from its lanes. old says that the cursor has yet to pass the value that it replaces.
func restoring(c *desc.Coding, at laneIndex, old bool) []jen.Code {
	t, l := c.Type, c.Lane
	again := func(c *desc.Coding, at laneIndex) []jen.Code { return restoring(c, at, old) }
	switch {
	case c.Width == 0:
		return passing(t, "Keep")
	case old && sentWhole(c):
		return append(passing(t, "Skip"), restoring(c, at, false)...)
	case t.Name == "quat" && c.Parts[0].Lane.Interpolate == desc.InterpolateQuaternion:
		return []jen.Code{onCursor("PutQuat", jen.Id("q").Index(at.code(), jen.Empty()), laneMax(c.Parts[0].Lane))}
	case t.Kind == desc.KindStruct:
		return at.fields(c, again)
	case t.Kind == desc.KindArray:
		return []jen.Code{at.loop(c, jen.Lit(t.Len), again)}
	case !t.Scalar():
		return []jen.Code{onCursor("PutBits", jen.Lit(2), at.lane()), at.loop(c, jen.Int().Call(at.lane()), again)}
	case l.Step != 0 && t.Kind == desc.KindFloat:
		return []jen.Code{onCursor("PutFloat", jen.Lit(t.Size), at.lane(), lowOf(l), jen.Lit(l.Step))}
	case l.Step != 0:
		return []jen.Code{onCursor("PutInt", jen.Lit(t.Size), at.lane(), jen.Id(fmt.Sprint(int64(l.Low))))}
	default:
		return []jen.Code{onCursor("PutBits", jen.Lit(t.Size), at.lane())}
	}
}

func sentWhole(c *desc.Coding) bool {
	for _, part := range c.Parts {
		if !sentWhole(part) {
			return false
		}
	}
	return c.Width > 0
}

func coding(c *desc.Coding, at laneIndex) (code []jen.Code) {
	switch {
	case c.Width == 0:
		return nil
	case c.Type.Kind == desc.KindStruct:
		return at.fields(c, coding)
	case c.Type.Kind != desc.KindArray:
		bits := c.Lane.Bits()
		if c.Type.Kind == desc.KindEnum || c.Type.Kind == desc.KindFlags {
			bits = 8 * c.Type.Size // an imported one may gain values
		}
		code = append(code, jen.Id("s").Dot("Lane").Call(at.code(), jen.Lit(bits)))
	}
	if !c.Type.Scalar() {
		code = append(code, at.loop(c, jen.Lit(c.Type.Len), coding))
	}
	return code
}

// lowOf adds zero to turn a negative zero, which Go cannot spell, into the other.
func lowOf(l desc.Lane) jen.Code { return jen.Lit(l.Low + 0) }
