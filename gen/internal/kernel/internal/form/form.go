// Package form is the typed intermediate form of a kernel, which both back ends read.
//
// Every value in it is a scalar: the checker takes vectors and structs apart.
// Expressions have no effects and cannot fail, so they may be evaluated early,
// or for rows that do not need them.
package form

import "github.com/ecsgen/ecsgen/runtime/desc"

// The types that the language itself needs.
var (
	Bool    = desc.Builtin("bool")
	Int32   = desc.Builtin("int32")
	Uint32  = desc.Builtin("uint32")
	Uint64  = desc.Builtin("uint64")
	Float32 = desc.Builtin("float32")
	Float64 = desc.Builtin("float64")
	// Pointer is an address. It is only fetched, fetched from, and compared with the constant 0.
	Pointer = &desc.Type{Name: "pointer", Kind: desc.KindUint, Size: 8}
)

// A Program is a kernel, or a condition or function with its Results.
type Program struct {
	// Setup computes the values that are the same for all rows.
	Setup []Stmt
	Body  []Stmt
	// On and Off are the columns of the toggles that decide which rows run.
	On, Off []int
	Results []*Expr
	// Needs are the pointers that follow the query's, and Queue is the index of the one that effects go to.
	Needs      []desc.Need
	Queue      int
	Sites      []Site
	Reductions []Reduction
	// Again is the column in which a program for vectors flags the rows that Go must run, or nil.
	Again *Source
}

// A Source is a column or a singleton.
type Source struct {
	// Index is its place in the array of pointers that a kernel is given.
	Index int
	// Name suggests a Go name for it.
	Name   string
	Record *desc.Record
	// Type is that of one row, or of the singleton.
	Type      *desc.Type
	Singleton bool
	// Visit is set for a column of neighbours, which is read at that loop's candidate and not at the row.
	Visit *Visit
}

// A Step selects a struct's Field or, if that is nil, an element of an array or a list.
type Step struct {
	Field *desc.Field
	// Index is that of the element, or one of the constants below.
	Index int
}

const (
	// Length selects a list's length, which is a uint16 ahead of its elements.
	Length = -1 - iota
	// Computed is an index that is the next argument of a Fetch.
	Computed
)

// A Ref locates a scalar in one of a run of values.
type Ref struct {
	Elem *desc.Type
	Path []Step
}

// A Var is a local, a parameter, or the scalar at Path in a Source.
type Var struct {
	// Name suggests a Go name, which need not be unique.
	Name string
	Type *desc.Type
	// Named is set if the kernel's author chose the name.
	Named bool
	// Uniform is set if all rows see the same value.
	Uniform bool
	Param   bool
	Source  *Source
	Path    []Step
}

// InRow reports whether v lives in a column.
func (v *Var) InRow() bool { return v.Source != nil && !v.Source.Singleton && v.Source.Visit == nil }

// An Op is an operation on scalars.
type Op uint8

// The operations. Their operands have one type, except for a shift's count.
const (
	Const Op = iota
	Load
	// Row is the row's index, as a uint32.
	Row
	// Address is the Pointer that a kernel is given for a Source.
	Address
	// Fetch reads the scalar at its Ref. Its arguments are a bool, a Pointer to a run of values, the
	// uint32 index of one, and a uint32 for each Computed step. Where the bool is false it is zero
	// and touches no memory, and the other arguments may be anything. It is the whole value of a Define, or the place of a Poke.
	Fetch
	// Reinterpret gives the bits of a float32 as a uint32, or the reverse.
	Reinterpret
	// Convert also gives the bits of an entity as a uint64: its generation, above its index.
	Convert
	Neg
	Not // of a bool, or of every bit of an integer
	Abs
	Floor
	Sqrt
	Min
	Max
	Add
	Sub
	Mul
	Div
	Rem
	And // And and Or take bools or integers
	Or
	Xor
	AndNot
	Shl
	Shr
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
)

// An Expr is a tree of operations. No operation has only constants for operands,
// because Go would fold it by other rules than those of run time.
type Expr struct {
	Op   Op
	Type *desc.Type
	Args []*Expr
	// Var is what a Load reads.
	Var *Var
	// Source is that of an Address, and Ref that of a Fetch.
	Source *Source
	Ref    *Ref
	// Bits holds a Const in its low Type.Size bytes. It is never NaN, infinite or -0.
	Bits uint64
	// Constant is the declaration that a Const came from, if any.
	Constant *desc.Constant
}

// Read returns the expression that loads v.
func Read(v *Var) *Expr { return &Expr{Op: Load, Type: v.Type, Var: v} }

// Constant returns the constant of type t with the low bits of bits.
func Constant(t *desc.Type, bits uint64) *Expr {
	return &Expr{Op: Const, Type: t, Bits: bits & (1<<(8*t.Size) - 1)}
}

// Walk calls visit for e and everything below it.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Vars returns the variables that body reads or assigns and keep accepts, in order of appearance.
func Vars(body []Stmt, keep func(*Var) bool) []*Var {
	var vars []*Var
	seen := map[*Var]bool{nil: true}
	add := func(v *Var) {
		if !seen[v] && keep(v) {
			vars = append(vars, v)
		}
		seen[v] = true
	}
	Walk(body, func(e *Expr) { add(e.Var) }, add)
	return vars
}

// Uniforms returns the uniform variables that the body reads.
func (p *Program) Uniforms() []*Var { return Vars(p.Body, func(v *Var) bool { return v.Uniform }) }
