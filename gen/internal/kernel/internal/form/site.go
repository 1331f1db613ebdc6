package form

import "github.com/ecsgen/ecsgen/runtime/desc"

// A Site is one of a kernel's effects, as far as it is known before the kernel runs. The arguments
// of its Effect are an entity, a uint32 index, and the scalars of its Values.
type Site struct {
	Kind SiteKind
	// Name is that of the event, archetype, fragment, buffer or singleton.
	Name   string
	Values []*desc.Type
	// An update has a path for each of its Values, which are scalars, and one operator.
	Paths    [][]Step
	Operator Operator
}

// A SiteKind says what an effect does.
type SiteKind int

// The kinds of site.
const (
	Emit SiteKind = iota
	// Spawn has a value for some of an archetype's fragments, and SpawnTemplate an ID.
	Spawn
	SpawnTemplate
	Despawn
	AddFragment
	RemoveFragment
	Toggle
	// Update changes a singleton, or a buffer's element at the index.
	Update
)

// An Operator joins a value with what an update finds: "=", "+", "|", "&", "^", "||", "&&", "min" or "max".
type Operator string

// A Reduction has each row store a term in a column, and joins those for an Update of one scalar.
type Reduction struct {
	Site int
	// Identity is the term of a row that adds nothing.
	Identity uint64
}
