package form

import "slices"

// Predicated leaves only the statements that a vector can run.
//
// An Exit clears a bool, which all that follows it in its block tests. A row that comes to an
// Effect, or writes to a column that the program also fetches from, stores nothing but true in
// the column again. Go then runs that row from the start, which gives the same values.
// Predicated returns false if every row does whose indexes are in range, which leaves a vector nothing to do.
func (p *Program) Predicated(again func() *Var) bool {
	r := predicator{fetched: p.fetched(), inside: map[*Block]*Var{}, left: &Var{Name: "again", Type: Bool}}
	p.Body = r.block(p.Body)
	if !r.leaves {
		return true
	}
	everyRow := r.alwaysLeaves(p.Body)
	// The terms of reductions, which are of no record, can be stored: Go stores them again.
	load, store := p.inLocals(func(v *Var, assigned bool) bool { return assigned && v.Source.Record != nil })
	flag := again()
	p.Again = flag.Source
	p.Body = slices.Concat([]Stmt{&Define{r.left, Constant(Bool, 0)}}, load, p.Body,
		[]Stmt{&If{Cond: negate(Read(r.left)), Then: []Stmt{store}}, Set(flag, Read(r.left))})
	return !everyRow
}

func (r *predicator) alwaysLeaves(body []Stmt) bool {
	return slices.ContainsFunc(body, func(s Stmt) bool {
		switch s := s.(type) {
		case *Assign:
			return slices.Contains(s.Targets, r.left)
		case *If:
			return s.Guard && r.alwaysLeaves(s.Then)
		default:
			return false
		}
	})
}

// fetched returns the columns that are read at computed indexes, or poked.
func (p *Program) fetched() map[*Source]bool {
	sources := map[*Source]bool{}
	Walk(p.Body, func(e *Expr) {
		if e.Op == Address {
			sources[e.Source] = true
		}
	}, nil)
	return sources
}

type predicator struct {
	fetched map[*Source]bool
	// inside holds, for each block, the bool that is true until the row exits it.
	inside map[*Block]*Var
	// left is true for a row that Go must run, and leaves says that some statement sets it.
	left   *Var
	leaves bool
}

// still returns the condition that the row has left none of the blocks that s may, or nil.
func (r *predicator) still(s Stmt) (cond *Expr) {
	for _, b := range escapes(s) {
		cond = Both(cond, Read(r.inside[b]))
	}
	return cond
}

func (r *predicator) block(body []Stmt) (out []Stmt) {
	for i, s := range body {
		cond := r.still(s)
		out = append(out, r.stmt(s, cond)...)
		if cond != nil {
			return append(out, &If{Cond: cond, Then: r.block(body[i+1:])})
		}
	}
	return out
}

func (r *predicator) stmt(s Stmt, still *Expr) []Stmt {
	switch s := s.(type) {
	case *Assign:
		if slices.ContainsFunc(s.Targets, func(v *Var) bool { return r.fetched[v.Source] }) {
			return []Stmt{s.without(r.fetched), r.leave()}
		}
	case *Poke, *Effect:
		return []Stmt{r.leave()}
	case *If:
		s.Then, s.Else = r.block(s.Then), r.block(s.Else)
	case *Loop:
		s.While, s.Body = Both(s.While, still), r.block(s.Body)
	case *Visit:
		s.While, s.Body = Both(s.While, still), r.block(s.Body)
	case *Exit:
		return []Stmt{Set(r.inside[s.Block], Constant(Bool, 0))}
	case *Block:
		r.inside[s] = &Var{Name: "inside", Type: Bool}
		return append([]Stmt{&Define{r.inside[s], Constant(Bool, 1)}}, r.block(s.Body)...)
	}
	return []Stmt{s}
}

func (r *predicator) leave() Stmt {
	r.leaves = true
	return Set(r.left, Constant(Bool, 1))
}

func (s *Assign) without(sources map[*Source]bool) *Assign {
	kept := &Assign{}
	for i, v := range s.Targets {
		if !sources[v.Source] {
			kept.Targets, kept.Values = append(kept.Targets, v), append(kept.Values, s.Values[i])
		}
	}
	return kept
}

// inLocals puts a local in place of each field of the row that keep accepts. It returns the
// statements that load them, and the one that stores those that are assigned.
func (p *Program) inLocals(keep func(v *Var, assigned bool) bool) (load []Stmt, store *Assign) {
	assigned, locals := map[*Var]bool{}, map[*Var]*Var{}
	Walk(p.Body, nil, func(v *Var) { assigned[v] = true })
	store = &Assign{}
	for _, v := range Vars(p.Body, func(v *Var) bool { return v.InRow() && keep(v, assigned[v]) }) {
		locals[v] = &Var{Name: v.Name, Type: v.Type}
		load = append(load, &Define{locals[v], Read(v)})
		if assigned[v] {
			store.Targets, store.Values = append(store.Targets, v), append(store.Values, Read(locals[v]))
		}
	}
	var replace func(e *Expr) *Expr
	replace = func(e *Expr) *Expr {
		if local := locals[e.Var]; local != nil {
			return Read(local)
		}
		return e.withArgs(replace)
	}
	Each(p.Body, func(s Stmt) {
		exprs, _ := parts(s)
		for i, e := range exprs {
			*e = replace(*e)
			if assign, ok := s.(*Assign); ok && locals[assign.Targets[i]] != nil {
				assign.Targets[i] = locals[assign.Targets[i]]
			}
		}
	})
	return load, store
}

// KeepRowInLocals has the fields that loops use loaded before the body and stored after it,
// which Go does not do by itself.
func (p *Program) KeepRowInLocals() {
	looped, fetched := map[*Var]bool{}, p.fetched()
	Each(p.Body, func(s Stmt) {
		switch s.(type) {
		case *Loop, *Visit:
			for _, v := range Vars([]Stmt{s}, func(v *Var) bool { return !fetched[v.Source] }) {
				looped[v] = true
			}
		}
	})
	load, store := p.inLocals(func(v *Var, _ bool) bool { return looped[v] })
	p.Body = slices.Concat(load, p.Body, []Stmt{store})
}

// withArgs returns e with other arguments. Expressions may be shared, so it changes none.
func (e *Expr) withArgs(replace func(*Expr) *Expr) *Expr {
	if len(e.Args) == 0 {
		return e
	}
	c := *e
	c.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		c.Args[i] = replace(arg)
	}
	return &c
}
