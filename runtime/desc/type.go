package desc

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// Limits that Link enforces.
const (
	// MaxLength bounds the elements of an array or list and the bytes of a string.
	MaxLength = 1<<16 - 1
	// MaxFragmentSize bounds a fragment in memory, in bytes.
	MaxFragmentSize = 64 << 10
	// MaxRecordSize bounds every other record, and the fragments of a template together.
	MaxRecordSize = 1 << 20
	// MaxColumns bounds the columns of one fragment.
	MaxColumns = 1024
	// MaxDepth bounds how deeply structs nest.
	MaxDepth = 16
	// MaxFragments bounds the fragments of a world.
	MaxFragments = 4096
	// MaxWorldColumns bounds the columns of all fragments together.
	MaxWorldColumns = 1 << 16
	// MaxModules bounds the modules of a world.
	MaxModules = 256
	// MaxSystems bounds the systems of a world.
	MaxSystems = 4096
	// MaxEnumValues and MaxFlags bound the names in one enum or flags type.
	MaxEnumValues = 1 << 16
	MaxFlags      = 64
	// MaxCapacity bounds the rows that an archetype reserves.
	MaxCapacity = 1 << 26
	// MaxBufferSize bounds a buffer or asset in memory, in bytes.
	MaxBufferSize = 1 << 30
)

// A Kind classifies a Type.
type Kind uint8

// The kinds. Those before KindStruct are scalars; vectors and quat are structs.
const (
	KindBool Kind = iota + 1
	KindInt
	KindUint
	KindFloat
	KindEntity
	KindTemplate
	KindEnum
	KindFlags
	KindStruct
	KindArray
	KindList
	KindString
)

// A Type is a resolved field type.
type Type struct {
	Kind Kind
	// Name is "int32", "vec3" or "game.Team"; arrays and lists have none.
	Name string
	// Elem and Len describe an array, list or string. Len is the count or the maximum.
	Elem   *Type
	Len    int
	Record *Record
	Enum   *Enum
	// Index is the enum whose values name the elements of an array, or nil.
	Index *Enum
	// Size and Align are those of the Go type on this platform. A list or string
	// is a uint16 length and then, at ItemsOffset, an array.
	Size, Align int
	// MinWire and MaxWire bound the length of a value's wire bytes.
	MinWire, MaxWire int

	portableSize  int // Size where 64-bit values are 8-aligned, so that limits agree on every platform
	portableAlign int
	depth         int
}

// Scalar reports whether the type is one number of Size bytes.
func (t *Type) Scalar() bool { return t.Kind < KindStruct }

// ItemsOffset returns where the elements of a list or string start in memory.
func (t *Type) ItemsOffset() int { return alignUp(2, t.Elem.Align) }

// ElementName returns the index of an element as text: its number, or its name if an enum indexes the array.
func (t *Type) ElementName(i int) string {
	if t.Index != nil {
		if at, named := t.Index.Find(uint64(i)); named {
			return t.Index.Values[at].Name
		}
	}
	return strconv.Itoa(i)
}

// DetmathName returns the name that a built-in struct has in package detmath: "Vec2", "IVec2".
func (t *Type) DetmathName() string {
	return strings.NewReplacer("ivec", "IVec", "vec", "Vec", "quat", "Quat").Replace(t.Name)
}

// String returns the type as messages spell it.
func (t *Type) String() string {
	switch t.Kind {
	case KindArray:
		if t.Index != nil {
			return fmt.Sprintf("[%s]%s", t.Index.Name, t.Elem)
		}
		return fmt.Sprintf("[%d]%s", t.Len, t.Elem)
	case KindList:
		return fmt.Sprintf("list of up to %d %s", t.Len, t.Elem)
	case KindString:
		return fmt.Sprintf("string of up to %d bytes", t.Len)
	default:
		return t.Name
	}
}

// A Column is one array of a fragment's storage: a scalar, array, list or
// string field with structs flattened, or the whole of a packed fragment.
type Column struct {
	// Path leads from the fragment to the value. It is empty if the fragment is packed.
	Path []*Field
	Type *Type
	// Offset is its position in the fragment's Go struct on this platform.
	Offset int
}

// Name joins the path with sep: "Location.X".
func (c Column) Name(sep string) string {
	names := make([]string, len(c.Path))
	for i, f := range c.Path {
		names[i] = f.Name
	}
	return strings.Join(names, sep)
}

// Field returns the named field, or nil.
func (r *Record) Field(name string) *Field {
	if i := slices.IndexFunc(r.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return r.Fields[i]
	}
	return nil
}

// Shape hashes all that compiled code assumes about a linked record: its
// layout, and its fields' names and types, however deeply nested.
func (r *Record) Shape() uint64 { return shape(r, map[*Record]uint64{}) }

