package ecs

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

// A DiffKind says which part of the state a [Difference] is in.
type DiffKind string

// The kinds of difference.
const (
	// DiffSchema is the only difference between worlds whose fingerprints differ.
	DiffSchema   DiffKind = "schema"
	DiffTick     DiffKind = "tick"
	DiffSeed     DiffKind = "seed"
	DiffTickRate DiffKind = "tick rate"
	// DiffEntity is an entity that is alive in one world only.
	DiffEntity DiffKind = "entity"
	// DiffFragment is a field of a fragment, or a fragment that one world's entity lacks.
	DiffFragment  DiffKind = "fragment"
	DiffToggle    DiffKind = "toggle"
	DiffSingleton DiffKind = "singleton"
	DiffBuffer    DiffKind = "buffer"
	// DiffEvent is a pending event, or how far a System or presentation has read.
	DiffEvent DiffKind = "event"
	// DiffShadow is what a System with a changed or added term last saw.
	DiffShadow DiffKind = "shadow"
	// DiffRemoval is a removal that a System has yet to hear of.
	DiffRemoval DiffKind = "removal"
	// DiffRowOrder is the first row where a table orders the same entities differently.
	DiffRowOrder DiffKind = "row order"
	// DiffFreeList is the first place where the next handles differ.
	DiffFreeList DiffKind = "free list"
)

// A Difference is one value on which two worlds disagree. Members that do not apply are zero.
type Difference struct {
	Kind   DiffKind
	Entity Entity
	// Name is the qualified fragment, singleton, buffer or event; for row order,
	// the table's fragments in braces.
	Name string
	// Path leads from Name to the value, as in Go: ".Stops[2].At.X" or "[17]".
	Path string
	// System is the qualified owner of a shadow, a removal or a place in a queue.
	System string
	// A and B are the two values as text, or "absent". They always differ.
	A, B string
}

func (d Difference) String() string {
	words := []string{string(d.Kind)}
	if where := d.Name + d.Path; where != "" {
		words = append(words, where)
	}
	if !d.Entity.IsZero() {
		if d.Kind != DiffEntity {
			words = append(words, "of")
		}
		words = append(words, d.Entity.String())
	}
	if d.System != "" {
		words = append(words, "for", d.System)
	}
	return fmt.Sprintf("%s: %s != %s", strings.Join(words, " "), d.A, d.B)
}

// Differences is the result of [Diff].
type Differences struct {
	// Entries has the game's own data first, entities by index, and bookkeeping last.
	Entries []Difference
	// Omitted counts the differences beyond the limit.
	Omitted int
}

// Empty reports whether the worlds are equal.
func (d Differences) Empty() bool { return len(d.Entries) == 0 && d.Omitted == 0 }

// String returns one line for each entry.
func (d Differences) String() string {
	if d.Empty() {
		return "no differences"
	}
	var lines []string
	for _, entry := range d.Entries {
		lines = append(lines, entry.String())
	}
	if d.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", d.Omitted))
	}
	return strings.Join(lines, "\n")
}

// A DiffOption changes what [Diff] reports.
type DiffOption func(*differ)

// WithMaxEntries bounds the entries of a diff. The default is 1,000.
func WithMaxEntries(n int) DiffOption {
	if n < 1 {
		panic(fmt.Sprintf("ecs: a diff cannot be limited to %d entries: give 1 or more", n))
	}
	return func(d *differ) { d.limit = n }
}

// WithFilter has [Diff] name and count only the differences that keep accepts. It is asked before A and B are set.
func WithFilter(keep func(Difference) bool) DiffOption { return func(d *differ) { d.keep = keep } }

// Diff names all that differs between two worlds, bit for bit. The result is
// empty exactly when their snapshots, and so their checksums, are equal.
func Diff(a, b *World, options ...DiffOption) Differences {
	a.store().MustBeIdle("Diff")
	b.store().MustBeIdle("Diff")
	d := differ{limit: 1000, world: a.store()}
	for _, apply := range options {
		apply(&d)
	}
	if x, y := a.Schema().Fingerprint, b.Schema().Fingerprint; x != y {
		d.add(Difference{Kind: DiffSchema}, fmt.Sprintf("%016x", x), fmt.Sprintf("%016x", y))
	} else {
		d.images(snapshot.ImageOf(a.store()), snapshot.ImageOf(b.store()))
	}
	return d.Differences
}
