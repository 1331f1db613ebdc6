package check

import "go/ast"

// unescape gives the names in a parsed text their own spelling back, since locals are case-sensitive.
func (c *checker) unescape(root ast.Node) {
	for n := range ast.Preorder(root) {
		if id, ok := n.(*ast.Ident); ok {
			id.Name = c.source[id.Pos()-c.start : id.End()-c.start]
		}
	}
}
