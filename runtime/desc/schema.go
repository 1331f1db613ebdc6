package desc

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// A Schema is a root module linked with all that it imports. Its lists join
// those of the modules, which are sorted by name. It must not be changed.
type Schema struct {
	Root    *Module
	Modules []*Module

	Fragments, Singletons, Events, Commands []*Record
	// Input is nil if no module declares it.
	Input *Record
	// Edges and Held are the struct and the singleton of [EdgeRecords], or nil.
	Edges, Held     *Record
	Buffers, Assets []*Buffer
	Templates       []*Template
	// Systems are in the order that they run.
	Systems []*System
	// Replication is nil if no module has one. It includes the Marks of every module.
	Replication *Replication

	// Fingerprint is equal for two schemas if they store the same state and run
	// the same kernels in the same order. It hashes Encoded.
	Fingerprint uint64
	// Encoded is the canonical encoding, which [DecodeSchema] reads.
	Encoded []byte

	decls map[string]Decl
}

// A Class is the section of a schema that declares a name.
type Class string

// The classes, spelt as messages use them.
const (
	ClassConstant  Class = "constant"
	ClassEnum      Class = "enum"
	ClassFlags     Class = "flags"
	ClassStruct    Class = "struct"
	ClassFragment  Class = "fragment"
	ClassSingleton Class = "singleton"
	ClassEvent     Class = "event"
	ClassCommand   Class = "command"
	ClassInput     Class = "input"
	ClassBuffer    Class = "buffer"
	ClassAsset     Class = "asset"
	ClassResource  Class = "resource"
	ClassTemplate  Class = "template"
	ClassQuery     Class = "query"
	ClassSystem    Class = "system"
	ClassFunction  Class = "function"
)

// A Decl is what a name stands for. The one pointer that fits its Class is set.
type Decl struct {
	Class    Class
	Constant *Constant
	Enum     *Enum
	Record   *Record
	Buffer   *Buffer
	Resource *Resource
	Template *Template
	Query    *Query
	System   *System
	Function *Function
}

// Lookup returns the declaration of a qualified name, or the zero Decl. Systems
// have names of their own, so that one may be named as a command or event is:
// see [Schema.System].
func (s *Schema) Lookup(name string) Decl { return s.decls[name] }

// System returns the named system, or nil.
func (s *Schema) System(name string) *System { return s.decls[systemKey(name)].System }

// Fragment returns the named fragment, or nil.
func (s *Schema) Fragment(name string) *Record {
	if d := s.decls[name]; d.Class == ClassFragment {
		return d.Record
	}
	return nil
}

// Module returns the named module, or nil.
func (s *Schema) Module(name string) *Module {
	for _, m := range s.Modules {
		if m.Name == name {
			return m
		}
	}
	return nil
}

func systemKey(name string) string { return "system " + name }

// ID returns the number that stands for a template or command, hashed from its
// qualified name. It is never 0.
func ID(name string) uint32 { return max(uint32(xxh3.HashString(name)), 1) }

// An Error is a fault in one declaration.
type Error struct {
	// Class and Name identify the declaration. Both are empty for a fault of the whole schema.
	Class Class
	Name  string
	// Field is set if the fault is in one field of a record.
	Field   string
	Message string
}

func (e *Error) Error() string {
	switch {
	case e.Name == "":
		return e.Message
	case e.Field != "":
		return fmt.Sprintf("%s %s, field %s: %s", e.Class, e.Name, e.Field, e.Message)
	default:
		return fmt.Sprintf("%s %s: %s", e.Class, e.Name, e.Message)
	}
}

func faultf(class Class, name, format string, args ...any) *Error {
	return &Error{Class: class, Name: name, Message: fmt.Sprintf(format, args...)}
}
