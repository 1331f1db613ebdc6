// Package check parses a kernel or a condition, checks it and lowers it to the
// intermediate form.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Limits, which keep the generator's time and memory small whatever it is given.
const (
	maxSource = 64 << 10 // bytes
	maxDepth  = 200      // levels of the syntax tree
	maxLeaves = 256      // scalars in one value
	maxWork   = 20000    // scalars that all expressions yield together
)

// An Env is what source text may name.
type Env struct {
	Schema   *desc.Schema
	Module   string
	Bindings []Binding
}

// A Binding is a fragment or singleton that the system declares.
type Binding struct {
	Record           *desc.Record
	Singleton, Write bool
	Column           int
}

// An Error is a fault at a line and character, both counted from 1.
type Error struct {
	Line, Col int
	Message   string
}

type checker struct {
	Env
	source    string
	start     token.Pos // of the source's first byte
	condition bool
	errors    []Error
	work      int

	scopes  []map[string]value
	out     []form.Stmt // the block being built
	sources map[sourceKey]*form.Source
	cells   map[cellKey]*form.Var
}

func newChecker(env Env, source string) *checker {
	return &checker{Env: env, source: source, sources: map[sourceKey]*form.Source{}, cells: map[cellKey]*form.Var{}}
}

// Kernel checks the statements of a kernel.
func Kernel(env Env, source string) (*form.Program, []Error) {
	c := newChecker(env, source)
	body := c.parseBody()
	if body == nil {
		return nil, c.sortedErrors()
	}
	step := func(name string, t *desc.Type) value {
		return scalar(form.Read(&form.Var{Name: name, Type: t, Param: true, Uniform: true}))
	}
	c.scopes = append(c.scopes, map[string]value{"dt": step("dt", form.Float32), "dt64": step("dt64", form.Float64)})
	p := &form.Program{Body: c.block(body.List)}
	if len(c.errors) > 0 {
		return nil, c.sortedErrors()
	}
	p.Prune()
	p.Hoist()
	return p, nil
}

// Condition checks a boolean expression.
func Condition(env Env, source string) (*form.Program, []Error) {
	c := newChecker(env, source)
	c.condition = true
	e := c.parseExpr()
	if e == nil {
		return nil, c.sortedErrors()
	}
	result := c.boolean(e)
	if len(c.errors) > 0 {
		return nil, c.sortedErrors()
	}
	p := &form.Program{Body: c.out, Result: result}
	p.Prune()
	return p, nil
}

func (c *checker) parseBody() *ast.BlockStmt {
	const prefix = "package p; func _() {\n"
	if !c.scan() {
		return nil
	}
	files := token.NewFileSet()
	c.start = token.Pos(files.Base() + len(prefix))
	file, err := parser.ParseFile(files, "", prefix+source.EscapeKeywords(c.source)+"\n}", parser.SkipObjectResolution)
	if err != nil {
		c.syntaxErrors(err, len(prefix))
		return nil
	}
	body := file.Decls[0].(*ast.FuncDecl).Body // scan saw no brace that closes it early
	if !c.shallow(body) {
		return nil
	}
	c.unescape(body)
	return body
}

func (c *checker) parseExpr() ast.Expr {
	if !c.scan() {
		return nil
	}
	files := token.NewFileSet()
	c.start = token.Pos(files.Base())
	e, err := parser.ParseExprFrom(files, "", source.EscapeEveryKeyword(c.source), parser.SkipObjectResolution)
	if err != nil {
		c.syntaxErrors(err, 0)
		return nil
	}
	if !c.shallow(e) {
		return nil
	}
	c.unescape(e)
	return e
}

// scan finds what the parser would blame on the text that wraps the source, or
// would take long over.
func (c *checker) scan() bool {
	if len(c.source) > maxSource {
		c.errorAt(0, fmt.Sprintf("the text exceeds %d bytes: split the system in two", maxSource))
		return false
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(c.source))
	s.Init(file, []byte(c.source), func(at token.Position, message string) {
		if strings.Contains(message, "'#'") {
			message = "a comment starts with // here, as in Go"
		}
		c.errorAt(at.Offset, message)
	}, 0)
	var open []int
	empty := true
	for pos, tok, _ := s.Scan(); tok != token.EOF && len(c.errors) == 0; pos, tok, _ = s.Scan() {
		empty = empty && tok == token.SEMICOLON
		switch at := file.Offset(pos); tok {
		case token.LBRACE, token.LPAREN, token.LBRACK:
			if open = append(open, at); len(open) > maxDepth {
				c.errorAt(at, tooDeep)
			}
		case token.RBRACE, token.RPAREN, token.RBRACK:
			if len(open) == 0 {
				c.errorAt(at, fmt.Sprintf("this %s closes nothing: remove it", tok))
				break
			}
			last := open[len(open)-1]
			if pair := c.source[last:last+1] + tok.String(); pair != "{}" && pair != "()" && pair != "[]" {
				c.unclosed(last)
			}
			open = open[:len(open)-1]
		}
	}
	switch {
	case len(c.errors) > 0:
	case len(open) > 0:
		c.unclosed(open[len(open)-1])
	case empty:
		c.errorAt(0, "there is no code here: write some, or remove the key")
	}
	return len(c.errors) == 0
}

func (c *checker) unclosed(at int) {
	c.errorAt(at, fmt.Sprintf("this %c is never closed: add its partner", c.source[at]))
}

const tooDeep = "this nests too deeply: give its parts names with :="

func (c *checker) shallow(root ast.Node) bool {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > maxDepth && len(c.errors) == 0 {
			c.errorf(n, tooDeep)
		}
		return len(c.errors) == 0
	})
	return len(c.errors) == 0
}

func (c *checker) syntaxErrors(err error, prefix int) {
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		c.errorAt(0, err.Error())
	}
	end := len(strings.TrimRight(c.source, " \t\r\n"))
	for _, e := range list {
		at := e.Pos.Offset - prefix
		switch {
		case at < end:
			c.errorAt(at, e.Msg+": the syntax is Go's")
		case len(c.errors) == 0: // otherwise it follows from an earlier error
			c.errorAt(end, "the text ends too early: finish the last line")
		}
	}
}

func (c *checker) errorAt(offset int, message string) {
	before := c.source[:min(max(offset, 0), len(c.source))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	c.errors = append(c.errors, Error{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, message})
}

// errorf reports a fault, and returns the invalid value, which causes no more reports.
func (c *checker) errorf(at ast.Node, format string, args ...any) value {
	c.errorAt(int(at.Pos()-c.start), fmt.Sprintf(format, args...))
	return value{}
}

// text returns the source of n, short enough for a message.
func (c *checker) text(n ast.Node) string {
	from, to := int(n.Pos()-c.start), int(n.End()-c.start)
	text := []rune(strings.Join(strings.Fields(c.source[from:min(to, len(c.source))]), " "))
	if len(text) > 48 {
		return string(text[:45]) + "..."
	}
	return string(text)
}

func (c *checker) sortedErrors() []Error {
	slices.SortStableFunc(c.errors, func(a, b Error) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	return slices.Compact(c.errors)
}
