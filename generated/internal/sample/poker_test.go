package sample

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A poker calls generated methods at random, and writes through whatever they return. It finds
// them by reflection, so a way to write that the generator gains is tried without a change here.
type poker struct {
	*rand.Rand
	w       *World
	handles []ecs.Entity
	// relate allows relations, which turn off the store's fastest paths.
	relate bool
	// moved says that rows may have moved, and called counts by "Type.Method", with 0 for those never called.
	moved  bool
	called map[string]int
	// kept is the last view or slice that the world itself has returned.
	kept reflect.Value
}

var (
	structural = regexp.MustCompile(`^(Add|Remove|Spawn|Despawn)`)
	// unpoked are the generated methods that need more than random arguments.
	unpoked  = regexp.MustCompile(`^(CopyFrom|CopyTemplate|SpawnFrom.*|.*BatchInto|Input|Cache)$`)
	embedded = []reflect.Type{reflect.TypeFor[*ecs.World](), reflect.TypeFor[*ecs.System](), reflect.TypeFor[*ecs.Query]()}
	pokable  = map[reflect.Type][]reflect.Method{}
)

func generatedMethods(t reflect.Type) []reflect.Method {
	if known, ok := pokable[t]; ok {
		return known
	}
	for m := range t.Methods() {
		inherited := slices.ContainsFunc(embedded, func(e reflect.Type) bool { _, has := e.MethodByName(m.Name); return has })
		if !unpoked.MatchString(m.Name) && (!inherited || structural.MatchString(m.Name)) {
			pokable[t] = append(pokable[t], m)
		}
	}
	return pokable[t]
}

// poke calls one method of v.
func (p *poker) poke(v reflect.Value) {
	all := generatedMethods(v.Type())
	if len(all) == 0 {
		return
	}
	m := all[p.IntN(len(all))]
	for range 2 { // a batch changes so much that it hides other writes, and a loop has many of its own
		if strings.HasSuffix(m.Name, "Batch") || m.Type.NumIn() > 1 && p.IntN(4) == 0 {
			m = all[p.IntN(len(all))]
		}
	}
	for _, each := range all {
		name := v.Type().String() + "." + each.Name
		if p.called[name] += 0; p.called[name] == 0 {
			m = each
		}
	}
	p.called[v.Type().String()+"."+m.Name]++
	p.moved = p.moved || structural.MatchString(m.Name)
	args := []reflect.Value{v}
	for i := 1; i < m.Type.NumIn(); i++ {
		args = append(args, p.argument(m.Name, m.Type.In(i)))
	}
	if m.Name == "Row" {
		args[1] = reflect.ValueOf(p.IntN(int(v.MethodByName("Len").Call(nil)[0].Int())))
	}
	results := m.Func.Call(args)
	if len(results) == 0 || len(results) == 2 && !results[1].Bool() || structural.MatchString(m.Name) {
		return
	}
	if kind := results[0].Kind(); v.Type() == reflect.TypeOf(p.w) && (kind == reflect.Slice || kind == reflect.Pointer) && !strings.HasSuffix(m.Name, "Events") {
		p.kept = results[0]
	}
	p.use(results[0])
}

func (p *poker) argument(method string, t reflect.Type) reflect.Value {
	switch t {
	case reflect.TypeFor[ecs.Entity]():
		return reflect.ValueOf(p.entity())
	case reflect.TypeFor[ecs.TemplateID]():
		return reflect.ValueOf(VeteranTemplate)
	case reflect.TypeFor[ecs.Selection]():
		return reflect.ValueOf([]ecs.Selection{p.w.Movers(), p.w.Shielded(), p.w.Living(), p.w.Planners()}[p.IntN(4)])
	case reflect.TypeFor[int]():
		if method == "SetTilesCell" {
			return reflect.ValueOf(p.IntN(len(p.w.ReadTiles())))
		}
		if method == "SetBeaconsCell" {
			return reflect.ValueOf(p.IntN(len(p.w.ReadBeacons())))
		}
		return reflect.ValueOf(p.IntN(300))
	}
	v := reflect.New(t).Elem()
	p.fill(v)
	return v
}

func (p *poker) entity() ecs.Entity { return p.handles[p.IntN(len(p.handles))] }

func (p *poker) fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[ecs.Entity]():
		if p.relate {
			v.Set(reflect.ValueOf(p.entity()))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			p.fill(v.Field(i))
		}
	case v.Kind() == reflect.Array:
		p.fill(v.Index(p.IntN(v.Len())))
	case v.Kind() == reflect.Bool:
		v.SetBool(p.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(p.Int64N(100))
	case v.CanUint():
		v.SetUint(p.Uint64N(100))
	case v.CanFloat():
		v.SetFloat(p.Float64())
	}
}

// use writes through a result, or calls on what it leads to.
func (p *poker) use(v reflect.Value) {
	name := v.Type().Name()
	switch {
	case strings.HasPrefix(name, "ReadOnly"), strings.HasPrefix(name, "Seq2"):
	case v.Kind() == reflect.Slice && v.Len() > 0:
		p.fill(v.Index(p.IntN(v.Len())))
	case v.Kind() == reflect.Pointer:
		p.writeThrough(v)
	case v.Kind() == reflect.Func:
		p.loop(v)
	case strings.HasSuffix(name, "Query"):
		for range 8 {
			p.poke(v)
		}
	case strings.HasSuffix(name, "Row"), strings.HasSuffix(name, "Chunk"), strings.HasSuffix(name, "Slices"):
		p.poke(v)
	}
}

func (p *poker) writeThrough(v reflect.Value) {
	if text, ok := v.Interface().(interface{ Set(string) bool }); ok {
		text.Set(string(rune('a' + p.IntN(26))))
		return
	}
	add := v.MethodByName("Append")
	if !add.IsValid() {
		p.fill(v.Elem())
	} else if !add.Call([]reflect.Value{p.argument("", add.Type().In(0))})[0].Bool() {
		v.MethodByName("Truncate").Call([]reflect.Value{reflect.ValueOf(0)})
	}
}

// loop uses about one item, and sometimes changes the world in the middle.
func (p *poker) loop(seq reflect.Value) {
	odds := 200
	if strings.Contains(seq.Type().Name(), "Chunk") {
		odds = 2
	}
	for item := range seq.Seq() {
		if p.IntN(odds) != 0 {
			continue
		}
		p.use(item)
		if p.IntN(2) == 0 {
			break
		}
	}
}
