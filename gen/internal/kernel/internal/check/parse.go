package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/ecsgen/ecsgen/schema/source"
)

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

func (c *checker) parseExpr(escape func(string) string) ast.Expr {
	if !c.scan() {
		return nil
	}
	files := token.NewFileSet()
	c.start = token.Pos(files.Base())
	e, err := parser.ParseExprFrom(files, "", escape(c.source), parser.SkipObjectResolution)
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
	known := len(c.errors)
	file := token.NewFileSet().AddFile("", -1, len(c.source))
	s.Init(file, []byte(c.source), func(at token.Position, message string) {
		if strings.Contains(message, "'#'") {
			message = "a comment starts with // here, as in Go"
		}
		c.errorAt(at.Offset, message)
	}, 0)
	var open []int
	empty := true
	for pos, tok, _ := s.Scan(); tok != token.EOF && len(c.errors) == known; pos, tok, _ = s.Scan() {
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
	case len(c.errors) > known:
	case len(open) > 0:
		c.unclosed(open[len(open)-1])
	case empty:
		c.errorAt(0, "there is no code here: write some, or remove the key")
	}
	return len(c.errors) == known
}

func (c *checker) unclosed(at int) {
	c.errorAt(at, fmt.Sprintf("this %c is never closed: add its partner", c.source[at]))
}

const tooDeep = "this nests too deeply: give its parts names with :="

func (c *checker) shallow(root ast.Node) bool {
	known := len(c.errors)
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > maxDepth && len(c.errors) == known {
			c.errorf(n, tooDeep)
		}
		return len(c.errors) == known
	})
	return len(c.errors) == known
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
