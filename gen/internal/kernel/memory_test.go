package kernel_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

const (
	rows = 80
	// others is how many neighbours there are. Look-ups find the same rows.
	others = 12
	// The regions that come before the fragments' columns.
	entities, onToggle, offToggle = 0, 1, 2
)

// A region is a run of values that a kernel is given a pointer to.
type region struct {
	name   string
	typ    *desc.Type
	count  int
	ofRows bool
}

var (
	u16, u32   = desc.Builtin("uint16"), desc.Builtin("uint32")
	entityType = desc.Builtin("entity")
	listLength = &desc.Type{Name: "length", Kind: desc.KindUint, Size: 2}
	slotType   = &desc.Type{Kind: desc.KindArray, Len: 3, Elem: u32, Size: 12}
)

// needs has the region of each need. tables has one for each table, or -1.
var regions, needs, tables = layOut()

var tally = binding("game.Tally").Column

func layOut() (all []region, needs map[desc.Need]int, tables map[desc.Need][]int) {
	all = []region{{"self", entityType, rows, true}, {"on", boolType, rows, true}, {"off", boolType, rows, true}}
	for _, b := range bindings {
		for _, column := range b.Record.Columns {
			all = append(all, region{b.Record.Name + "." + column.Name("."), column.Type, rows, true})
		}
		if b.Singleton {
			all = append(all, region{b.Record.Name, b.Record.Type, 1, false})
		} else if b.Record.Toggle {
			all = append(all, region{b.Record.Name + " is off", boolType, rows, true})
		}
	}
	needs, tables = map[desc.Need]int{}, map[desc.Need][]int{}
	add := func(n desc.Need, t *desc.Type, count int) {
		needs[n], all = len(all), append(all, region{fmt.Sprint(n), t, count, false})
	}
	for _, b := range slices.Concat(schema.Root.Buffers, schema.Root.Assets) {
		add(desc.Need{Kind: desc.NeedValues, Name: b.Name}, b.Type, 7)
		add(desc.Need{Kind: desc.NeedLength, Name: b.Name}, u32, 1)
	}
	add(desc.Need{Kind: desc.NeedSlots}, slotType, 5)
	add(desc.Need{Kind: desc.NeedSlotCount}, u32, 1)
	add(desc.Need{Kind: desc.NeedRandom}, u32, 2)
	for i, near := range system.Near {
		add(desc.Need{Kind: desc.NeedReach, Near: i}, f32, rows)
		add(desc.Need{Kind: desc.NeedIndex, Near: i}, u32, rows)
		add(desc.Need{Kind: desc.NeedNeighbourEntity, Near: i}, entityType, others)
		add(desc.Need{Kind: desc.NeedFirsts, Near: i}, u32, rows/8)
		add(desc.Need{Kind: desc.NeedRanges, Near: i}, u32, 0)
		for _, name := range near.Query.Read {
			for c, column := range schema.Fragment(name).Columns {
				add(desc.Need{Kind: desc.NeedNeighbourColumn, Near: i, Name: name, Column: c}, column.Type, others)
				in := []int{-1, len(all) - 1, len(all) - 1, -1}
				if name == "game.In" {
					in[2] = binding(name).Column + c
				}
				tables[desc.Need{Kind: desc.NeedTables, Name: name, Column: c}] = in
			}
		}
	}
	tables[desc.Need{Kind: desc.NeedTables, Name: "game.Marked", Column: -1}] = []int{-1, entities, -1, entities}
	return all, needs, tables
}

// zeroMemory has buffers of full length, no living entity and no neighbours.
func zeroMemory() [][]byte {
	var memory [][]byte
	for _, r := range regions {
		memory = append(memory, make([]byte, r.count*r.typ.Size))
	}
	for i := range system.Near {
		memory[needs[desc.Need{Kind: desc.NeedRanges, Near: i}]] = make([]byte, 8)
	}
	return withLengths(memory)
}

func withLengths(memory [][]byte) [][]byte {
	for need, i := range needs {
		if need.Kind == desc.NeedLength || need.Kind == desc.NeedSlotCount {
			binary.LittleEndian.PutUint32(memory[i], uint32(len(memory[i-1])/regions[i-1].typ.Size))
		}
	}
	return memory
}

func cloneMemory(memory [][]byte) [][]byte {
	clone := make([][]byte, len(memory))
	for i, region := range memory {
		clone[i] = bytes.Clone(region)
	}
	return clone
}

