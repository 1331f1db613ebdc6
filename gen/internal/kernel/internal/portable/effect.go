package portable

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

var siteKinds = map[form.SiteKind]string{
	form.Emit: "SiteEmit", form.Spawn: "SiteSpawn", form.SpawnTemplate: "SiteSpawnTemplate", form.Despawn: "SiteDespawn",
	form.AddFragment: "SiteAdd", form.RemoveFragment: "SiteRemove", form.Toggle: "SiteToggle", form.Update: "SiteUpdate",
}

var folds = map[form.Operator]string{
	"+": "FoldSum", "min": "FoldMin", "max": "FoldMax", "|": "FoldOr", "||": "FoldOr", "&": "FoldAnd", "&&": "FoldAnd", "^": "FoldXor",
}

// valueType returns the type in which a site's value is queued, and its field for each of the site's Values.
func (w *Writer) valueType(site form.Site) (typ jen.Code, fields []string) {
	if site.Kind == form.Spawn {
		for _, t := range site.Values {
			fields = append(fields, w.archetypeField(site.Name, t.Name))
		}
		return w.qualified(site.Name), fields
	}
	var declared []jen.Code
	for i, t := range site.Values {
		fields = append(fields, "v"+strconv.Itoa(i))
		declared = append(declared, jen.Id(fields[i]).Add(w.goType(t)))
	}
	return jen.Struct(declared...), fields
}

// archetypeField returns the name that an archetype's struct has for a fragment.
func (w *Writer) archetypeField(archetype, fragment string) string {
	clashes := func(p desc.Part) bool {
		return p.Fragment != fragment && desc.Local(p.Fragment) == desc.Local(fragment)
	}
	if module := desc.ModuleOf(fragment); module != desc.ModuleOf(archetype) && slices.ContainsFunc(w.Schema.Lookup(archetype).Template.Parts, clashes) {
		return source.GoName(module) + desc.Local(fragment)
	}
	return desc.Local(fragment)
}

func (w *Writer) effect(s *form.Effect) []jen.Code {
	site := w.program.Sites[s.Site]
	typ, fields := w.valueType(site)
	queue := support("KernelEffect").Types(typ).Call(jen.Id("cols"), jen.Lit(w.program.Queue), jen.Lit(s.Site), w.absoluteRow(), w.expr(s.Args[0]), w.expr(s.Args[1]))
	if site.Kind != form.Spawn && len(s.Args) == 2 {
		return []jen.Code{queue}
	}
	name, leaves := w.namer.fresh("effect"), s.Args[2:]
	code := []jen.Code{jen.Id(name).Op(":=").Add(queue)}
	if site.Kind == form.Spawn {
		code = append(code, jen.Op("*").Id(name).Op("=").Add(w.qualified(desc.ModuleOf(site.Name)+".Default"+desc.Local(site.Name))).Call())
	}
	for i, t := range site.Values {
		form.EachLeaf(t, nil, func(_ *desc.Type, path []form.Step) {
			code, leaves = append(code, w.follow(jen.Id(name).Dot(fields[i]), t, path).Op("=").Add(w.expr(leaves[0]))), leaves[1:]
		})
	}
	return code
}

// updater returns the function that applies the value of an Update.
func (w *Writer) updater(site form.Site) jen.Code {
	d := w.Schema.Lookup(site.Name)
	var outer *desc.Type
	if d.Buffer != nil {
		outer = d.Buffer.Type
	} else {
		outer = d.Record.Type
	}
	typ, fields := w.valueType(site)
	code := []jen.Code{jen.Id("value").Op(":=").Parens(jen.Op("*").Add(typ)).Call(jen.Id("from"))}
	for i, path := range site.Paths {
		to := func() *jen.Statement { return w.at(jen.Id("to"), jen.Lit(0), form.Ref{Elem: outer, Path: path}) }
		switch op, v := string(site.Operator), jen.Id("value").Dot(fields[i]); op {
		case "=":
			code = append(code, to().Op("=").Add(v))
		case "min", "max":
			code = append(code, to().Op("=").Id(op).Call(to(), v))
		default:
			code = append(code, to().Op("=").Add(to()).Op(op).Add(v))
		}
	}
	return jen.Func().Params(jen.List(jen.Id("to"), jen.Id("from")).Add(unsafePointer())).Block(code...)
}

// Plan returns the variable that tells the runtime what the kernel reaches, given the needs and columns that it uses.
func (w *Writer) Plan(used []desc.Need, uses []int) jen.Code {
	p, name := w.program, w.stem+"KernelPlan"
	list := func(typ jen.Code, items []jen.Code) jen.Code {
		return jen.Index().Add(typ).Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
	}
	var needs, columns, sites, reductions []jen.Code
	for _, n := range used {
		fields := []jen.Code{jen.Id("Kind").Op(":").Lit(string(n.Kind))}
		add := func(field string, value any, isSet bool) {
			if isSet {
				fields = append(fields, jen.Id(field).Op(":").Lit(value))
			}
		}
		add("Name", n.Name, n.Name != "")
		add("Column", n.Column, n.Column != 0)
		add("Near", n.Near, n.Near != 0)
		add("Handle", n.Handle, n.Handle != 0)
		needs = append(needs, jen.Values(fields...))
	}
	for _, i := range uses {
		columns = append(columns, jen.Lit(i))
	}
	for _, s := range p.Sites {
		fields := []jen.Code{jen.Id("Kind").Op(":").Add(support(siteKinds[s.Kind])), jen.Id("Name").Op(":").Lit(s.Name)}
		if s.Kind == form.Update {
			fields = append(fields, jen.Id("Update").Op(":").Add(w.updater(s)))
		}
		sites = append(sites, jen.Values(fields...))
	}
	for _, r := range p.Reductions {
		site := p.Sites[r.Site]
		t := w.goType(site.Values[0])
		if site.Values[0] == form.Bool {
			t = jen.Uint8()
		}
		reductions = append(reductions, jen.Values(
			jen.Id("Site").Op(":").Lit(r.Site), jen.Id("Identity").Op(":").Id("0x"+strconv.FormatUint(r.Identity, 16)),
			jen.Id("Size").Op(":").Lit(site.Values[0].Size), jen.Id("Fold").Op(":").Add(support(folds[site.Operator])).Types(t)))
	}
	fields := jen.Dict{jen.Id("Needs"): list(support("Need"), needs), jen.Id("Uses"): jen.Index().Int().Values(columns...)}
	if sites != nil {
		fields[jen.Id("Sites")] = list(support("Site"), sites)
	}
	if reductions != nil {
		fields[jen.Id("Reductions")] = list(support("Reduction"), reductions)
	}
	return jen.Comment(name + " is what the kernel reaches beyond its row.").Line().Var().Id(name).Op("=").Add(support("Plan")).Values(fields)
}
