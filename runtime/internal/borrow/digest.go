package borrow

import (
	"cmp"
	"hash/maphash"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

var seed = maphash.MakeSeed()

// Digest hashes all that a resource holds and points to, short of the world, to tell whether it was written.
// It takes any value because a resource is of the game's own type.
func Digest(resource any) uint64 {
	d := digester{seen: map[visit]bool{}}
	d.hash.SetSeed(seed)
	d.value(reflect.ValueOf(resource))
	return d.hash.Sum64()
}

type digester struct {
	hash maphash.Hash
	seen map[visit]bool
}

type visit struct {
	address uintptr
	length  int
	typ     reflect.Type
}

func (d *digester) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && d.enters(v, 0) && !ofTheWorld(v.Type().Elem()), kind == reflect.Interface:
		d.value(v.Elem())
	case kind == reflect.Slice && d.enters(v, v.Len()), kind == reflect.Array:
		d.elements(v)
	case kind == reflect.Map && d.enters(v, v.Len()):
		d.entries(v)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	case kind == reflect.String:
		_, _ = d.hash.WriteString(v.String()) // it never fails
	case kind == reflect.Bool:
		maphash.WriteComparable(&d.hash, v.Bool())
	case v.CanInt():
		maphash.WriteComparable(&d.hash, v.Int())
	case v.CanUint():
		maphash.WriteComparable(&d.hash, v.Uint())
	case v.CanFloat():
		maphash.WriteComparable(&d.hash, math.Float64bits(v.Float()))
	}
}

// enters hashes where a pointer, slice or map leads, and reports whether that is new and no loan.
func (d *digester) enters(v reflect.Value, length int) bool {
	at := visit{v.Pointer(), length, v.Type()}
	maphash.WriteComparable(&d.hash, [2]uintptr{at.address, uintptr(length)})
	if v.IsNil() || d.seen[at] || regionOf(at.address) != nil {
		return false
	}
	d.seen[at] = true
	return true
}

func (d *digester) elements(v reflect.Value) {
	if element := v.Type().Elem(); v.Kind() == reflect.Slice && flat(element) {
		_, _ = d.hash.Write(unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(element.Size()))) // it never fails
		return
	}
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}

// entries goes by the hashes of the keys, since a map's own order differs each time.
func (d *digester) entries(v reflect.Value) {
	type entry struct {
		key   uint64
		value reflect.Value
	}
	var all []entry
	for key, value := range v.Seq2() {
		alone := digester{seen: map[visit]bool{}}
		alone.hash.SetSeed(seed)
		alone.value(key)
		all = append(all, entry{alone.hash.Sum64(), value})
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for _, e := range all {
		maphash.WriteComparable(&d.hash, e.key)
		d.value(e.value)
	}
}

// flat reports whether a value of t is all in its own bytes.
func flat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !flat(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() <= reflect.Complex128
	}
}

func ofTheWorld(t reflect.Type) bool {
	path := t.PkgPath()
	return strings.HasSuffix(path, "/runtime/internal/store") || strings.HasSuffix(path, "/runtime/internal/schedule") || strings.HasSuffix(path, "/runtime/ecs")
}
