package form

import (
	"maps"
	"slices"
)

// Prune removes the statements whose results nothing reads, such as the unused
// axes of a vector, which Go would refuse to compile.
func (p *Program) Prune() {
	r := pruner{live: map[*Var]bool{}, needed: map[*Var]bool{}}
	if p.Result != nil {
		r.use(p.Result)
	}
	p.Body = r.block(p.Body)
}

// A pruner walks backwards.
type pruner struct {
	live   map[*Var]bool // its current value may be read later
	needed map[*Var]bool // some later statement mentions it
}

func (r *pruner) use(e *Expr) {
	e.Walk(func(e *Expr) {
		if e.Op == Load {
			r.live[e.Var], r.needed[e.Var] = true, true
		}
	})
}

func (r *pruner) block(body []Stmt) []Stmt {
	var kept []Stmt
	for _, s := range slices.Backward(body) {
		if r.keep(s) {
			kept = append(kept, s)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (r *pruner) keep(s Stmt) bool {
	switch s := s.(type) {
	case *Define:
		if !r.live[s.Var] {
			s.Value = Constant(s.Var.Type, 0)
		}
		delete(r.live, s.Var)
		r.use(s.Value)
		return r.needed[s.Var]
	case *Assign:
		return r.assign(s)
	case *If:
		after := maps.Clone(r.live)
		s.Then = r.block(s.Then)
		after, r.live = r.live, after
		s.Else = r.block(s.Else)
		maps.Copy(r.live, after)
		if len(s.Then)+len(s.Else) == 0 {
			return false
		}
		if len(s.Then) == 0 {
			s.Cond, s.Then, s.Else = negate(s.Cond), s.Else, nil
		}
		r.use(s.Cond)
	}
	return true
}

func (r *pruner) assign(s *Assign) bool {
	var kept Assign
	for i, target := range s.Targets {
		overwritten := slices.Contains(s.Targets[i+1:], target)
		if (target.InRow() || r.live[target]) && !overwritten && s.Values[i].Var != target {
			kept.Targets, kept.Values = append(kept.Targets, target), append(kept.Values, s.Values[i])
		}
	}
	*s = kept
	for _, target := range s.Targets {
		delete(r.live, target)
	}
	for _, value := range s.Values {
		r.use(value)
	}
	return len(s.Targets) > 0
}

func negate(e *Expr) *Expr {
	switch e.Op {
	case Const:
		return Constant(Bool, e.Bits^1)
	case Not:
		return e.Args[0]
	default:
		return &Expr{Op: Not, Type: Bool, Args: []*Expr{e}}
	}
}