func shape(r *Record, known map[*Record]uint64) uint64 {
	if sum, ok := known[r]; ok {
		return sum
	}
	b := fmt.Appendf(nil, "%t %t", r.Packed, r.Toggle)
	for _, f := range r.Fields {
		t := f.Type
		if t.Elem != nil {
			t = t.Elem
		}
		b = fmt.Appendf(b, ";%s %s %d%s %d %s ", f.Name, f.TypeName, f.Count, f.IndexName, f.Max, f.Relation)
		if t.Record != nil {
			b = fmt.Append(b, shape(t.Record, known))
		} else {
			b = fmt.Append(b, t.Size)
		}
	}
	known[r] = xxh3.Hash(b)
	return known[r]
}

// Shape hashes the names of the values in order, whose numbers compiled code and stored values hold.
func (e *Enum) Shape() uint64 {
	var b []byte
	for _, v := range e.Values {
		b = append(append(b, v.Name...), ';')
		if v.Number != 0 {
			b = fmt.Appendf(b, "=%d;", v.Number)
		}
	}
	return xxh3.Hash(b)
}

// Shape hashes the type and the value, which compiled kernels, lengths and stored values hold.
func (c *Constant) Shape() uint64 { return xxh3.HashString(c.TypeName + " " + c.Value) }

var builtins = makeBuiltins()

// Builtin returns the built-in type of that name, or nil. "string" is not one,
// because it needs a maximum.
func Builtin(name string) *Type { return builtins[name] }

func makeBuiltins() map[string]*Type {
	types := map[string]*Type{"bool": scalar(KindBool, "bool", 1), "template": scalar(KindTemplate, "template", 4)}
	for _, size := range []int{1, 2, 4, 8} {
		name := fmt.Sprint("int", size*8)
		types[name], types["u"+name] = scalar(KindInt, name, size), scalar(KindUint, "u"+name, size)
	}
	types["float32"], types["float64"] = scalar(KindFloat, "float32", 4), scalar(KindFloat, "float64", 8)
	entity := scalar(KindEntity, "entity", 8)
	entity.Align, entity.portableAlign = 4, 4 // two uint32s
	types["entity"] = entity
	for name, axes := range map[string]string{"vec2": "XY", "vec3": "XYZ", "quat": "XYZW", "ivec2": "XY", "ivec3": "XYZ"} {
		r, part := &Record{Name: name}, "float32"
		if name[0] == 'i' {
			part = "int32"
		}
		for _, axis := range axes {
			r.Fields = append(r.Fields, &Field{Name: string(axis), TypeName: part, Type: types[part]})
		}
		layOut(r)
		types[name] = r.Type
	}
	types["quat"].Record.Field("W").Default = []byte{0, 0, 0x80, 0x3f} // the identity rotation
	return types
}

func scalar(kind Kind, name string, size int) *Type {
	align := min(size, reflect.TypeFor[uint64]().Align())
	return &Type{Kind: kind, Name: name, Size: size, Align: align, MinWire: size, MaxWire: size, portableSize: size, portableAlign: size}
}

func sequence(kind Kind, elem *Type, n int) *Type {
	t := &Type{
		Kind: kind, Elem: elem, Len: n, depth: elem.depth,
		Size: n * elem.Size, Align: elem.Align, MinWire: n * elem.MinWire, MaxWire: n * elem.MaxWire,
		portableSize: n * elem.portableSize, portableAlign: elem.portableAlign,
	}
	if kind != KindArray {
		t.Align, t.portableAlign = max(t.Align, 2), max(t.portableAlign, 2)
		t.Size = alignUp(t.ItemsOffset()+t.Size, t.Align)
		t.portableSize = alignUp(alignUp(2, elem.portableAlign)+t.portableSize, t.portableAlign)
		t.MinWire, t.MaxWire = 2, 2+t.MaxWire
	}
	return t
}

// layOut places the fields as the Go compiler does.
func layOut(r *Record) {
	t := &Type{Kind: KindStruct, Name: r.Name, Record: r, Align: 1, portableAlign: 1}
	for _, f := range r.Fields {
		f.Offset = alignUp(t.Size, f.Type.Align)
		t.Size, t.Align = f.Offset+f.Type.Size, max(t.Align, f.Type.Align)
		t.portableSize = alignUp(t.portableSize, f.Type.portableAlign) + f.Type.portableSize
		t.portableAlign = max(t.portableAlign, f.Type.portableAlign)
		t.MinWire += f.Type.MinWire
		t.MaxWire += f.Type.MaxWire
		t.depth = max(t.depth, f.Type.depth+1)
		if t.portableSize > MaxRecordSize {
			break // refused by the caller, before a sum can overflow
		}
	}
	t.Size, t.portableSize = alignUp(t.Size, t.Align), alignUp(t.portableSize, t.portableAlign)
	r.Type = t
}

func appendColumns(columns []Column, c Column) []Column {
	if c.Type.Kind != KindStruct {
		return append(columns, c)
	}
	for _, f := range c.Type.Record.Fields {
		if len(columns) > MaxColumns {
			break
		}
		columns = appendColumns(columns, Column{append(slices.Clip(c.Path), f), f.Type, c.Offset + f.Offset})
	}
	return columns
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }
