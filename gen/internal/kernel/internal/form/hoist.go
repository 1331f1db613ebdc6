package form

import "slices"

// Hoist moves all that is the same for every row from Body to Setup. Afterwards
// the body reads no singleton, and every operation in it depends on the row.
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
		switch s := s.(type) {
		case *Define:
			if !h.assigned[s.Var] && uniform(s.Value) {
				s.Var.Uniform = true
				h.program.Setup = append(h.program.Setup, s)
				continue
			}
			s.Value = h.expr(s.Value)
		case *Assign:
			for i, value := range s.Values {
				s.Values[i] = h.expr(value)
			}
		case *If:
			s.Cond = h.expr(s.Cond)
			s.Then, s.Else = h.block(s.Then), h.block(s.Else)
		}
		kept = append(kept, s)
	}
	return kept
}

func (h *hoister) expr(e *Expr) *Expr {
	if e.Op == Const || e.Op == Load && (e.Var.Source == nil || e.Var.InRow()) {
		return e
	}
	if !uniform(e) {
		args := make([]*Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = h.expr(arg)
		}
		return &Expr{Op: e.Op, Type: e.Type, Args: args}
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
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !uniform(arg) })
}

func equal(a, b *Expr) bool {
	return a.Op == b.Op && a.Type == b.Type && a.Var == b.Var && a.Bits == b.Bits && slices.EqualFunc(a.Args, b.Args, equal)
}
