package source

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

type word struct {
	tok  token.Token
	text string
}

// FormatCode returns a kernel, function or condition on one line, without its comments and
// layout, so that a fingerprint depends on neither. It works from tokens, which
// no Go version spells differently. The result compiles to the same code.
// Source that does not scan is returned as it is.
func FormatCode(source string) string {
	words, ok := scan(source)
	if !ok {
		return source
	}
	var out strings.Builder
	for i, w := range words {
		if i > 0 && spaced(words[i-1].tok, w.tok) {
			out.WriteByte(' ')
		}
		out.WriteString(w.text)
	}
	return out.String()
}

// scan returns the tokens of code, without the separators that layout adds.
func scan(code string) (words []word, ok bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(EscapeKeywords(code)), nil, 0)
	last := func(kinds ...token.Token) bool {
		return len(words) > 0 && slices.Contains(kinds, words[len(words)-1].tok)
	}
	for {
		pos, tok, text := s.Scan()
		switch tok {
		case token.SEMICOLON:
			if len(words) == 0 || last(token.SEMICOLON, token.LBRACE) {
				continue
			}
		case token.RBRACE, token.RPAREN, token.RBRACK, token.EOF:
			for last(token.SEMICOLON, token.COMMA) {
				words = words[:len(words)-1]
			}
		}
		if tok == token.EOF {
			return words, s.ErrorCount == 0
		}
		if tok == token.IDENT {
			text = code[file.Offset(pos):][:len(text)] // an escaped keyword as it was written
		} else if !tok.IsLiteral() {
			text = tok.String()
		}
		words = append(words, word{tok, text})
	}
}

func spaced(left, right token.Token) bool {
	endsOperand := left == token.IDENT || left == token.RPAREN || left == token.RBRACK
	switch right {
	case token.COMMA, token.SEMICOLON, token.RPAREN, token.RBRACK:
		return false
	case token.PERIOD, token.LPAREN, token.LBRACK:
		if endsOperand {
			return false
		}
	}
	return left != token.LPAREN && left != token.LBRACK && (left != token.PERIOD || right != token.IDENT)
}
