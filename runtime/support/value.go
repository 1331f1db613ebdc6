package support

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// Finish returns the error, if any, of a reader that should have read exactly one value of a type.
func Finish(r *blit.Reader, typeName string) error {
	if err := r.Finish(); err != nil {
		return fmt.Errorf("%s: %w", typeName, err)
	}
	return nil
}

// EnumString returns an enum value's name, or "Team(7)" if it is not declared.
func EnumString(typeName string, value uint64, names ...string) string {
	if value < uint64(len(names)) {
		return names[value]
	}
	return typeName + "(" + strconv.FormatUint(value, 10) + ")"
}

// FlagsString joins the names of the set flags with "|", or returns "0". A bit that no flag has is named "".
func FlagsString(value uint64, names ...string) string {
	var set []string
	for i, name := range names {
		if value>>i&1 != 0 && name != "" {
			set, value = append(set, name), value&^(1<<i)
		}
	}
	if value != 0 {
		set = append(set, "0x"+strconv.FormatUint(value, 16))
	}
	if set == nil {
		return "0"
	}
	return strings.Join(set, "|")
}

// The functions below change a bounded list, which is a length and an array.
// They keep its unused tail zero, so that equal lists are == in Go.

// Assign replaces the list's elements, unless there are too many.
func Assign[T any](n *uint16, items, values []T) bool {
	if len(values) > len(items) {
		return false
	}
	Truncate(n, items, copy(items, values))
	*n = uint16(len(values))
	return true
}

// AssignText replaces a string, unless text is too long or not UTF-8.
func AssignText(n *uint16, items []byte, text string) bool {
	if len(text) > len(items) || !utf8.ValidString(text) {
		return false
	}
	Truncate(n, items, copy(items, text))
	*n = uint16(len(text))
	return true
}

// Insert puts value at index i, unless the list is full.
func Insert[T any](n *uint16, items []T, i int, value T) bool {
	tail := items[:*n][i:]
	if int(*n) == len(items) {
		return false
	}
	copy(items[i+1:], tail)
	items[i] = value
	*n++
	return true
}

// Delete removes the element at index i, and keeps the order of the rest.
func Delete[T any](n *uint16, items []T, i int) {
	copy(items[i:], items[:*n][i+1:])
	Truncate(n, items, int(*n)-1)
}

// Truncate keeps at most the first length elements.
func Truncate[T any](n *uint16, items []T, length int) {
	if length < int(*n) {
		clear(items[length:*n])
		*n = uint16(length)
	}
}
