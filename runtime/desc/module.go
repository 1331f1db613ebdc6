// Package desc describes a schema as plain data.
//
// A [Module] is one schema's declarations. [Link] joins a module with its
// imports into a [Schema], which is all that a world needs: snapshots carry
// one, so tools open them without the game's code.
//
// Declarations have qualified names ("core.Transform") and refer to each other
// by them. Values are wire bytes: packed little-endian, with a two-byte length
// before each list and string. Fields tagged `json:"-"` are filled in by Link.
package desc

import "strings"

// A Module holds the declarations of one generated package, in schema order.
type Module struct {
	// Name is the qualifier of its declarations, unique in a world.
	Name    string   `json:"name"`
	Imports []Import `json:"imports,omitempty"`
	// Requires pins the imported declarations that its generated code was compiled against.
	Requires []Requirement `json:"requires,omitempty"`
	// Constructor names the func() Systems that importers call: "NewSystems" in
	// the generated package, or "import/path.NewSystems".
	Constructor string `json:"constructor,omitempty"`

	Constants  []*Constant `json:"constants,omitempty"`
	Enums      []*Enum     `json:"enums,omitempty"`
	Flags      []*Enum     `json:"flags,omitempty"`
	Structs    []*Record   `json:"structs,omitempty"`
	Fragments  []*Record   `json:"fragments,omitempty"`
	Singletons []*Record   `json:"singletons,omitempty"`
	Events     []*Record   `json:"events,omitempty"`
	Commands   []*Record   `json:"commands,omitempty"`
	// Input is named "<module>.Input". One module in a world may have it.
	Input     *Record     `json:"input,omitempty"`
	Buffers   []*Buffer   `json:"buffers,omitempty"`
	Assets    []*Buffer   `json:"assets,omitempty"`
	Resources []*Resource `json:"resources,omitempty"`
	Templates []*Template `json:"templates,omitempty"`
	Queries   []*Query    `json:"queries,omitempty"`
	Functions []*Function `json:"functions,omitempty"`
	// Phases are unqualified, and shared by all modules. See [Phases].
	Phases  []string  `json:"phases,omitempty"`
	Systems []*System `json:"systems,omitempty"`
	// Replication is nil for a module that does not ask for state sync.
	Replication *Replication `json:"replication,omitempty"`
	Marks       *Marks       `json:"marks,omitempty"`
	// Coded is the [Replication.Shape] that its coders were generated for, or 0.
	Coded uint64 `json:"coded,string,omitempty"`
}

// An Import names another module and the Go package generated from it.
type Import struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
}

// A Requirement is the Shape that an imported [Record], [Enum], [Constant], [Function] or [Template] must have.
type Requirement struct {
	Name  string `json:"name"`
	Shape uint64 `json:"shape,string"`
	// Defaults is the record's [Record.DefaultsShape] if the module holds copies of its defaults, and otherwise 0.
	Defaults uint64 `json:"defaults,string,omitempty"`
}

// A Constant is a named bool or number.
type Constant struct {
	Name string `json:"name"`
	// TypeName is a bool or number type, or empty for an untyped constant.
	TypeName string `json:"type,omitempty"`
	// Value is a Go literal in canonical form: "true", "-3", "0.25".
	Value string `json:"value"`
}

// An Enum is a set of names, each with a number or, as flags, a bit. Values ascend by it.
type Enum struct {
	Name   string      `json:"name"`
	Was    []string    `json:"was,omitempty"`
	Values []EnumValue `json:"values"`

	Type *Type `json:"-"`
}

// An EnumValue has an unqualified name, and the names that old saves know it by.
type EnumValue struct {
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"`
	// Number is 0 where it equals the value's position. See [Enum.Number].
	Number uint32 `json:"number,omitempty"`
}

// A Record is a struct, fragment, singleton, event, command or the input.
type Record struct {
	Name string `json:"name"`
	// Was holds earlier qualified names.
	Was    []string `json:"was,omitempty"`
	Fields []*Field `json:"fields,omitempty"`
	// Packed keeps a fragment in one column.
	Packed bool `json:"packed,omitempty"`
	// Toggle lets a fragment be switched off without moving its entity.
	Toggle bool `json:"toggle,omitempty"`
	// Unchecked leaves a singleton out of checksums and diffs. Snapshots and copies still hold it.
	Unchecked bool `json:"unchecked,omitempty"`
	// Identity lists the fields that tell one event from another after a rollback.
	Identity []string `json:"identity,omitempty"`

	Type *Type `json:"-"`
	// Index is its position in the Schema's list of its kind.
	Index int `json:"-"`
	// Columns hold a fragment's value. A toggle has one more after them, of
	// one byte a row: 0 for on, 1 for off.
	Columns []Column `json:"-"`
}

