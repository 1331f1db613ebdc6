package vet

import (
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// useNumbers returns statements that add to each float of the value e, and expose each int.
func useNumbers(e string, of types.Type) (code string) {
	if record, ok := shape[*types.Struct](of); ok {
		for field := range record.Fields() {
			if field.Exported() {
				code += useNumbers(e+"."+field.Name(), field.Type())
			}
		}
	}
	switch {
	case is[*types.Slice](of):
		return useNumbers(e+"[0]", elem(of))
	case isBasic(of, types.IsFloat):
		return "_ = " + e + " + 1\n"
	case isWord(of):
		return "_ = " + e + " / 3\n"
	}
	return code
}

// The system calls everything in a loop on shared values, so that each call sees
// what any other leaves behind.
func TestASystemMayUseAllOfTheSimulationAPI(t *testing.T) {
	t.Parallel()
	var calls strings.Builder
	var params []string
	variable := func(of types.Type) string {
		name := types.TypeString(of, (*types.Package).Name)
		if param, generic := of.(*types.TypeParam); generic {
			name = "float32"
			if param.Underlying().(*types.Interface).IsMethodSet() {
				name = types.TypeString(param.Constraint(), (*types.Package).Name)
			}
		}
		params = appendNew(params, name)
		return fmt.Sprint("v", slices.Index(params, name))
	}
	call := func(name string, f *types.Func) {
		if !f.Exported() || f.Name() == "NewSystems" {
			return
		}
		var args, results []string
		for param := range f.Signature().Params().Variables() {
			args = append(args, variable(param.Type()))
		}
		uses := ""
		for result := range f.Signature().Results().Variables() {
			r := fmt.Sprint("r", len(results))
			results, uses = append(results, r), uses+"_ = "+r+"\n"+useNumbers(r, result.Type())
		}
		if len(results) > 0 {
			name = strings.Join(results, ", ") + " := " + name
		}
		fmt.Fprintf(&calls, "{\n%s(%s)\n%s}\n", strings.Replace(name, "ToInt", "ToInt[int32]", 1), strings.Join(args, ", "), uses)
	}
	imports := ""
	for _, p := range loadTypes(t, runtimePath+"detmath", runtimePath+"spatial", runtimePath+"hierarchy") {
		imports += fmt.Sprintf("import %q\n", p.PkgPath)
		for _, name := range p.Types.Scope().Names() {
			switch object := p.Types.Scope().Lookup(name).(type) {
			case *types.Func:
				call(p.Name+"."+name, object)
			case *types.TypeName:
				for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
					if object.Exported() {
						call(variable(types.NewPointer(object.Type()))+"."+method.Obj().Name(), method.Obj().(*types.Func))
					}
				}
			}
		}
	}
	for i := range params {
		params[i] = fmt.Sprint("v", i, " ", params[i])
	}
	if !strings.Contains(calls.String(), ".Cull(") {
		t.Fatalf("the system lacks calls:\n%s", &calls)
	}
	dir := copyFixtures(t)
	write(t, filepath.Join(dir, "all.go"), fmt.Sprintf("package game\nimport %q\nimport %q\n%s\nfunc All(%s) {\nfor {\n%s}\n}\n",
		ecsPath, "github.com/ecsgen/ecsgen/generated/core", imports, strings.Join(params, ", "), &calls))
	if findings, err := Check(Config{Dir: dir}, "."); err != nil || len(findings) > 0 {
		t.Errorf("got %v, %v", findings, err)
	}
}
