package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/schema/source"
)

const dataSchema = `package: game
imports: [core, projectile, gameplay, collision, character]
constants: {Plenty: 90, Hard: true}
enums: {Item: [Wood, IronOre]}
flags: {Trait: [Fast, Shy]}
fragments:
  Health: {toggle: true, fields: {MaxHp: uint8, Debt: int64, Alive: bool, Luck: {type: float32, range: [0, 0.1]}}}
  Pack:
    fields:
      Best: Item
      Traits: Trait
      Stock: {type: int16, count: Item}
      Pair: {type: float32, count: 2}
      Stops: {type: vec2, max: 2}
      Label: {type: string, max: 4}
      Drop: template
      Owner: entity
assets:
  Heights: {type: float32}
  Prices: {type: uint8, entries: Item}
archetypes:
  Unit: {fragments: [Health, Pack]}
`

func put(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestCheckReadsEveryKindOfDataFile(t *testing.T) {
	expect(t, 0, "^$", "check", "-data", "../../examples/strategy/data", "../../examples/strategy/game/schema.yaml")
	t.Chdir(t.TempDir())
	put(t, "schema.yaml", dataSchema)
	put(t, "data/a.yaml", "projectiles: {Bolt: {radius: -1}}\nterrain: {Cave: {tiles: '#o'}}\nwave: 1")
	put(t, "data/levels/b.yaml", "levels:\n  Arena:\n    Boss: {class: Ogre, off: Health, defaults: {Health: {MaxHp: 300}}}\n    Ally: {from: Knigt}")
	put(t, "data/map.yaml", "rows: |\n  ..\n  .?\n")
	put(t, "mod.yaml", "templates: {Knight: {from: Unit}}")
	expect(t, 1, `^data.map.yaml:3:4: "\?" stands for no cell.*
data.a.yaml:1:30: Flight.Radius has the value -1.*
data.a.yaml:2:25: tile 2 .*
data.levels.b.yaml:3:65: 300 is out of range.*
data.levels.b.yaml:4:18: .*did you mean Knight\?
$`, "check", "-data", "data", "-data", "mod.yaml", "-data", "data/a.yaml", "-own", "wave", "schema.yaml")
	expect(t, 1, "^-data nowhere: file does not exist", "check", "-data", "nowhere", "schema.yaml")
	expect(t, 1, "^schema.yaml:1:1: this is a schema, not a data file.*\n$", "check", "-data", "schema.yaml", "schema.yaml")
}

func TestADataFileInPlaceOfASchemaGetsOneSentence(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, content := range []string{
		"projectiles: {Bolt: {}}", "levels: {}", "cell_size: 2\nrows: ..", "assets: {Heights: [1, 2]}", "assets: {Prices: {Wood: 1}}",
		"templates: {Knight: {from: Unit, defaults: {Health: {MaxHp: 1}}}}",
	} {
		put(t, "a.yaml", content)
		expect(t, 1, "^a.yaml:1:1: this is a data file, not a schema: check it with ecsgen check -data a.yaml SCHEMA\n$", "check", "a.yaml")
	}
	put(t, "a.yaml", "assets: {Heights: {tpye: float32}}")
	expect(t, 1, "did you mean type", "check", "a.yaml")
	writeSchema(t, "fragments: {Tag: {}}")
	put(t, "a.yaml", "templates: {Tagged: {fragments: Tag}}")
	expect(t, 0, "^$", "check", "schema.yaml", "a.yaml")
}

func TestTheJSONSchemaOfDataFilesAgreesWithTheLoader(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "schema.yaml", dataSchema)
	expect(t, 2, `ends in \.json`, "jsonschema", "-write", "schema.yaml")
	expect(t, 0, "^$", "jsonschema", "-write", "data.json", "schema.yaml")
	validator, err := jsonschema.NewCompiler().Compile("data.json")
	p, loadErr := gen.Load([]string{"schema.yaml"}, "")
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	judge := func(want bool, format string, values ...string) {
		for _, value := range values {
			content := strings.ReplaceAll(format, "@", value)
			var document any
			if err := yaml.Unmarshal([]byte(content), &document); err != nil {
				t.Fatal(content, err)
			}
			_, refusal := loaderFlags(new(flag.FlagSet))(p.Schema).Parse([]source.File{{Name: "a.yaml", Data: []byte(content)}})
			if complaint := validator.Validate(document); (refusal == nil) != want || (complaint == nil) != want {
				t.Errorf("%s\nthe loader: %v\nthe validator: %v", content, refusal, complaint)
			}
		}
	}
	for _, c := range []struct{ format, good, bad string }{
		{"@", "|templates:|templates: {A: , B: []}", "template: {}|[A]|templates: [A]"},
		{"templates: {A: {from: Unit, @}}", "without: Pack|fragments: [core.transform, game.health]|off: [Health]|was: [B]|on: ~",
			"capacity: 1|fragments: [Helth]|fragments: Transform|off: Pack|defaults: {Helth: {}}|defaults: {Health: 1}"},
		{"templates: {A: {from: Unit, defaults: {Health: {@}}}}", "MaxHp: 255|max_hp: Plenty|maxHp: '12'|max-hp: 0xff|Debt: -9223372036854775808|Debt: -Plenty|Debt: 1_000|Debt: 1e3|Luck: 0.1|Alive: Hard|Alive: 'TRUE'",
			"MaxHp: 256|max_hp: -1|maxhp: 1|MaxHp: 1.5|MaxHp: lots|MaxHp: Hard|MaxHp: |Luck: 0.2|Alive: 1|Alive: Plenty"},
		{"templates: {A: {from: Unit, defaults: {Pack: {@}}}}", "Best: iron_ore|Traits: Shy|Traits: [fast, Shy]|Traits: |Stock: {Wood: 1}|Stock: [1, 2]|Pair: [1, 2.5]|Stops: [[1, 2], {Y: 1}]|Label: 12|Drop: A|Drop: none|Owner: none",
			"Best: Iron|Traits: [Slow]|Stock: {Gold: 1}|Stock: [1]|Stock: 1|Pair: [1]|Pair: {X: 1}|Stops: [{}, {}, {}]|Stops: [[1, 2, 3]]|Stops: [{Z: 1}]|Label: hello|Drop: [A]|Owner: 3"},
		{"assets: {@}", "Heights: [1, 2]|heights: |Heights: {part: 2, items: [1]}|Prices: {Wood: 1, IronOre: 2}",
			"Height: []|Heights: 1|Heights: [a]|Heights: {items: [1]}|Heights: {part: -1}|Heights: {part: 1, items: [a]}|Prices: [1, 2]|Prices: {Wood: 1, IronOre: 2, Gold: 3}"},
		{"projectiles: {A: {@}}", "mode: Tracking, damage: |blast: {Radius: 4}|children: [{Template: Unit}]", "mode: Homing|blast: {Size: 4}|speed: 1"},
		{"levels: {A: {@}}", "was: B|Door: {class: Gate, at: [1, 2, 3]}|Rock: ", "Door: {at: [1, 2]}|Door: {klass: Gate}"},
		{"terrain: {A: {@}}", "tiles: ['#.'], cell: [1, 2], plane: XZ|heights: [[0, 1], [2, 3]], cell: 2|vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], triangles: [[0, 1, 2]]",
			"tiles: '#o'|heights: [0, 1]|tiles: '#', plane: YZ|vertices: [[0, 0, 0]], triangles: [[0, 0]]"},
	} {
		judge(true, c.format, strings.Split(c.good, "|")...)
		judge(false, c.format, strings.Split(c.bad, "|")...)
	}
}
