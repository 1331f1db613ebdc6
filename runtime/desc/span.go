package desc

import "slices"

// Writes are tracked by blocks of rows. Each fragment of a table has a uint32 for each block,
// in which a write sets the bit of its column.
const (
	// BlockShift turns a row into its block.
	BlockShift = 6
	// ColumnBits is how many bits stand for columns. Further columns share them.
	ColumnBits = 30
	// HeldBit is set with them by a view that the game may keep until the next structural change.
	HeldBit = 1 << ColumnBits
)

// ColumnBit returns the bit of a fragment's i-th column. Its toggle follows its values.
func ColumnBit(i int) uint32 { return 1 << (i % ColumnBits) }

// Width returns how many columns of a fragment generated code sees: its values, and its toggle.
func (r *Record) Width() int {
	if r.Toggle {
		return len(r.Columns) + 1
	}
	return len(r.Columns)
}

// An AddressKind says what an [Address] points at.
type AddressKind int

// The kinds of address. Those of a fragment that a table lacks are nil, unless they say otherwise.
const (
	// AddressEntities is the column of handles.
	AddressEntities AddressKind = iota
	// AddressMarks is a fragment's marks of writes. Its columns follow.
	AddressMarks
	// AddressColumn is one of the columns that Width counts.
	AddressColumn
	// AddressFragment is the runtime's handle of a fragment that is optional or has a relation.
	AddressFragment
	// AddressOn is the byte of a toggle that must be on, which is 0 there.
	AddressOn
	// AddressWatch is a byte that is 0 where a row passes the changed and added terms.
	AddressWatch
	// AddressOff is the byte of a toggle that must be off. It is 1 where the table lacks the toggle.
	AddressOff
	// AddressSingleton is a singleton that a kernel declares.
	AddressSingleton
)

// An Address is one of the pointers through which generated code reaches a table.
type Address struct {
	Kind   AddressKind
	Record *Record
	Column int
}

// RowSize returns how many bytes each row has at the address, or 0 if it is not that of rows.
func (a Address) RowSize() int {
	switch {
	case a.Kind == AddressEntities:
		return 8
	case a.Kind == AddressMarks, a.Kind == AddressFragment, a.Kind == AddressSingleton:
		return 0
	case a.Kind == AddressColumn && a.Column < len(a.Record.Columns):
		return a.Record.Columns[a.Column].Type.Size
	default:
		return 1
	}
}

// Addresses returns, in order, the pointers that the runtime gives a query's loop or kernel
// for each table. system is nil for a query of the world.
func (s *Schema) Addresses(q *Query, system *System) []Address {
	all := []Address{{Kind: AddressEntities}}
	for _, name := range q.Accessed() {
		r := s.Fragment(name)
		if r.Width() > 0 {
			all = append(all, Address{Kind: AddressMarks, Record: r})
		}
		for i := range r.Width() {
			all = append(all, Address{AddressColumn, r, i})
		}
		if r.HasRelation() || slices.Contains(q.Optional, name) {
			all = append(all, Address{Kind: AddressFragment, Record: r})
		}
	}
	toggles := func(kind AddressKind, names []string) {
		for _, name := range names {
			r := s.Fragment(name)
			all = append(all, Address{kind, r, len(r.Columns)})
		}
	}
	on, off := q.Toggles(s)
	toggles(AddressOn, on)
	if q.Watches() {
		all = append(all, Address{Kind: AddressWatch})
	}
	toggles(AddressOff, off)
	if system != nil && system.Kernel != "" {
		for _, name := range distinct(system.Read, system.Write) {
			if d := s.Lookup(name); d.Class == ClassSingleton {
				all = append(all, Address{Kind: AddressSingleton, Record: d.Record})
			}
		}
	}
	return all
}
