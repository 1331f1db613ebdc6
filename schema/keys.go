package schema

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A section is a top-level key that declares names.
type section struct {
	key   string
	class desc.Class
}

var sections = []section{
	{"constants", desc.ClassConstant}, {"enums", desc.ClassEnum}, {"flags", desc.ClassFlags},
	{"structs", desc.ClassStruct}, {"fragments", desc.ClassFragment}, {"singletons", desc.ClassSingleton},
	{"events", desc.ClassEvent}, {"input", desc.ClassInput}, {"commands", desc.ClassCommand},
	{"buffers", desc.ClassBuffer}, {"assets", desc.ClassAsset}, {"resources", desc.ClassResource},
	{"archetypes", desc.ClassTemplate}, {"templates", desc.ClassTemplate},
	{"queries", desc.ClassQuery}, {"functions", desc.ClassFunction}, {"systems", desc.ClassSystem},
}

// The keys of each map. A test holds the JSON Schema and the reference to them.
var (
	fileKeys      = append([]string{"package", "module", "imports", "constructor", "views", "phases", "replicate", "marks"}, sectionKeys()...)
	fieldKeys     = []string{"type", "default", "range", "count", "max", "was", "relation", "cycles", "inverse", "pulse", "edges"}
	enumValueKeys = []string{"name", "value", "was"}
	lookupKeys    = []string{"read", "write"}
	replicateKeys = append([]string{"owner", "position", "predict"}, marksKeys...)
	marksKeys     = []string{"extents", "fragments", "singletons", "events", "buffers"}
	markKeys      = []string{"to", "subject", "always", "fields"}
	fieldMarkKeys = []string{"to", "range", "precision", "interpolate", "teleport"}
	termKeys      = []string{"write", "read", "with", "without", "optional", "changed", "added"}
	// goOnlyKeys are those that a system with a kernel cannot have.
	goOnlyKeys = []string{"removed", "queries"}

	classKeys = map[desc.Class][]string{
		desc.ClassConstant:  {"type", "value"},
		desc.ClassEnum:      {"values", "was"},
		desc.ClassFlags:     {"values", "was"},
		desc.ClassStruct:    {"fields", "was"},
		desc.ClassFragment:  {"fields", "layout", "toggle", "was"},
		desc.ClassSingleton: {"fields", "unchecked", "was"},
		desc.ClassEvent:     {"fields", "identity", "was"},
		desc.ClassInput:     {"fields", "was"},
		desc.ClassCommand:   {"fields", "was"},
		desc.ClassBuffer:    {"type", "length", "was"},
		desc.ClassAsset:     {"type", "entries", "was"},
		desc.ClassResource:  {"type", "from", "private", "was"},
		desc.ClassTemplate:  append(source.TemplateKeys(), "capacity"),
		desc.ClassQuery:     termKeys,
		desc.ClassSystem:    slices.Concat(termKeys, goOnlyKeys, []string{"lookup", "emit", "spawn", "despawn", "add", "remove", "near", "phase", "after", "before", "every", "when", "parallel", "strict", "kernel", "was"}),
	}
)

func sectionKeys() []string {
	var keys []string
	for _, s := range sections {
		keys = append(keys, s.key)
	}
	return keys
}
