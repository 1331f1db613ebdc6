package form

import "slices"

// Terminates reports whether no way through body reaches its end.
func Terminates(body []Stmt) bool {
	return slices.ContainsFunc(body, func(s Stmt) bool {
		switch s := s.(type) {
		case *Exit:
			return true
		case *If:
			return Terminates(s.Then) && Terminates(s.Else)
		default:
			return false
		}
	})
}

// escapes returns the blocks around body that it may leave.
func escapes(body ...Stmt) (blocks []*Block) {
	inside := map[*Block]bool{}
	Each(body, func(s Stmt) {
		switch s := s.(type) {
		case *Block:
			inside[s] = true
		case *Exit:
			if !inside[s.Block] && !slices.Contains(blocks, s.Block) {
				blocks = append(blocks, s.Block)
			}
		}
	})
	return blocks
}

// Depth returns how deeply body nests once all that follows an Exit is inside a test of it.
func Depth(body []Stmt) (deepest int) {
	after := 0
	for _, s := range body {
		_, bodies := parts(s)
		for _, inner := range bodies {
			deepest = max(deepest, after+1+Depth(*inner))
		}
		if len(escapes(s)) > 0 {
			after++
		}
	}
	return deepest
}

// Statements returns what runs b: itself, or only its body if that needs no Exit. Most early
// returns need none, because what follows one can move into the other arm of its branch.
func (b *Block) Statements() []Stmt {
	b.Body = b.withoutLastExits(b.Body)
	if slices.Contains(escapes(b.Body...), b) {
		return []Stmt{b}
	}
	return b.Body
}

// withoutLastExits rewrites statements that end where b does.
func (b *Block) withoutLastExits(body []Stmt) []Stmt {
	for i, s := range body {
		if exit, ok := s.(*Exit); ok && exit.Block == b {
			return body[:i]
		}
		branch, ok := s.(*If)
		if !ok || !slices.Contains(escapes(s), b) {
			continue
		}
		switch rest := body[i+1:]; {
		case Terminates(branch.Then):
			branch.Else = slices.Concat(branch.Else, rest)
		case Terminates(branch.Else):
			branch.Then = slices.Concat(branch.Then, rest)
		case len(rest) > 0:
			continue
		}
		branch.Then, branch.Else = b.withoutLastExits(branch.Then), b.withoutLastExits(branch.Else)
		return body[:i+1]
	}
	return body
}

// Both returns a && b, either of which may be nil for true.
func Both(a, b *Expr) *Expr {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.Op == Const && b.Op == Const:
		return Constant(Bool, a.Bits&b.Bits)
	default:
		return &Expr{Op: And, Type: Bool, Args: []*Expr{a, b}}
	}
}

// Set returns the assignment of one value.
func Set(v *Var, value *Expr) *Assign { return &Assign{Targets: []*Var{v}, Values: []*Expr{value}} }
