package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// This file reads the names that a user types for values.

// suggestion ends a message about an unknown word with the closest name, if one is close.
func suggestion(word string, names []string) string {
	if meant := source.Suggest(word, names); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}

func parseBool(text string) (bits uint64, err error) {
	i := slices.Index([]string{"false", "true"}, strings.ToLower(text))
	if i < 0 {
		return 0, fmt.Errorf("%q is neither true nor false", text)
	}
	return uint64(i), nil
}

// parseMember returns the bits of an enum's value, or of one flag.
func (w *World) parseMember(t *desc.Type, text string) (bits uint64, err error) {
	var names []string
	for i, v := range t.Enum.Values {
		if strings.EqualFold(v.Name, text) {
			return t.Enum.Bits(i), nil
		}
		names = append(names, v.Name)
	}
	return 0, fmt.Errorf("%q is not a value of %s: %s", text, w.short(t.Name), source.Remedy(text, names))
}

// parseTemplate returns the IDs that a text may stand for. It is a name, which may leave out
// its module, or none, or an ID as the page shows one that has no name.
func (w *World) parseTemplate(text string) (ids []uint32, err error) {
	if id, err := strconv.ParseUint(text, 0, 32); err == nil && strings.HasPrefix(text, "0x") {
		return []uint32{uint32(id)}, nil
	}
	if text == "none" {
		return []uint32{0}, nil
	}
	var names []string
	for _, t := range w.store.Catalog().Templates {
		if endsIn(t.Name, text) {
			ids = append(ids, desc.ID(t.Name))
		}
		names = append(names, desc.Local(t.Name))
	}
	if ids == nil {
		return nil, fmt.Errorf("%q is not a template%s", text, suggestion(text, names))
	}
	return ids, nil
}

func (w *World) fragmentNames() (names []string) {
	for _, r := range w.schema.Fragments {
		names = append(names, w.short(r.Name), desc.Local(r.Name))
	}
	return names
}

// fieldNames returns the fields' names, cut to as many parts as typed has.
func (w *World) fieldNames(typed string) (names []string) {
	for _, f := range w.allFields() {
		parts := strings.Split(f.name, ".")
		names = append(names, strings.Join(parts[max(len(parts)-1-strings.Count(typed, "."), 0):], "."))
	}
	return names
}
