package vet

import (
	"go/types"
	"strings"
)

const (
	readOnlyRule = "readonly"
	outsideRule  = "outside"
)

// write notes a write through a pointer, slice or map. by names the function
// that does it, if it is not an assignment.
func (t *tracer) write(pointer []flow, at effect, by string) {
	if by == "" {
		by = "this"
	}
	allowed := ""
	for _, rule := range []string{readOnlyRule, outsideRule} {
		if allows(at.Allowed+t.allowedAt(at.Site), rule) {
			allowed += " " + rule
		}
	}
	fail := func(rule, what, unless string) {
		remedy := "keep state in a singleton or fragment, and scratch memory in a resource"
		if rule == readOnlyRule {
			remedy = "declare it under write, or work on a copy"
		}
		if !allows(allowed, rule) {
			t.addFault(t.fn.key, fault{Rule: rule, Site: at.Site, Message: by + " writes to " + what + ": " + remedy, Unless: unless})
		}
	}
	for _, f := range whole(pointer) {
		switch f.Origin {
		case fromColumn:
			fail(readOnlyRule, "read-only memory of the world", "")
		case fromGlobal:
			t.setups = appendNew(t.setups, setup{f.Owner, t.decl, t.pos(at.Site)})
			fail(outsideRule, "the package variable "+f.Name+", which no snapshot holds", "")
		case fromCaptured:
			// If a system runs the function that declares the variable, it ends with that call.
			fail(outsideRule, "the captured variable "+f.Name+", which outlives the system's call", f.Owner)
		case fromParam:
			if owner := t.enclosing(f.Name); owner != nil && owner.entry && f.Param == 0 {
				fail(outsideRule, "the system's receiver, which no snapshot holds", "")
			} else if n := t.node(f.Name); !hasEffect(n.Writes, f, allowed) {
				grow(t, f.Name, &n.Writes, effect{f.Param, f.From, at.Site, allowed})
			}
		}
	}
}

// libraryWriters lists the standard and trusted functions that write through their first argument.
var libraryWriters = map[string]string{
	runtimePath + "support": "Insert Delete Truncate Assign AssignText",
	"slices":                "Sort SortFunc SortStableFunc Reverse Compact CompactFunc Delete DeleteFunc Insert Replace AppendSeq",
	"sort":                  "Sort Stable Slice SliceStable Ints Float64s Strings",
	"maps":                  "Copy DeleteFunc Insert",
	"container/heap":        "Init Push Pop Remove Fix",
	"encoding/binary":       "Encode Append PutUvarint PutVarint AppendUvarint AppendVarint",
	"fmt":                   "Append Appendf Appendln",
	"strconv":               "AppendBool AppendFloat AppendInt AppendUint AppendQuote",
}

// writtenByLibrary returns the argument that a standard function writes through; a receiver is 0.
func writtenByLibrary(f *types.Func) (param int, ok bool) {
	path, receiver, name := split(f)
	switch {
	case path == "sync/atomic" && receiver == "":
		return 1, !strings.HasPrefix(name, "Load")
	case receiver == "":
		return 1, among(name, libraryWriters[path])
	case path == "encoding/binary":
		return 1, strings.HasPrefix(name, "Put") || strings.HasPrefix(name, "Append")
	case among(path, "sync/atomic math/rand math/rand/v2 container/list sort"),
		among(path+"."+receiver, "sync.Map bytes.Buffer strings.Builder"):
		return 0, !among(name, "Load Range Len Cap Less Search String Bytes Available Front Back Next Prev MarshalBinary AppendBinary")
	}
	return 0, false
}

// aliasedByLibrary reports whether a standard function's result shares its first argument's memory.
func aliasedByLibrary(f *types.Func) bool {
	path, _, name := split(f)
	return path == "slices" && among(name, "Clip Grow Compact CompactFunc Delete DeleteFunc Insert Replace AppendSeq") ||
		path == "sort" && name == "Reverse"
}