// randomMemory has runs of equal rows in its second half, where all lanes take one branch.
func randomMemory(rng *rand.Rand) [][]byte {
	memory := zeroMemory()
	for i, r := range regions {
		value := make([]byte, r.typ.Size)
		parts := scalars(r.typ, value)
		for row := range r.count {
			if row < rows/2 || row%8 == 0 {
				for _, s := range parts {
					if s.set(randomBits(rng, s.typ)); i == tally && s.get() == 1<<(8*s.typ.Size-1) {
						s.set(0) // a sum of no terms would turn -0 into 0
					}
				}
			}
			copy(memory[i][row*r.typ.Size:], value)
		}
	}
	words := func(n desc.Need, values ...uint32) {
		memory[needs[n]], _ = binary.Append(nil, binary.LittleEndian, values)
	}
	for _, b := range slices.Concat(schema.Root.Buffers, schema.Root.Assets) {
		i := needs[desc.Need{Kind: desc.NeedValues, Name: b.Name}]
		memory[i] = memory[i][:rng.IntN(8)*b.Type.Size]
	}
	var slots []uint32
	for range 5 {
		slots = append(slots, rng.Uint32N(2), rng.Uint32N(4)|rng.Uint32()<<16, rng.Uint32N(others))
	}
	words(desc.Need{Kind: desc.NeedSlots}, slots...)
	for near := range system.Near {
		var firsts, ranges, own, reach []uint32
		for range rows / 8 {
			firsts = append(firsts, uint32(len(ranges)))
			for lo := rng.Uint32N(others); lo < others && rng.IntN(6) > 0; lo += rng.Uint32N(4) {
				hi := min(lo+1+rng.Uint32N(4), others)
				ranges, lo = append(ranges, lo, hi), hi
			}
			ranges = append(ranges, 0, 0)
		}
		for range rows {
			own = append(own, rng.Uint32N(others+1)-1)
			reach = append(reach, uint32(floatBits(f32, pick(rng, []float64{1, 4, 5000, 5000, 1e38, math.Inf(1), math.Inf(1), math.NaN(), -1}))))
		}
		words(desc.Need{Kind: desc.NeedFirsts, Near: near}, firsts...)
		words(desc.Need{Kind: desc.NeedRanges, Near: near}, ranges...)
		words(desc.Need{Kind: desc.NeedIndex, Near: near}, own...)
		words(desc.Need{Kind: desc.NeedReach, Near: near}, reach...)
	}
	return withLengths(memory)
}

var edges = []float64{
	0, 0, 0.5, 1, 1.5, 127.5, 128, 129, 255.5, 256, 32767.5, 32768, 32769, 65535.5, 65536, 1<<24 + 1,
	1<<31 - 128, 1<<31 - 0.5, 1 << 31, 1<<31 + 0.5, 1<<31 + 1, 1<<32 - 256, 1<<32 - 0.5, 1 << 32, 1 << 63, 1 << 64,
	math.SmallestNonzeroFloat32, 1e-39, math.MaxFloat32, math.SmallestNonzeroFloat64, 1e-310, math.MaxFloat64, math.Inf(1), math.NaN(),
}

func randomBits(rng *rand.Rand, t *desc.Type) uint64 {
	sign := float64(1 - 2*rng.IntN(2))
	switch kind := rng.IntN(8); {
	case t.Kind == desc.KindBool:
		return rng.Uint64N(2)
	case t.Kind == desc.KindEntity:
		return pick(rng, []uint64{0, 0, 1, 1, 2, 3, 4, 5, 1 << 31, 1<<32 - 1}) | rng.Uint64N(2)<<32
	case t == listLength:
		return pick(rng, []uint64{0, 1, 2, 3, 4, 8, 19, 20, 1<<16 - 1})
	case t.Kind == desc.KindEnum || t.Kind == desc.KindTemplate:
		return rng.Uint64N(3)
	case kind == 0:
		return wrap(t, rng.Uint64())
	case t.Kind == desc.KindFloat && kind < 3:
		return floatBits(t, sign*pick(rng, edges))
	case t.Kind == desc.KindFloat && kind < 5:
		return floatBits(t, sign*float64(rng.IntN(3)))
	case t.Kind == desc.KindFloat:
		return floatBits(t, rng.NormFloat64()*40)
	case kind < 3:
		return wrap(t, 1<<(8*t.Size-1)-rng.Uint64N(2))
	case kind < 6:
		return wrap(t, rng.Uint64N(5)-2)
	default:
		return wrap(t, rng.Uint64N(140)-70)
	}
}

func pick[T any](rng *rand.Rand, list []T) T { return list[rng.IntN(len(list))] }

// alike reports whether two scalars are the same. Any NaN is as any other.
func alike(t *desc.Type, a, b uint64) bool {
	return a == b || t.Kind == desc.KindFloat && math.IsNaN(t.Float(a)) && math.IsNaN(t.Float(b))
}

// unlike describes the first scalar in which two values differ, or returns "".
func unlike(t *desc.Type, got []byte, want []uint64) string {
	for i, s := range scalars(t, got) {
		if !alike(s.typ, s.get(), want[i]) {
			return fmt.Sprintf("scalar %d, a %s, is %#x, want %#x", i, s.typ, s.get(), want[i])
		}
	}
	return ""
}

// difference describes the first region that is not as it should be after a run on rows [lo, hi).
func (m *machine) difference(changed map[int][]byte, lo, hi int) string {
	for i, r := range regions {
		got, want := m.before[i], m.outside[i]
		if changed[i] != nil {
			got = changed[i]
		}
		from, to := lo*r.typ.Size, hi*r.typ.Size
		if r.ofRows {
			if !bytes.Equal(got[:from], want[:from]) || !bytes.Equal(got[to:], want[to:]) {
				return r.name + " changed outside the range"
			}
			got, want = got[from:to], m.after[i][from:to]
		}
		if bytes.Equal(got, want) {
			continue
		}
		for at := 0; at < len(got); at += r.typ.Size {
			if fault := unlike(r.typ, part(got, at, r.typ), load(scalars(r.typ, part(want, at, r.typ)))); fault != "" {
				return fmt.Sprintf("%s, value %d of those in range: %s", r.name, at/r.typ.Size, fault)
			}
		}
	}
	return ""
}
