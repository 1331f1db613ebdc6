package form

import "slices"

// Hoist moves all that is the same for every row from Body to Setup. Afterwards
// the body reads no singleton, and every operation in it depends on the row or gives a Pointer.
func (p *Program) Hoist() {
	h := hoister{program: p, assignments: map[*Var]int{}}
	Walk(p.Body, nil, func(v *Var) { h.assignments[v]++ })
	p.Body = h.block(p.Body)
}

type hoister struct {
	program     *Program
	assignments map[*Var]int
}

func (h *hoister) block(body []Stmt) []Stmt {
	var kept []Stmt
	for len(body) > 0 {
		if n := h.uniformRun(body); n > 0 {
			h.program.Setup, body = append(h.program.Setup, body[:n]...), body[n:]
			continue
		}
		s := body[0]
		body = body[1:]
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

// uniformRun returns how many statements at the start of body define a local and give it, and any others
// that they define, final values that are the same for all rows. An inlined call is such a run. It marks those locals.
func (h *hoister) uniformRun(body []Stmt) int {
	if _, ok := body[0].(*Define); !ok {
		return 0
	}
	own, pending, ok := map[*Var]bool{}, 0, true
	for i := 0; i < len(body) && ok; i++ {
		ok = len(escapes(body[i])) == 0
		Each(body[i:i+1], func(s Stmt) {
			switch s := s.(type) {
			case *Define:
				own[s.Var], pending, ok = true, pending+h.assignments[s.Var], ok && s.Var.Type != Pointer
			case *Assign:
				pending, ok = pending-len(s.Targets), ok && !slices.ContainsFunc(s.Targets, func(v *Var) bool { return !own[v] })
			case *Visit, *Poke, *Effect:
				ok = false
			}
		})
		Walk(body[i:i+1], func(e *Expr) { ok = ok && e.Op != Row && (e.Op != Load || e.Var.Uniform || own[e.Var]) }, nil)
		if ok && pending == 0 {
			for v := range own {
				v.Uniform = true
			}
			return i + 1
		}
	}
	return 0
}

func (h *hoister) expr(e *Expr) *Expr {
	if e.Op == Const || e.Op == Load && (e.Var.Source == nil || !e.Var.Source.Singleton) {
		return e
	}
	if !uniform(e) || e.Type == Pointer { // a parameter of assembly holds none
		return e.withArgs(h.expr)
	}
	for _, s := range h.program.Setup {
		if known, ok := s.(*Define); ok && h.assignments[known.Var] == 0 && equal(known.Value, e) {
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
