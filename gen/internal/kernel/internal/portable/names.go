package portable

import (
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const (
	runtimePath = "github.com/ecsgen/ecsgen/runtime/"
	supportPath = runtimePath + "support"
	detmathPath = runtimePath + "detmath"
	ecsPath     = runtimePath + "ecs"
)

// fixed are the names that generated functions use whatever the kernel.
var fixed = []string{"cols", "lo", "hi", "dt", "dt64", "i", "rows", "w", "math", "unsafe", "support", "detmath", "ecs"}

func reserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(fixed, name)
}

// A Target is the package that code is written for.
type Target struct {
	Schema *desc.Schema
	Module string
	// Paths holds the import path of every other module.
	Paths map[string]string
}

// importName returns the name that a file of kernels imports a module by.
func importName(module string) string {
	if reserved(module) {
		return module + "Module"
	}
	return module
}

// NameImports tells f what to call the packages that kernels may use.
func (t Target) NameImports(f *jen.File) {
	for _, p := range []string{supportPath, detmathPath, ecsPath} {
		f.ImportName(p, path.Base(p))
	}
	for module, p := range t.Paths {
		if name := importName(module); name == module && name == path.Base(p) {
			f.ImportName(p, name)
		} else {
			f.ImportAlias(p, name)
		}
	}
}

// qualified returns the Go identifier of a schema's name.
func (t Target) qualified(name string) *jen.Statement {
	if module := desc.ModuleOf(name); module != t.Module {
		return jen.Qual(t.Paths[module], desc.Local(name))
	}
	return jen.Id(desc.Local(name))
}

func (t Target) goType(of *desc.Type) *jen.Statement {
	switch {
	case of.Kind == desc.KindArray:
		return jen.Index(jen.Lit(of.Len)).Add(t.goType(of.Elem))
	case isList(of):
		return jen.Struct(jen.Id("n").Uint16(), jen.Id("items").Index(jen.Lit(of.Len)).Add(t.goType(of.Elem)))
	case of == form.Pointer:
		return unsafePointer()
	case of.Kind == desc.KindEntity:
		return jen.Qual(ecsPath, "Entity")
	case of.Kind == desc.KindTemplate:
		return jen.Qual(ecsPath, "TemplateID")
	case desc.ModuleOf(of.Name) != "":
		return t.qualified(of.Name)
	case of.Kind == desc.KindStruct:
		return jen.Qual(detmathPath, of.DetmathName())
	default:
		return jen.Id(of.Name)
	}
}

// A namer hands out the names of one function's locals. None is exported, so
// none hides a name of the schema.
type namer struct {
	taken map[string]bool
	next  map[string]int
}

func newNamer(t Target, stem string) *namer {
	n := &namer{taken: map[string]bool{stem + "KernelPortable": true, stem + "KernelVector": true}, next: map[string]int{}}
	for module, p := range t.Paths {
		n.taken[importName(module)], n.taken[path.Base(p)] = true, true
	}
	return n
}

func (n *namer) fresh(want string) string {
	letters := []rune(want)
	letters[0] = unicode.ToLower(letters[0])
	if unicode.IsUpper(letters[0]) { // it has no lower case
		letters = append([]rune{'v'}, letters...)
	}
	want = string(letters)
	name := want
	for n.taken[name] || reserved(name) {
		n.next[want]++
		name = want + strconv.Itoa(n.next[want]+1)
	}
	n.taken[name] = true
	return name
}
