package kernel_test

import (
	"encoding/binary"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file is the state of the interpreter. It holds every value as the bytes of its Go type, and shares no code with the compiler.

// A machine runs one row at a time.
type machine struct {
	// before never changes. after takes the rows' own writes, and outside those that are deferred.
	before, after, outside [][]byte
	logs                   [rows]rowLog

	row       int
	fragments map[*desc.Record][]byte
	locals    map[int][]byte
	// mates holds the neighbour that each loop has in hand.
	mates map[int]int
	draws uint32
}

// A rowLog is what a row does beyond itself.
type rowLog struct {
	effects []wantedEffect
	updates []func()
	// terms has the row's sum for each float of a singleton, by its first byte.
	terms map[*byte]uint64
}

// A wantedEffect has no entity if that is of no account, and no type if it has no value.
type wantedEffect struct {
	kind, name string
	entity     []uint64
	typ        *desc.Type
	value      []uint64
}

// A scalar is the bytes of one number. It is nil out of range, where it reads zero and takes no write.
type scalar struct {
	typ   *desc.Type
	bytes []byte
}

func (s scalar) get() uint64 {
	var word [8]byte
	copy(word[:], s.bytes)
	return binary.LittleEndian.Uint64(word[:])
}

func (s scalar) set(bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(s.bytes, word[:])
}

// part returns the t at an offset in a value, which may be nil.
func part(value []byte, offset int, t *desc.Type) []byte {
	if value == nil {
		return nil
	}
	return value[offset : offset+t.Size]
}

func itemsOffset(t *desc.Type) int {
	if t.Kind == desc.KindArray {
		return 0
	}
	return t.ItemsOffset()
}

// count returns how many elements an array, list or string has. Memory may claim too many.
func count(t *desc.Type, value []byte) int {
	if t.Kind == desc.KindArray {
		return t.Len
	}
	return min(int(scalar{u16, part(value, 0, u16)}.get()), t.Len)
}

// scalars takes a value apart. A list is its length, and then all its room.
func scalars(t *desc.Type, value []byte) (all []scalar) {
	if t.Scalar() {
		return []scalar{{t, value}}
	}
	if t.Kind == desc.KindStruct {
		for _, f := range t.Record.Fields {
			all = append(all, scalars(f.Type, part(value, f.Offset, f.Type))...)
		}
		return all
	}
	if t.Kind != desc.KindArray {
		all = scalars(listLength, part(value, 0, u16))
	}
	for i := range t.Len {
		all = append(all, scalars(t.Elem, part(value, itemsOffset(t)+i*t.Elem.Size, t.Elem))...)
	}
	return all
}

func load(from []scalar) (value []uint64) {
	for _, s := range from {
		value = append(value, s.get())
	}
	return value
}

func store(to []scalar, value []uint64) {
	for i, s := range to {
		s.set(value[i])
	}
}

// pack returns the bytes of a value.
func pack(t *desc.Type, value []uint64) []byte {
	bytes := make([]byte, t.Size)
	store(scalars(t, bytes), value)
	return bytes
}

// element returns the i-th of a region's values, or nil.
func element(memory [][]byte, region int, i uint64) []byte {
	t := regions[region].typ
	if i >= uint64(len(memory[region])/t.Size) {
		return nil
	}
	return part(memory[region], int(i)*t.Size, t)
}

func (m *machine) number(region, i int) uint64 {
	return scalar{bytes: element(m.before, region, uint64(i))}.get()
}

// gather returns a row of the fragment whose columns start at that region.
func gather(memory [][]byte, r *desc.Record, first, row int) []byte {
	value := make([]byte, r.Type.Size)
	for i, column := range r.Columns {
		copy(value[column.Offset:], element(memory, first+i, uint64(row)))
	}
	return value
}

// lookUp returns an entity's fragment, or nil.
func (m *machine) lookUp(r *desc.Record, e uint64) []byte {
	slot := element(m.before, needs[desc.Need{Kind: desc.NeedSlots}], e&0xffff_ffff)
	words := load(scalars(slotType, slot))
	if slot == nil || words[0] != e>>32 {
		return nil
	}
	first := tables[desc.Need{Kind: desc.NeedTables, Name: r.Name, Column: min(len(r.Columns)-1, 0)}][uint16(words[1])]
	if first < 0 {
		return nil
	}
	return gather(m.before, r, first, int(words[2]))
}

// neighbours returns the row's, in order.
func (m *machine) neighbours(near int) (found []int) {
	of := func(kind desc.NeedKind, i int) uint64 { return m.number(needs[desc.Need{Kind: kind, Near: near}], i) }
	columnOfX := func(position desc.Member) int {
		return slices.IndexFunc(schema.Fragment(position.Fragment).Columns, func(c desc.Column) bool { return c.Name(".") == position.Path+".X" })
	}
	d := system.Near[near]
	own := binding(d.At.Fragment).Column + columnOfX(d.At)
	theirs := needs[desc.Need{Kind: desc.NeedNeighbourColumn, Near: near, Name: d.To.Fragment, Column: columnOfX(d.To)}]
	for at := int(of(desc.NeedFirsts, m.row/8)); of(desc.NeedRanges, at+1) != 0; at += 2 {
		for other := int(of(desc.NeedRanges, at)); other < int(of(desc.NeedRanges, at+1)); other++ {
			var gap []uint64
			for axis := range d.Axes() {
				gap = append(gap, calculate("-", f32, m.number(own+axis, m.row), m.number(theirs+axis, other)))
			}
			if calculate("<=", f32, dot(gap, gap)[0], of(desc.NeedReach, m.row)) != 0 && uint64(other) != of(desc.NeedIndex, m.row) {
				found = append(found, other)
			}
		}
	}
	if most := system.Near[near].Most; most > 0 {
		return found[:min(len(found), most)]
	}
	return found
}

// random is part of every simulation that draws, so its bits may never change.
func (m *machine) random() uint64 {
	keys, self := needs[desc.Need{Kind: desc.NeedRandom}], m.number(entities, m.row)
	m.draws++
	h := (uint32(self)+uint32(m.number(keys, 0)))*0x2c1b3c6d ^ (uint32(self>>32) + uint32(m.number(keys, 1)) + m.draws*0x9e3779b9)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return floatBits(f32, float64((h^h>>16)>>8)/(1<<24))
}

// interpret runs a kernel on all its rows.
func interpret(s kernel.Spec, body action, before [][]byte) *machine {
	m := &machine{before: before, after: cloneMemory(before), outside: cloneMemory(before), locals: map[int][]byte{}, mates: map[int]int{}}
	for m.row = range rows {
		if len(s.On) > 0 && before[s.On[0]][m.row] != 0 || len(s.Off) > 0 && before[s.Off[0]][m.row] == 0 {
			continue
		}
		m.fragments, m.draws, m.logs[m.row].terms = map[*desc.Record][]byte{}, 0, map[*byte]uint64{}
		body.run(m)
		for _, b := range bindings {
			if value := m.fragments[b.Record]; value != nil {
				for i, column := range b.Record.Columns {
					copy(element(m.after, b.Column+i, uint64(m.row)), value[column.Offset:])
				}
			}
		}
	}
	return m
}

// settle makes the deferred writes of rows [lo, hi) in outside, and returns their effects.
func (m *machine) settle(lo, hi int) (effects []wantedEffect) {
	for i, r := range regions {
		if !r.ofRows {
			copy(m.outside[i], m.before[i])
		}
	}
	logs := m.logs[lo:hi]
	for _, log := range logs {
		effects = append(effects, log.effects...)
		for _, update := range log.updates {
			update()
		}
	}
	for _, total := range scalars(regions[tally].typ, m.outside[tally]) {
		if !slices.ContainsFunc(logs, func(log rowLog) bool { return log.terms[&total.bytes[0]] != 0 }) {
			continue
		}
		add := func(a, b uint64) uint64 { return calculate("+", total.typ, a, b) }
		var sums [4]uint64
		for i, log := range logs {
			if i >= len(logs)&^3 {
				i = 0
			}
			sums[i%4] = add(sums[i%4], log.terms[&total.bytes[0]])
		}
		total.set(add(total.get(), add(add(sums[0], sums[1]), add(sums[2], sums[3]))))
	}
	return effects
}
