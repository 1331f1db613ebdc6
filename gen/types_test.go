package gen

import "testing"

const typesSchema = `imports: [core]
enums:
  Tile: [{name: Exit, value: 70000}, {name: Empty, value: 0}, {name: Wall, value: 10}, Door]
  Weapon: [Fists, {name: Rifle, value: 3}, {name: Pistol, value: 1}]
flags: {Layers: [Ground, {name: Air, value: 0x100}, Water]}
structs: {Stats: {fields: {Damage: int32, Next: Weapon}}}
assets: {Weapons: {type: Stats, entries: Weapon}}
buffers: {Wounds: {type: Health, length: 2}}
fragments:
  Health: {layout: packed, toggle: true, fields: {Points: {type: int32, default: 7}, Log: {type: int8, max: 2}}}
  Unit:
    fields:
      Cell: {type: ivec2, default: [1, -2]}
      Path: {type: ivec3, max: 2, default: [{Z: 4}]}
      On: {type: Tile, default: Door}
      In: {type: Layers, default: [Ground, Water]}
      Holds: {type: Weapon, default: Rifle}
      Ammo: {type: int32, count: Weapon, default: {Rifle: 9}}
      Was: Health
      Home: core.Transform
  Walker: {fields: {Cell: ivec2, On: Tile, In: Layers, Ammo: {type: int32, count: Weapon}}}
archetypes: {Hero: {fragments: [Unit, Health, Walker], defaults: {Unit: {Was: {Log: [5]}}}}}
replicate: {fragments: {Unit: {}}}
systems:
  Walk:
    write: [Walker]
    kernel: |
      Walker.Cell.X += 1
      Walker.On = TileExit
      Walker.In |= LayersAir
      Walker.Ammo[WeaponRifle] = 2
`

const typesProgram = `package main
import ("fmt"; "testing/fstest"; "` + rootPath + `/runtime/asset"; "` + rootPath + `/runtime/ecs")
func main() {
	assets, err := asset.Load(Schema(), fstest.MapFS{"a.yaml": {Data: []byte("assets: {Weapons: {Rifle: {Damage: 30, Next: Pistol}, Pistol: {Damage: 10}, Fists: {}}}")}})
	if err != nil { panic(err) }
	w := NewWorld(ecs.WithAssets(assets))
	e := w.SpawnHero(DefaultHero())
	NewSchedule(w, nil).Step()
	u, _ := w.Unit(e)
	walker, _ := w.Walker(e)
	fmt.Println(u.Cell, u.Path.Slice(), u.On, uint32(u.On), u.In, uint16(u.In), u.Ammo, u.Was.Points, u.Was.Log.Slice(), u.Home.Scale, w.Wounds()[1].Points)
	fmt.Println(walker, w.Weapons()[u.Holds], w.Weapons()[w.Weapons()[u.Holds].Next].Damage, Tile(5), Layers(3))
	var read Unit
	fmt.Println(read.UnmarshalBinary(u.AppendBlit(nil)), read == u)
	gap, bit := u, u
	gap.On, bit.In = 5, 2
	fmt.Println(read.UnmarshalBinary(gap.AppendBlit(nil)) != nil, read.UnmarshalBinary(bit.AppendBlit(nil)) != nil)
	opened, err := ecs.Open(w.AppendSnapshot(nil))
	fmt.Println(err, opened.Checksum() == w.Checksum())
	defer func() { fmt.Println(recover()) }()
	NewWorld(WithWeapons(make([]Stats, 3)))
}
`

func TestVectorsNumberedEnumsReferencesAndFragmentFieldsRun(t *testing.T) {
	dir := downstream(t, map[string]string{"game/s.yaml": typesSchema, "game/main.go": typesProgram})
	mustGenerate(t, dir, "game")
	const want = `{1 -2} [{0 0 4}] Door 11 Ground|Water 513 [0 0 0 9] 7 [5] {1 1 1} 7
{{1 0} Exit Air [0 0 0 2]} {30 Pistol} 10 Tile(5) Ground|0x2
<nil> true
true true
<nil> true
ecs: an option gives asset main.Weapons, but it has 3 elements, and main.Weapon indexes 4: give one for each
`
	if got := goCommand(t, dir, "run", "./game"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
