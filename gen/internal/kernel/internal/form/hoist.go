package form

import "slices"

// Hoist moves all that is the same for every row from Body to Setup. Afterwards
// the body reads no singleton, and every operation in it depends on the row or gives a Pointer.
func (p *Program) Hoist() {
	h := hoister{program: p, assigned: map[*Var]bool{}}
	Walk(p.Body, nil, func(v *Var) { h.assigned[v] = true })
	p.Body = h.block(p.Body)
}

type hoister struct {
	program  *Program
	assigned map[*Var]bool
}

func (h *hoister) block(body []Stmt) []Stmt {
	var kept []Stmt
	for _, s := range body {
		if s, ok := s.(*Define); ok && !h.assigned[s.Var] && uniform(s.Value) && s.Value.Type != Pointer {
			s.Var.Uniform = true
			h.program.Setup = append(h.program.Setup, s)
			continue
		}
		exprs, bodies := parts(s)
		for _, e := range exprs {
			*e = h.expr(*e)
		}
		for _, inner := range bodies {
			*inner = h.block(*inner)
		}
		kept = append(kept, s)
	}
	return kept
}

func (h *hoister) expr(e *Expr) *Expr {
	if e.Op == Const || e.Op == Load && (e.Var.Source == nil || !e.Var.Source.Singleton) {
		return e
	}
	if !uniform(e) || e.Type == Pointer { // a parameter of assembly holds none
		return e.withArgs(h.expr)
	}
	for _, known := range h.program.Setup {
		if equal(known.Value, e) {
			return Read(known.Var)
		}
	}
	v := &Var{Name: "u", Type: e.Type, Uniform: true}
	if e.Op == Load {
		v.Name = e.Var.Name
	}
	h.program.Setup = append(h.program.Setup, &Define{v, e})
	return Read(v)
}

func uniform(e *Expr) bool {
	if e.Op == Load {
		return e.Var.Uniform
	}
	return e.Op != Row && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !uniform(arg) })
}

func equal(a, b *Expr) bool {
	return a.Op == b.Op && a.Type == b.Type && a.Var == b.Var && a.Bits == b.Bits && a.Source == b.Source && a.Ref == b.Ref &&
		slices.EqualFunc(a.Args, b.Args, equal)
}
