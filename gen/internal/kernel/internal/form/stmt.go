package form

// A Stmt is one of the statements below. A vector back end is given only the first five:
// [Program.Predicated] turns the others into those.
type Stmt interface{ stmt() }

// A Define declares a local.
type Define struct {
	Var   *Var
	Value *Expr
}

// An Assign evaluates all its Values, and then stores them in order.
type Assign struct {
	Targets []*Var
	Values  []*Expr
}

// An If is a branch.
type If struct {
	Cond       *Expr
	Then, Else []Stmt
	// Guard says that Cond only tests an index, so nearly every row passes.
	Guard bool
}

// A Loop runs its body for as long as While holds. It ends after a bounded number of passes
// whatever values it starts from, and once While is false for a row it stays so.
type Loop struct {
	While *Expr
	Body  []Stmt
}

// A Visit runs its body for each candidate of the row: an index into the columns of neighbours.
// Each Group of rows shares its candidates, so a vector has one at a time in all its lanes.
type Visit struct {
	// Firsts is the index of the pointer to an int32 for each Group of rows: where its candidates
	// begin among the int32s at the pointer Ranges. They are pairs [lo, hi) with lo < hi, up to one whose hi is 0.
	Firsts, Ranges int
	// Candidate is a uint32 that nothing else assigns.
	Candidate *Var
	// While is nil, or as that of a Loop: the body runs only where it holds.
	While *Expr
	Body  []Stmt
}

// Group is how many rows share their candidates. A kernel with a Visit is given rows from 0 on.
const Group = 8

// A Block is statements that an Exit can leave.
type Block struct{ Body []Stmt }

// An Exit goes to the end of a block around it.
type Exit struct{ Block *Block }

// A Poke writes a scalar of the row at a computed index, unless the Fetch that locates it would touch no memory.
type Poke struct{ At, Value *Expr }

// An Effect queues a change outside the row, which is made when all rows have run.
type Effect struct {
	// Site numbers the kernel's effects.
	Site int
	Args []*Expr
}

func (*Define) stmt() {}
func (*Assign) stmt() {}
func (*If) stmt()     {}
func (*Loop) stmt()   {}
func (*Visit) stmt()  {}
func (*Block) stmt()  {}
func (*Exit) stmt()   {}
func (*Poke) stmt()   {}
func (*Effect) stmt() {}

// parts returns the places of a statement's own expressions, and of its bodies.
func parts(s Stmt) (exprs []**Expr, bodies []*[]Stmt) {
	list := func(all []*Expr) {
		for i := range all {
			exprs = append(exprs, &all[i])
		}
	}
	switch s := s.(type) {
	case *Define:
		exprs = []**Expr{&s.Value}
	case *Assign:
		list(s.Values)
	case *If:
		exprs, bodies = []**Expr{&s.Cond}, []*[]Stmt{&s.Then, &s.Else}
	case *Loop:
		exprs, bodies = []**Expr{&s.While}, []*[]Stmt{&s.Body}
	case *Visit:
		if bodies = []*[]Stmt{&s.Body}; s.While != nil {
			exprs = []**Expr{&s.While}
		}
	case *Block:
		bodies = []*[]Stmt{&s.Body}
	case *Poke:
		exprs = []**Expr{&s.At, &s.Value}
	case *Effect:
		list(s.Args)
	}
	return exprs, bodies
}

// Each calls visit for every statement in body, however deep, before those inside it.
func Each(body []Stmt, visit func(Stmt)) {
	for _, s := range body {
		visit(s)
		_, bodies := parts(s)
		for _, inner := range bodies {
			Each(*inner, visit)
		}
	}
}

// Walk calls read for every expression in body, however deep, and write for the
// target of every Assign. Either may be nil.
func Walk(body []Stmt, read func(*Expr), write func(*Var)) {
	Each(body, func(s Stmt) {
		exprs, _ := parts(s)
		for i, e := range exprs {
			if read != nil {
				(*e).Walk(read)
			}
			if assign, ok := s.(*Assign); ok && write != nil {
				write(assign.Targets[i])
			}
		}
	})
}
