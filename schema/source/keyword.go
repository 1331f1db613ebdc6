package source

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// EscapeKeywords capitalizes each Go keyword that stands where a name does, as
// in Gun.range, so that Go's scanner and parser take it for one. Every byte keeps its offset.
func EscapeKeywords(source string) string { return escapeKeywords(source, standsForName) }

// A lexeme is a token and its offset.
type lexeme struct {
	token.Token
	offset int
}

// escapeKeywords capitalizes the keywords that pass the test, which is given the tokens
// before one, the keyword, and the next token on its line or else a semicolon.
func escapeKeywords(source string, test func(before []lexeme, keyword, next token.Token) bool) string {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, []byte(source), nil, 0)
	var all []lexeme
	for pos, tok, _ := s.Scan(); tok != token.EOF; pos, tok, _ = s.Scan() {
		all = append(all, lexeme{tok, file.Offset(pos)})
	}
	out := []byte(source)
	for i, l := range all {
		if !l.IsKeyword() {
			continue
		}
		next := token.SEMICOLON
		if i+1 < len(all) && !strings.Contains(source[l.offset:all[i+1].offset], "\n") {
			next = all[i+1].Token
		}
		if test(all[:i], l.Token, next) {
			out[l.offset] -= 'a' - 'A'
			all[i].Token = token.IDENT
		}
	}
	return string(out)
}

// standsForName tells a name from a keyword by its neighbours alone, because kernel.Format has no schema.
func standsForName(before []lexeme, keyword, next token.Token) bool {
	back := func(n int) token.Token {
		if n > len(before) {
			return token.SEMICOLON
		}
		return before[len(before)-n].Token
	}
	switch {
	case keyword == token.DEFAULT && next == token.COLON && slices.Contains([]token.Token{token.SEMICOLON, token.LBRACE, token.COLON}, back(1)) && inSwitch(before):
		return false
	case keyword == token.RANGE && !slices.Contains(afterNames, next) && opensRange(before):
		return false
	case back(1) == token.COLON && inSwitch(before): // as after a semicolon
		return standsForName(nil, keyword, next)
	case back(1) == token.PERIOD, back(1) == token.VAR, slices.Contains(afterNames, next):
		return true
	case next.IsLiteral(), keyword == token.FUNC && next == token.LPAREN: // range n, var x, func()
		return false
	case expectsOperand(back(1)), back(2) == token.VAR && back(1) == token.IDENT:
		return true
	default: // it starts a statement, or the first value between braces
		return !slices.Contains(statementKeywords, keyword) && (next.Precedence() > 0 || next == token.RBRACE || next == token.LBRACK)
	}
}

// opensRange reports whether the tokens end in for, or in for and the variables of a loop.
func opensRange(before []lexeme) bool {
	for _, l := range slices.Backward(before) {
		if l.Token != token.IDENT && l.Token != token.COMMA && l.Token != token.DEFINE {
			return l.Token == token.FOR
		}
	}
	return false
}

// inSwitch reports whether the innermost open bracket is the brace of a switch.
func inSwitch(before []lexeme) bool {
	depth := 0
	for i, l := range slices.Backward(before) {
		switch l.Token {
		case token.RBRACE, token.RPAREN, token.RBRACK:
			depth++
		case token.LBRACE, token.LPAREN, token.LBRACK:
			if depth--; depth < 0 {
				return l.Token == token.LBRACE && opensSwitch(before[:i])
			}
		case token.CASE:
			if depth == 0 {
				return true
			}
		}
	}
	return false
}

// opensSwitch reports whether a brace after these tokens ends the header of a switch.
func opensSwitch(before []lexeme) bool {
	depth := 0
	for _, l := range slices.Backward(before) {
		switch {
		case l.Token == token.RPAREN || l.Token == token.RBRACK:
			depth++
		case l.Token == token.LPAREN || l.Token == token.LBRACK:
			depth--
		case depth <= 0 && (l.Token == token.SWITCH || l.Token == token.LBRACE):
			return l.Token == token.SWITCH
		}
	}
	return false
}

var (
	// afterNames follow no keyword of the kernel language.
	afterNames = []token.Token{
		token.PERIOD, token.COMMA, token.COLON, token.INC, token.DEC, token.DEFINE, token.ASSIGN,
		token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN, token.QUO_ASSIGN, token.REM_ASSIGN,
		token.AND_ASSIGN, token.OR_ASSIGN, token.XOR_ASSIGN, token.SHL_ASSIGN, token.SHR_ASSIGN, token.AND_NOT_ASSIGN,
	}
	// statementKeywords may be followed by a sign or a closing brace.
	statementKeywords = []token.Token{token.IF, token.FOR, token.SWITCH, token.CASE, token.RETURN, token.BREAK, token.CONTINUE}
)

func expectsOperand(after token.Token) bool {
	switch after {
	case token.RPAREN, token.RBRACK, token.RBRACE, token.LBRACE, token.SEMICOLON, token.INC, token.DEC:
		return false
	default:
		return after.IsOperator() || slices.Contains([]token.Token{token.IF, token.SWITCH, token.CASE, token.RETURN, token.RANGE}, after)
	}
}

// EscapeEveryKeyword is EscapeKeywords for an expression, which has no use for one.
func EscapeEveryKeyword(source string) string {
	return escapeKeywords(source, func([]lexeme, token.Token, token.Token) bool { return true })
}
