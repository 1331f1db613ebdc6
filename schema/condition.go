package schema

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// conditions compares the systems' when conditions. It understands !, && and ||,
// and that != is the opposite of ==. Any other test is only ever equal to itself.
type conditions struct {
	schema *desc.Schema
	parsed map[*desc.System]*condition
}

type condition struct {
	formula *formula
	// names holds every Go name in the text, and so those of its singletons.
	names map[string]bool
}

// A formula is a test, or an operator on formulas. An && of none is true, and an || of none false.
type formula struct {
	op       token.Token // LAND, LOR or NOT, or IDENT for a test
	operands []*formula
	test     string
}

func combine(op token.Token, operands ...*formula) *formula {
	return &formula{op: op, operands: operands}
}

func newConditions(schema *desc.Schema) *conditions {
	return &conditions{schema, map[*desc.System]*condition{}}
}

// implies reports whether, in any one state where the condition of s holds, that of one of the others does.
func (c *conditions) implies(s *desc.System, others ...*desc.System) bool {
	counterexample := combine(token.LAND, c.of(s).formula)
	for _, other := range others {
		counterexample.operands = append(counterexample.operands, combine(token.NOT, c.of(other).formula))
	}
	budget := 1 << 12
	return !counterexample.mayHold(map[string]bool{}, &budget)
}

// changer returns the first of the later systems that can make the condition of s
// true after s was skipped, or nil. One that is skipped along with s cannot.
func (c *conditions) changer(s *desc.System, later []*desc.System) *desc.System {
	names := c.of(s).names
	tested := func(name string) bool {
		return names[desc.Local(name)] && c.schema.Lookup(name).Class == desc.ClassSingleton
	}
	for _, other := range later {
		if slices.ContainsFunc(other.Write, tested) && !c.implies(other, s) {
			return other
		}
	}
	return nil
}

func (c *conditions) of(s *desc.System) *condition {
	if known := c.parsed[s]; known != nil {
		return known
	}
	made, module := &condition{formula: combine(token.LAND), names: map[string]bool{}}, desc.ModuleOf(s.Name)
	for _, word := range words(s.When) {
		made.names[source.GoName(word)] = true
	}
	if expr, err := parser.ParseExpr(s.When); err == nil {
		made.formula = c.formulaOf(expr, module)
	} else if s.When != "" {
		made.formula = &formula{op: token.IDENT, test: module + ": " + s.When}
	}
	c.parsed[s] = made
	return made
}

func (c *conditions) formulaOf(expr ast.Expr, module string) *formula {
	expr = ast.Unparen(expr)
	if not, ok := expr.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return combine(token.NOT, c.formulaOf(not.X, module))
	}
	binary, ok := expr.(*ast.BinaryExpr)
	switch {
	case ok && (binary.Op == token.LAND || binary.Op == token.LOR):
		return combine(binary.Op, c.formulaOf(binary.X, module), c.formulaOf(binary.Y, module))
	case ok && binary.Op == token.NEQ:
		return combine(token.NOT, c.formulaOf(&ast.BinaryExpr{X: binary.X, Op: token.EQL, Y: binary.Y}, module))
	}
	c.qualify(expr, module)
	return &formula{op: token.IDENT, test: types.ExprString(expr)}
}

// qualify rewrites the names in expr, so that a test is spelt alike in every module.
func (c *conditions) qualify(expr ast.Expr, module string) {
	ast.Inspect(expr, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			n.Sel.Name = source.GoName(n.Sel.Name)
			if first, ok := n.X.(*ast.Ident); !ok || !c.isModule(first.Name) {
				c.qualify(n.X, module)
			}
			return false
		case *ast.CompositeLit: // ExprString leaves out the elements
			for _, element := range n.Elts {
				c.qualify(element, module)
				n.Type = &ast.IndexExpr{X: n.Type, Index: element}
			}
			return false
		case *ast.Ident:
			n.Name = c.qualified(source.GoName(n.Name), module)
		}
		return true
	})
}

func (c *conditions) isModule(name string) bool {
	return slices.ContainsFunc(c.schema.Modules, func(m *desc.Module) bool { return m.Name == name })
}

// qualified resolves a name as the kernel language does: the module's own, or else any module's singleton.
func (c *conditions) qualified(name, module string) string {
	own := module + "." + name
	if c.schema.Lookup(own).Class != "" {
		return own
	}
	for _, r := range c.schema.Singletons {
		if desc.Local(r.Name) == name {
			return r.Name
		}
	}
	return own
}

// mayHold tries both results for each test that results lacks. It says yes once the budget of tries is spent.
func (f *formula) mayHold(results map[string]bool, budget *int) bool {
	holds, open := f.evaluate(results)
	if open == "" {
		return holds
	}
	*budget--
	if *budget < 0 {
		return true
	}
	defer delete(results, open)
	for _, result := range []bool{true, false} {
		results[open] = result
		if f.mayHold(results, budget) {
			return true
		}
	}
	return false
}

// evaluate returns whether f holds, or else a test whose result it needs to tell.
func (f *formula) evaluate(results map[string]bool) (holds bool, open string) {
	if f.op == token.IDENT {
		if result, known := results[f.test]; known {
			return result, ""
		}
		return false, f.test
	}
	if f.op == token.NOT {
		holds, open = f.operands[0].evaluate(results)
		return !holds, open
	}
	decisive := f.op == token.LOR
	for _, operand := range f.operands {
		result, test := operand.evaluate(results)
		if test == "" && result == decisive {
			return decisive, ""
		}
		if open == "" {
			open = test
		}
	}
	return !decisive, open
}
