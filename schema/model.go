// Package schema reads the YAML files of one module into a checked [Model].
//
// It checks all but the text of kernels and conditions, and collisions between
// generated Go identifiers: those belong to the generator. The syntax is
// described in docs/schema.md.
package schema

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A Model is a module linked with its imports, and the places that its parts came from.
type Model struct {
	// Package is the name of the Go package to generate.
	Package string
	// Module is the root of Schema.
	Module *desc.Module
	Schema *desc.Schema
	// Paths gives the Go import path of every imported module, direct or not, by its name.
	Paths map[string]string
	// Views is the import path of the package for the types of its Go systems, or "" if that is Package.
	Views string

	keys           map[any]*source.Node // by pointer to a part of Module
	kernels, whens map[*desc.System]*source.Node
	functions      map[*desc.Function]*source.Node
}

// Pos returns where a part of Module is declared. The node is a pointer to a
// declaration, a field, an element of an enum's Values, a system's query, or the
// module. Anything else, such as an imported declaration, gets the module's position.
func (m *Model) Pos(node any) source.Pos {
	if key := m.keys[node]; key != nil {
		return key.Pos
	}
	return m.keys[m.Module].Pos
}

// Doc returns the comment above a node's entry, or else the one at the end of
// its line, without the # signs. That of the module belongs to its package key.
func (m *Model) Doc(node any) string {
	if key := m.keys[node]; key != nil {
		return key.Doc
	}
	return ""
}

// KernelPos returns where a place in s.Kernel, as it was loaded, is in its file.
// Line and col count from 1, and col counts bytes, as in go/token.
func (m *Model) KernelPos(s *desc.System, line, col int) source.Pos {
	return m.textPos(s, m.kernels[s], line, col)
}

// WhenPos is [Model.KernelPos] for s.When.
func (m *Model) WhenPos(s *desc.System, line, col int) source.Pos {
	return m.textPos(s, m.whens[s], line, col)
}

// FunctionPos is [Model.KernelPos] for f.Source.
func (m *Model) FunctionPos(f *desc.Function, line, col int) source.Pos {
	return m.functions[f].TextPos(line, col)
}

func (m *Model) textPos(s *desc.System, text *source.Node, line, col int) source.Pos {
	if text == nil {
		return m.Pos(s)
	}
	return text.TextPos(line, col)
}
