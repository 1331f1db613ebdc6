package gen

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
)

const (
	rootPath    = "github.com/ecsgen/ecsgen"
	ecsPath     = rootPath + "/runtime/ecs"
	supportPath = rootPath + "/runtime/support"
	blitPath    = rootPath + "/runtime/blit"
	descPath    = rootPath + "/runtime/desc"
	detmathPath = rootPath + "/runtime/detmath"
)

// A file is one generated Go file.
type file struct {
	*jen.File
	g    *generator
	name string
	// used is false while it has no declaration, and such a file is left out.
	used bool
}

// locals are the variables of generated functions, which an import must not be named as.
var locals = []string{"yield", "systems", "options", "target", "seat", "values", "value", "text", "data", "err", "read", "span", "module", "dst", "end", "found", "world", "bodies"}

// notInName is what jennifer drops from a folder's name to name its import.
var notInName = regexp.MustCompile(`[^a-z0-9]`)

func (g *generator) newFile(concern string) *file {
	f := &file{File: jen.NewFile(g.model.Package), g: g, name: "ecs_" + concern + ".gen.go"}
	f.NoFormat = true
	f.HeaderComment("// " + header)
	for _, p := range []string{ecsPath, supportPath, blitPath, descPath, detmathPath} {
		f.ImportName(p, path.Base(p))
	}
	f.ImportName("iter", "iter")
	g.files = append(g.files, f)
	return f
}

// qual refers to a name in another package, imported under a name that no local hides.
func (f *file) qual(importPath, name string) *jen.Statement {
	base := path.Base(importPath)
	alias := strings.TrimLeft(notInName.ReplaceAllString(strings.ToLower(base), ""), "0123456789")
	switch {
	case strings.HasPrefix(importPath, rootPath+"/") && !strings.Contains(importPath, "/internal/"):
		f.ImportName(importPath, base)
	case len(alias) <= 2 || alias == "init" || slices.Contains(locals, alias):
		f.ImportAlias(importPath, alias+"pkg")
	}
	return jen.Qual(importPath, name)
}

// oneStatement matches a function of one statement. Once it is on one line, gofmt leaves it there if it is short.
var oneStatement = regexp.MustCompile(`(?m)^ *(func .*\{)\n([^/\n]*)\n\}$`)

func (f *file) render() ([]byte, error) {
	if !f.used {
		return nil, nil
	}
	var out bytes.Buffer
	if err := f.Render(&out); err != nil {
		return nil, fmt.Errorf("%s: %w", f.name, err)
	}
	formatted, err := format.Source(groupImports(oneStatement.ReplaceAll(out.Bytes(), []byte("$1 $2 }"))))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.name, err)
	}
	return formatted, nil
}

// groupImports sets the standard library apart as goimports does, without the
// cost of its second formatting pass.
func groupImports(src []byte) []byte {
	before, rest, found := bytes.Cut(src, []byte("\nimport (\n"))
	if !found {
		return src
	}
	block, after, _ := bytes.Cut(rest, []byte(")\n"))
	var standard, others []byte
	for line := range bytes.Lines(block) {
		_, quoted, _ := bytes.Cut(line, []byte(`"`))
		if host, _, _ := bytes.Cut(quoted, []byte("/")); bytes.ContainsRune(host, '.') {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	return slices.Concat(before, []byte("\nimport (\n"), standard, []byte("\n"), others, []byte(")\n"), after)
}

// commentLines returns text as line comments. The schema's own lines are kept, and
// ours, which come as one line, are wrapped.
func commentLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \n")
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = `\` + strings.TrimSpace(line) // gofmt would take it for a build constraint
		}
		for len(line) > 100 && strings.LastIndexByte(line[:90], ' ') > 0 {
			cut := strings.LastIndexByte(line[:90], ' ')
			lines, line = append(lines, "// "+line[:cut]), line[cut+1:]
		}
		lines = append(lines, strings.TrimSpace("// "+line))
	}
	return lines
}

func addComment(group *jen.Group, text string) {
	for _, line := range commentLines(text) {
		group.Comment(line)
	}
}

// open starts a top-level declaration.
func (f *file) open(doc string) *jen.Statement {
	f.used = true
	f.Line()
	addComment(f.Group, doc)
	return f.Null()
}

// openNotInlined is open for a function that Go must not inline.
func (f *file) openNotInlined(doc string) *jen.Statement {
	return f.open(doc + "\n\n").Comment("//go:noinline").Line()
}

// docOf returns the schema's comment on a declaration, or else name and then fallback.
func (g *generator) docOf(node any, name, fallback string) string {
	return cmp.Or(g.model.Doc(node), name+" "+fallback)
}

func (f *file) typeDecl(o origin, name, doc string) *jen.Statement {
	return f.open(doc).Type().Id(f.g.claim("", name, o))
}

// function starts a function whose doc comment is its name and then doc.
func (f *file) function(o origin, name, doc string) *jen.Statement {
	return f.open(name + " " + doc).Func().Id(f.g.claim("", name, o))
}

// A receiver is a type that is getting methods, on behalf of one declaration.
type receiver struct {
	*file
	origin
	typeName, variable string
	pointer            bool
}

func (f *file) receiver(o origin, variable, typeName string) receiver {
	return receiver{file: f, origin: o, typeName: typeName, variable: variable}
}

func (r receiver) byPointer() receiver {
	r.pointer = true
	return r
}

func (r receiver) onBehalfOf(o origin) receiver {
	r.origin = o
	return r
}

// method starts a method whose doc comment, if any, is its name and then doc.
func (r receiver) method(name, doc string) *jen.Statement {
	if doc != "" {
		doc = name + " " + doc
	}
	self := jen.Id(r.variable)
	if r.pointer {
		self.Op("*")
	}
	return r.open(doc).Func().Params(self.Id(r.typeName)).Id(r.g.claim(r.typeName, name, r.origin))
}

func (r receiver) self() *jen.Statement { return jen.Id(r.variable) }

func ecs(name string) *jen.Statement     { return jen.Qual(ecsPath, name) }
func support(name string) *jen.Statement { return jen.Qual(supportPath, name) }
func blit(name string) *jen.Statement    { return jen.Qual(blitPath, name) }
func pointerTo(t jen.Code) *jen.Statement {
	return jen.Op("*").Add(t)
}

func readOnly(element jen.Code) *jen.Statement { return ecs("ReadOnly").Types(element) }

func unsafePointer() *jen.Statement { return jen.Qual("unsafe", "Pointer") }

// addressOf returns unsafe.Pointer(&variable).
func addressOf(variable string) *jen.Statement { return unsafePointer().Call(jen.Op("&").Id(variable)) }

// cast returns (*t)(pointer).
func cast(t, pointer jen.Code) *jen.Statement { return jen.Parens(pointerTo(t)).Call(pointer) }

func entityParam() *jen.Statement { return jen.Id("e").Add(ecs("Entity")) }

// lines lists items one a line, between open and its closing bracket.
func lines(open string, items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: open, Close: map[string]string{"{": "}", "(": ")"}[open], Separator: ",", Multi: true}, items...)
}
