package desc

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// A Function is a pure function in the language of kernels.
type Function struct {
	Name string `json:"name"`
	// Source is a function literal. The generator stores it as it does a kernel.
	Source string `json:"source"`
}

// Shape hashes the source, of which importers hold compiled copies.
func (f *Function) Shape() uint64 { return xxh3.HashString(f.Source) }

// reaches reports whether a kernel declares anything beyond its own row and the singletons that it reads.
func (s *Schema) reaches(kernel *System) bool {
	return kernel.restructures() || len(kernel.Write)+len(kernel.LookupRead)+len(kernel.LookupWrite)+len(kernel.Emit)+len(kernel.Near) > 0 ||
		slices.ContainsFunc(kernel.Read, func(name string) bool { return s.Lookup(name).Class != ClassSingleton })
}

// A Need is a pointer that a kernel's code is given after its query's [Address]es.
type Need struct {
	Kind NeedKind
	// Name is that of a buffer, asset or fragment, and Column one of the fragment's, or an axis.
	Name   string
	Column int
	// Near is an index into the system's.
	Near int
	// Handle is the place, among the query's addresses, of a column of entities.
	Handle int
}

// A NeedKind says what a [Need] points at.
type NeedKind string

// The kinds of need.
const (
	// NeedNothing keeps the place of a need that no code is left to use.
	NeedNothing NeedKind = ""

	// NeedValues is the elements of a buffer or asset, and NeedLength their number as a uint32.
	NeedValues NeedKind = "values"
	NeedLength NeedKind = "length"
	// NeedSlots has three uint32 for each entity index: generation, table in the low 16 bits, and row.
	NeedSlots     NeedKind = "slots"
	NeedSlotCount NeedKind = "slot count"
	// NeedTables has, for each table, the address of a fragment's column, or nil. For Column -1 it is any address.
	NeedTables NeedKind = "tables"
	// NeedFound has, for each row, a scalar column's value for the entity in Handle, or zero.
	// For Column -1 it is a bool that says whether the entity has the fragment.
	NeedFound NeedKind = "found"

	// NeedRandom is two uint32 that depend on the seed, the tick and the system.
	NeedRandom NeedKind = "random"
	// NeedIdentity is two uint32 for each row, which are added to those. They are its handle, unless a client predicts it.
	NeedIdentity NeedKind = "identity"

	// NeedQueue is where effects go.
	NeedQueue NeedKind = "queue"
	// NeedAgain is a bool for each row, which vector code sets where Go must run the row.
	NeedAgain NeedKind = "again"
	// NeedTerms is each row's term of the Column-th reduction.
	NeedTerms NeedKind = "terms"

	// These have an element for each neighbour: a fragment's column, its handle, an axis of its position.
	NeedNeighbourColumn NeedKind = "neighbour column"
	NeedNeighbourEntity NeedKind = "neighbour entity"
	NeedNeighbourAxis   NeedKind = "neighbour axis"
	// These have one for each row: its squared reach, and its index among the neighbours.
	NeedReach NeedKind = "reach"
	NeedIndex NeedKind = "index"
	// NeedFirsts and NeedRanges list the candidates of each group of rows.
	NeedFirsts NeedKind = "firsts"
	NeedRanges NeedKind = "ranges"
)
