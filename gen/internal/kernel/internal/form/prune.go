package form

import (
	"maps"
	"slices"
)

// Prune removes the statements whose results nothing reads, such as the unused
// axes of a vector, which Go would refuse to compile.
func (p *Program) Prune() {
	// A loop keeps all that it reads, so what only a removed statement of one read goes in the next pass.
	for size := -1; size != p.size(); {
		size = p.size()
		r := pruner{live: map[*Var]bool{}, needed: map[*Var]bool{}, after: map[*Block]map[*Var]bool{}}
		for _, e := range p.Results {
			r.use(e)
		}
		p.Body = r.block(p.Body)
	}
}

func (p *Program) size() (n int) {
	Each(p.Body, func(Stmt) { n++ })
	Walk(p.Body, func(*Expr) { n++ }, nil)
	return n
}

// A pruner walks backwards.
type pruner struct {
	live   map[*Var]bool // its current value may be read later
	needed map[*Var]bool // some later statement mentions it
	// after holds what is live at the end of each block.
	after map[*Block]map[*Var]bool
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
	if last := slices.IndexFunc(body, func(s Stmt) bool { return Terminates([]Stmt{s}) }); last >= 0 {
		body = body[:last+1]
	}
	for _, s := range slices.Backward(body) {
		if b, ok := s.(*Block); ok {
			if !r.matters(b) {
				continue
			}
			r.after[b] = maps.Clone(r.live)
			b.Body = r.block(b.Body)
			inner := slices.Clone(b.Statements())
			slices.Reverse(inner)
			kept = append(kept, inner...)
		} else if r.keep(s) {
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
	case *Loop:
		return r.loop(s, s.While, &s.Body)
	case *Visit:
		return r.loop(s, s.While, &s.Body)
	case *Exit:
		r.live = maps.Clone(r.after[s.Block])
	case *Poke, *Effect:
		exprs, _ := parts(s)
		for _, e := range exprs {
			r.use(*e)
		}
	}
	return true
}

// loop takes all that a loop reads to be live at its end, since another pass may follow.
func (r *pruner) loop(s Stmt, while *Expr, body *[]Stmt) (kept bool) {
	if !r.matters(s) {
		return false
	}
	own := map[*Var]bool{}
	Each(*body, func(s Stmt) {
		if s, ok := s.(*Define); ok {
			own[s.Var] = true
		}
	})
	Walk([]Stmt{s}, func(e *Expr) {
		if e.Op == Load && !own[e.Var] {
			r.live[e.Var] = true
		}
	}, nil)
	after := maps.Clone(r.live)
	*body = r.block(*body)
	maps.Copy(r.live, after)
	if while != nil {
		r.use(while)
	}
	return true
}

// matters reports whether s does anything but assign locals that nothing reads afterwards.
func (r *pruner) matters(s Stmt) bool {
	matters := len(escapes(s)) > 0
	Each([]Stmt{s}, func(s Stmt) {
		switch s := s.(type) {
		case *Poke, *Effect:
			matters = true
		case *Assign:
			matters = matters || slices.ContainsFunc(s.Targets, func(v *Var) bool { return v.InRow() || r.live[v] })
		}
	})
	return matters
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
