package ecs_test

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A yamlWorld is a world of a schema in text, with short ways to its state.
type yamlWorld struct {
	*ecs.World
	t testing.TB
}

func worldOf(t testing.TB, text string, options ...ecs.Option) yamlWorld {
	t.Helper()
	text += "\narchetypes: {Blank: {fragments: [Blank0]}}"
	if !strings.Contains(text, "fragments: {") {
		text += "\nfragments: {}"
	}
	text = strings.Replace(text, "fragments: {", "fragments: {Blank0: {}, ", 1)
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(text)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return yamlWorld{ecs.NewWorld(model.Schema, options...), t}
}

func (w yamlWorld) name(local string) string { return w.Schema().Root.Name + "." + local }

func (w yamlWorld) record(local string) *desc.Record { return w.Schema().Lookup(w.name(local)).Record }

func (w yamlWorld) spawn() ecs.Entity { return w.Spawn(ecs.TemplateNamed(w.name("Blank"))) }

// wireOf is what encoding/binary makes of the values, and a string has its length first.
func wireOf(values ...any) (b []byte) {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			b = append(binary.LittleEndian.AppendUint16(b, uint16(len(v))), v...)
		case ecs.Entity:
			b = binary.LittleEndian.AppendUint64(b, v.Bits())
		default:
			var err error
			if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
				panic(err)
			}
		}
	}
	return b
}

func (w yamlWorld) check(err error) {
	if w.t.Helper(); err != nil {
		w.t.Fatal(err)
	}
}

func (w yamlWorld) set(e ecs.Entity, fragment string, values ...any) ecs.Entity {
	w.t.Helper()
	if ok, err := w.Dynamic().SetFragment(e, w.record(fragment), wireOf(values...)); !ok {
		w.t.Fatalf("setting %s of %v: %v", fragment, e, err)
	}
	return e
}

func (w yamlWorld) text(e ecs.Entity, fragment string) string {
	if wire, ok := w.Dynamic().AppendFragment(nil, e, w.record(fragment)); ok {
		return w.record(fragment).Type.Format(wire)
	}
	return "absent"
}

// step runs the schema's systems, of which only the named ones have code.
func (w yamlWorld) step(code map[string]func(*schedule.System)) {
	var runners []schedule.Runner
	for _, s := range w.Schema().Systems {
		run := code[desc.Local(s.Name)]
		if run == nil {
			run = func(*schedule.System) {}
		}
		runners = append(runners, schedule.Runner{Name: s.Name, Run: run})
	}
	schedule.New((*store.World)(w.World), runners).Step()
}

func (w yamlWorld) save() []byte { return w.AppendSnapshot(nil) }

// sealSnapshot and splitSnapshot follow docs/formats.md. The first writes version 1, as the first release did.
func sealSnapshot(descriptor, state []byte) []byte {
	return resealed(bytes.Join([][]byte{[]byte("ECSGSNAP"), wireOf(uint32(1), uint32(len(descriptor))), descriptor, state}, nil))
}

func resealed(b []byte) []byte { return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b)) }

func splitSnapshot(b []byte) (descriptor, state []byte) {
	sized := func() (section []byte) {
		end := 4 + binary.LittleEndian.Uint32(b)
		section, b = b[4:end], b[end:]
		return section
	}
	b = b[12 : len(b)-8]
	descriptor, _, _ = sized(), sized(), sized()
	return descriptor, b
}

const busySchema = `
enums: {Team: [Red, Blue]}
flags: {Keys: [Up, Down]}
structs: {Stop: {fields: {Wait: uint8, At: vec2}}}
fragments: {
  Health: {toggle: true, fields: {Now: int16, Side: Team, Held: Keys, Label: {type: string, max: 4}}},
  Route: {layout: packed, fields: {Stops: {type: Stop, max: 2}, Ammo: {type: uint8, count: 2}}},
  Link: {fields: {To: {type: entity, relation: clear}, Other: entity, Kind: template}}}
singletons: {Score: {fields: {Points: float32, Over: bool}}}
buffers: {Tiles: {type: uint8, length: 3}}
events: {Hit: {fields: {Power: int16}}, Ping: {}}
systems:
  Watch: {changed: [Health], read: [Hit], every: 2}
  Greet: {added: [Route], removed: [Health], read: [Hit, Ping]}
`

// busyWorld has something in every part of the state.
func busyWorld(t testing.TB) (yamlWorld, []ecs.Entity) {
	w := worldOf(t, busySchema, ecs.WithSeed(7), ecs.WithTickRate(30))
	var all []ecs.Entity
	for i := range 6 {
		all = append(all, w.set(w.spawn(), "Health", int16(i), uint8(i%2), uint8(i%4), "abc"[:i%4]))
	}
	w.set(all[0], "Route", uint16(1), uint8(3), float32(1), float32(2), [2]uint8{4, 5})
	w.set(all[1], "Link", all[0], all[5], ecs.TemplateNamed("game.Blank"))
	w.step(nil)
	w.check(w.Dynamic().Emit(w.record("Hit"), wireOf(int16(9))))
	w.check(w.Dynamic().Emit(w.record("Ping"), nil))
	w.step(nil)
	w.check(w.Dynamic().Emit(w.record("Hit"), wireOf(int16(10))))
	w.set(all[2], "Health", int16(-2), uint8(0), uint8(0), "")
	w.Dynamic().SetOn(all[3], w.record("Health"), false)
	w.Despawn(all[5])
	return w, all
}
