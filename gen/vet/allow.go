package vet

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const (
	allowRule   = "allow"
	allowPrefix = "//ecsgen:allow"
)

type line struct {
	file   string
	number int
}

// allows reports whether a list of rules, separated by spaces, has the rule.
func allows(list, rule string) bool { return strings.Contains(list+" ", " "+rule+" ") }

// directive returns the words of an allow comment.
func directive(c *ast.Comment) (words []string, ok bool) {
	rest, ok := strings.CutPrefix(c.Text, allowPrefix)
	if !ok || rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return nil, false
	}
	rest, _, _ = strings.Cut(rest, " //") // another tool's comment is no reason
	return strings.Fields(rest), true
}

// readAllows notes the rules that a file silences. A comment after code covers
// its own line, and any other covers the line below its group.
func readAllows(fset *token.FileSet, file *ast.File, allowed map[line]string) {
	var code map[int]bool
	tf := fset.File(file.Pos())
	number := func(p token.Pos) int { return tf.PositionFor(p, false).Line }
	for _, group := range file.Comments {
		for _, c := range group.List {
			words, _ := directive(c)
			if len(words) < 2 {
				continue
			}
			if code == nil {
				code = map[int]bool{}
				ast.Inspect(file, func(n ast.Node) bool {
					if _, comment := n.(*ast.CommentGroup); comment || n == nil {
						return false
					}
					code[number(n.Pos())], code[number(n.End())] = true, true
					return true
				})
			}
			at := line{tf.Name(), number(c.Pos())}
			if !code[at.number] {
				at.number = number(group.End()) + 1
			}
			allowed[at] += " " + words[0]
		}
	}
}

func checkAllows(pass *analysis.Pass, tests bool) (findings []Finding) {
	var names []string
	for _, r := range rules {
		names = append(names, r.name)
	}
	for _, file := range sources(pass, tests) {
		for _, group := range file.Comments {
			for _, c := range group.List {
				var message string
				switch words, ok := directive(c); {
				case !ok:
					continue
				case len(words) == 0 || !slices.Contains(names, words[0]):
					message = "write " + allowPrefix + " RULE REASON, where RULE is one of " + strings.Join(names, ", ")
				case len(words) == 1:
					message = "this comment silences nothing without a reason: say why after " + words[0]
				default:
					continue
				}
				pass.Report(analysis.Diagnostic{Pos: c.Pos(), Message: message})
				findings = append(findings, Finding{Position: pass.Fset.Position(c.Pos()), Rule: allowRule, Message: message})
			}
		}
	}
	return findings
}