// A Field is one member of a record.
type Field struct {
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"`
	// TypeName is a built-in type or a qualified enum, flags, struct or fragment. With
	// Count it is the element of an array, and with Max that of a list, except
	// for "string", whose Max is in bytes.
	TypeName string `json:"type"`
	Count    int    `json:"count,omitempty"`
	Max      int    `json:"max,omitempty"`
	// IndexName is the qualified enum that indexes an array, if one does. Count is
	// then its [Enum.Span].
	IndexName string `json:"index,omitempty"`
	// Default is the whole field's wire bytes, or empty for its type's default.
	Default []byte `json:"default,omitempty"`
	// Range is empty, or the least and the greatest number that a schema or a data file may give it.
	Range []float64 `json:"range,omitempty"`
	// Self marks a template field of a fragment, which each template that has the
	// fragment sets to its own ID unless its defaults name another.
	Self bool `json:"self,omitempty"`
	// Relation marks an entity field of a fragment that is not packed.
	Relation Relation `json:"relation,omitempty"`
	// Cycles lets a chain of this relation lead back to its start.
	Cycles bool `json:"cycles,omitempty"`
	// Inverse names the generated reverse look-up of a relation.
	Inverse string `json:"inverse,omitempty"`
	// Pulse marks a field of the input whose every press reaches exactly one tick.
	Pulse bool `json:"pulse,omitempty"`
	// Edges marks a field of the input whose presses and releases systems can ask for. See [EdgeRecords].
	Edges bool `json:"edges,omitempty"`

	Type *Type `json:"-"`
	// Offset is its position in the Go struct on this platform.
	Offset int `json:"-"`
}

// A Relation says what happens to an entity when the target of its field dies.
type Relation string

// The rules for a relation.
const (
	RelationClear   Relation = "clear"
	RelationDespawn Relation = "despawn"
)

// A Buffer is a run of values outside any entity: state, or an immutable asset.
type Buffer struct {
	Name     string   `json:"name"`
	Was      []string `json:"was,omitempty"`
	TypeName string   `json:"type"`
	// Length is the size of a buffer unless an option of the world sets another.
	Length int `json:"length,omitempty"`
	// EntriesName is the qualified enum whose values name an asset's elements, if one does.
	EntriesName string `json:"entries,omitempty"`

	// Entries is then the whole asset, as an array that the enum indexes.
	Entries *Type `json:"-"`
	Type    *Type `json:"-"`
	Index   int   `json:"-"`
}

// A Resource is a Go value derived from state.
type Resource struct {
	Name string `json:"name"`
	// GoType is "PathCache" in the generated package, or "import/path.Type".
	GoType string `json:"goType,omitempty"`
	// From names all the fragments, singletons, buffers and assets that it is derived from. If it
	// is empty, those are all that its writers declare.
	From []string `json:"from,omitempty"`
	// Private keeps it to the systems of its own module, and out of the fingerprint.
	Private bool `json:"private,omitempty"`
	// Was holds earlier qualified names.
	Was []string `json:"was,omitempty"`
}

// A Template is a set of fragments with values.
type Template struct {
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"`
	// Archetype gives it a Go struct and a typed Spawn method.
	Archetype bool   `json:"archetype,omitempty"`
	Capacity  int    `json:"capacity,omitempty"`
	Parts     []Part `json:"parts,omitempty"`
}

// A Part is one fragment of a template.
type Part struct {
	Fragment string `json:"fragment"`
	// Value is the whole fragment's wire bytes, or empty for its default.
	Value []byte `json:"value,omitempty"`
	// Off starts a toggle switched off.
	Off bool `json:"off,omitempty"`
}

// Local returns name without its module.
func Local(name string) string { return name[strings.IndexByte(name, '.')+1:] }

// ModuleOf returns the module of a qualified name, or "" for a built-in type.
func ModuleOf(name string) string { return name[:max(strings.IndexByte(name, '.'), 0)] }
