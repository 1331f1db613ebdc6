package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Pos is a place in a file. Line and Col count from 1, and Col counts characters.
type Pos struct {
	File      string
	Line, Col int
}

// String returns "file:line:col".
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// An Error is a fault at one place.
type Error struct {
	Pos     Pos
	Message string
}

// Error returns "file:line:col: message".
func (e Error) Error() string { return e.Pos.String() + ": " + e.Message }

// Errors collects the faults of one run.
type Errors []Error

// Add appends a fault.
func (e *Errors) Add(pos Pos, format string, args ...any) {
	*e = append(*e, Error{pos, fmt.Sprintf(format, args...)})
}

// Sorted returns a copy in order of position, without repeats.
func (e Errors) Sorted() Errors {
	return slices.Compact(slices.SortedFunc(slices.Values(e), func(a, b Error) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col, cmp.Compare(a.Message, b.Message))
	}))
}

// Err returns the sorted faults, or nil if there are none.
func (e Errors) Err() error {
	if len(e) == 0 {
		return nil
	}
	return e.Sorted()
}

// Error returns the sorted faults, one a line.
func (e Errors) Error() string {
	var lines []string
	for _, fault := range e.Sorted() {
		lines = append(lines, fault.Error())
	}
	return strings.Join(lines, "\n")
}
