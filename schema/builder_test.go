package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// prelude is a second file for the faulty ones to refer to.
const prelude = `
fragments:
  Pos: {fields: {X: float32}}
  Tag: {}
  Link: {fields: {To: {type: entity, relation: despawn}}}
singletons: {Score: {fields: {Red: int32}}}
events: {Died: {}}
templates: {Plain: {}}
`

// faulty holds schemas with one fault each, at the ^, and a part of its message.
var faulty = []string{
	"^fragmnts: {A: {}}\nqueries: {Q: {read: A}} => did you mean fragments?",
	"commands: {Go: {}}\nsystems: {S: {read: [^Go], every: 2}} => a command lasts one tick",
	"input: {fields: {A: {type: bool, pulse: true}}}\nsystems: {S: {read: [^input], every: 2}} => a pulse lasts one tick",
	"package: ^my-game => cannot name a package",
	"module: ^func => cannot name a module",
	"imports: [^cor]\nqueries: {Q: {read: core.Transform}} => did you mean core?",
	"imports: [^../lib] => Go import path",
	"module: core\nimports: [^core] => like the built-in",
	"module: sync\n^commands: {Go: {}} => like the built-in",
	"imports: core\nqueries: {Q: {read: ^Transform}} => did you mean core.Transform?",
	"queries: {Q: {read: ^core.Transform}} => add it to imports",
	"constructor: ^NewSystems => there are none",
	"constructor: ^newSystems\nsystems: {S: {}} => exported",
	"fragments: ^[A, B] => expected a map",
	"fragments: {^2d: {}} => not a name",
	"fragments: {^生命: {}} => capital form",
	"structs: {A: {fields: {X: bool}}}\nfragments: {^a: {}}\nqueries: {Q: {read: A}} => taken by the struct A",
	"constants: {N: ^010}\nfragments: {A: {fields: {X: {type: bool, count: N}}}} => leading zero",
	"constants: {N: 1, M: ^N} => finite number",
	"constants: {N: {type: ^vec3, value: 1}} => type for a constant",
	"constants: {N: {type: int8, value: ^200}} => int8",
	"constants: {^N: {type: int8}} => no value",
	"enums: {^E: []}\nfragments: {A: {fields: {X: E}}} => 0 values",
	"enums: {E: [a_b, ^AB]} => both AB in Go",
	"enums: {E: [A, ^1]}\nfragments: {F: {fields: {X: {type: E, default: One}}}} => not a name",
	"enums: {E: [^{was: A}]} => no name",
	"enums: {E: [A, {name: B, was: ^A}]} => still declared",
	"flags: {^F: [" + strings.Repeat("A,", 65) + "]} => from 1 to 64",
	"structs: {^S: {}}\nbuffers: {B: {type: S}} => no fields",
	"structs: {A: {fields: {B: B}}, B: {fields: {A: ^A}}}\nfragments: {F: {fields: {A: A}}} => contains itself",
	"structs: {S: {fields: {X: ^int}}}\nfragments: {F: {fields: {S: S}}}\narchetypes: {T: {fragments: F, defaults: {F: {S: {X: 1}}}}} => int32",
	"fragments: {A: {^X: int32}} => use one of fields",
	"fragments: {A: {fields: {^X:int32}}} => space after the colon",
	"fragments: {A: {fields: {^X: }}} => no type",
	"singletons: {One: {}}\nfragments: {A: {fields: {X: ^One}}} => declared as a singleton",
	"fragments: {A: {fields: {X: ^'[4]int8'}}} => count: N",
	"fragments: {A: {fields: {X: ^string}}} => max: 32",
	"fragments: {A: {fields: {X: {type: string, max: 2, ^count: 2}}}} => not count",
	"fragments: {A: {fields: {X: {type: bool, count: 2, ^max: 2}}}} => not both",
	"fragments: {A: {fields: {X: {type: bool, count: ^0, default: [true]}}}} => from 1 to 65535",
	"fragments: {A: {fields: {X: {type: float32, default: ^1,5}}}} => decimal comma",
	"fragments: {A: {fields: {X: {type: bool, was: Z}, Y: {type: bool, was: ^Z}}}} => already an old name",
	"fragments: {A: {was: ^Pos}} => still declared",
	"fragments: {A: {layout: ^pakced}} => did you mean packed?",
	"fragments: {A: {toggle: ^yes}}\narchetypes: {T: {fragments: A, off: A}} => true or false",
	"fragments: {A: {fields: {X: {type: int32, ^relation: clear}}}} => single entity",
	"fragments: {A: {fields: {X: {type: entity, ^cycles: true}}}} => belongs to a relation",
	"fragments: {A: {layout: packed, fields: {X: {type: entity, ^relation: clear}}}} => column of its own",
	"singletons: {A: {fields: {X: {type: entity, ^relation: clear}}}} => field of a fragment",
	"fragments: {^A: {fields: {X: {type: vec3, count: 60000}}}}\nqueries: {Q: {read: A}} => move the bulk",
	"structs: {S: {fields: {X: {type: vec3, count: 60000}}}}\nsingletons: {A: {fields: {^X: {type: S, max: 9, default: []}}}} => move the bulk",
	"events: {E: {fields: {Who: entity}, identity: ^Woh}} => did you mean Who?",
	"buffers: {^B: {length: 4}}\nsystems: {S: {read: B}} => no type",
	"buffers: {^B: {type: vec3, length: 1e9}} => length must be",
	"assets: {B: {type: ^string}} => bare string",
	"resources: {R: {type: Cache, from: [^Wals]}}\nbuffers: {Walls: {type: bool}} => Walls",
	"resources: {R: {type: Cache, from: [Walls, ^Walls]}}\nbuffers: {Walls: {type: bool}} => listed twice",
	"resources: {R: {type: Cache, from: [^Hit]}}\nevents: {Hit: {}} => fragment, singleton, buffer or asset",
	"resources: {R: {type: Cache, from: ^R}} => fragment, singleton, buffer or asset",
	"resources: {R: {type: ^'*Cache'}} => not a Go name",
	"archetypes: {T: {capacity: ^-1}} => capacity",
	"queries: {^Q: {}}\nsystems: {S: {queries: {Q: Q}}} => names no fragment",
	"queries: {Q: {^changed: Pos}} => system's queries",
	"queries: {Q: {read: ^Score}} => declared as a singleton",
	"queries: {Q: {read: [Pos, ^pos]}} => twice",
	"queries: {Q: {read: [^Pos Tag]}} => [A, B]",
	"queries: {Q: {write: Pos, read: ^Pos}} => write includes reading",
	"queries: {Q: {with: Pos, without: ^Pos}} => nothing can match",
	"queries: {Q: {with: Pos, optional: ^Pos}} => requires it",
	"systems: {S: {changed: ^Tag}} => no fields",
	"systems: {S: {read: ^input}} => no module declares an input",
	"systems: {S: {write: ^Died}} => declared as an event",
	"systems: {S: {spawn: ^Plain}} => the word template",
	"systems: {S: {every: ^0}} => from 1",
	"systems: {S: {write: ^Poss, kernel: Pos.X = 1}} => did you mean Pos?",
	"systems: {^S: {read: Score, kernel: x := 1}} => no entities",
	"systems: {S: {write: Pos, ^kernel: ' '}} => blank",
	"systems:\n S:\n  write: Pos\n  ^kernel:\n   Pos.X += 1\n   Pos.X *= 2 => kernel: |",
	"systems:\n S:\n  write: Pos\n  ^kernel:\n   Pos.X += 1 // up\n   Pos.X *= 2 => kernel: |",
	"systems:\n S:\n  write: Pos\n  ^kernel: >\n   Pos.X += 1 // up\n   Pos.X *= 2 => kernel: |",
	"systems:\n S:\n  ^when: Score.Red > 0 // begun\n   && Score.Red < 9 => when: |",
	"systems: {S: {write: Pos, read: ^Died, kernel: x := 1}} => and not the event Died",
	"systems: {S: {write: Pos, ^removed: Pos, kernel: x := 1}} => cannot have removed",
	"systems: {S: {write: Pos, ^queries: {Q: {read: Pos}}, kernel: x := 1}} => cannot have queries",
	"systems: {S: {write: Pos, ^optional: Link, kernel: x := Link.To}} => cannot use an optional",
	"systems: {S: {^parallel: true}} => no rows",
	"systems: {S: {parallel: true, write: [Pos, ^Score]}} => write the singleton",
	"systems: {S: {parallel: true, write: ^Link}} => holds a relation",
	"systems: {S: {parallel: true, write: Pos, ^removed: Tag}} => have removed",
	"systems: {S: {parallel: true, read: Tag, lookup: {write: ^Pos}}} => by lookup",
	"systems: {S: {parallel: true, write: Pos, lookup: ^Pos}} => workers write",
	"systems: {S: {parallel: true, write: Pos, queries: {^Q: {with: Pos}}}} => workers write",
	"systems: {S: {parallel: true, read: Tag, queries: {^Q: {write: Pos}}}} => write through",
	"systems: {S: {parallel: true, read: Tag, queries: {^Q: {added: Pos}}}} => changed or added",
	"systems: {S: {after: ^Mvoe}, Move: {}} => did you mean Move?",
	"systems: {^A: {after: B}, B: {after: A}} => cycle (A after B after A)",
	"systems: {^A: {phase: First, after: B}, B: {}} => change a phase",
	"systems: {A: {phase: ^Frist}, B: {phase: First, after: A}} => did you mean First?",
	"^phases: [Last, Mine, First]\nsystems: {A: {phase: Mine}} => keep to the order",
}

func TestOneFaultGivesOneErrorAndStillAModel(t *testing.T) {
	for _, c := range faulty {
		content, cause, _ := strings.Cut(c, " => ")
		before, after, _ := strings.Cut(content, "^")
		at := fmt.Sprintf("a:%d:%d", strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n'))
		m, errs := Load(files(before+after, prelude), Options{Package: "game"})
		if m == nil || len(errs) != 1 || errs[0].Pos.String() != at || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s\ngot %q (model: %t), want it at %s", c, errs.Error(), m != nil, at)
		}
	}
}

func TestCodeThatLosesNothingMayBeWrapped(t *testing.T) {
	for _, code := range []string{
		"kernel: Pos.X +=\n   1", "kernel: >\n   Pos.X += 1 // up\n", "kernel: 'Pos.X += 1 // one\n   up'", "when: Score.Red > 0\n   && Score.Red < 9",
	} {
		mustLoad(t, "systems:\n S:\n  write: Pos\n  "+code, prelude)
	}
}

func TestAllFaultsComeInOneRunAndOnlyTaintedCodeIsDropped(t *testing.T) {
	m, errs := Load(files(`
constants: {Speed: 1.2.3}
enums: {Team: [Red, 2]}
structs: {Inner: {fields: {X: flaot32, Y: bool}}}
fragments:
  Outer: {fields: {In: Inner}}
  Huge: {fields: {X: {type: quat, count: 9000}}}
systems:
  Sound: {write: Pos, when: Score.Red > 0, kernel: Pos.X = 1}
  ByConstant: {write: Pos, when: Speed > 0, kernel: Pos.X = Speed}
  ByEnum: {write: Pos, kernel: x := TeamTwo, after: ByStruct}
  ByStruct: {write: Outer, kernel: Outer.In.X = 1, after: ByEnum}
  BySize: {write: [Pos, Huge], kernel: Pos.X = 1}
`, prelude), Options{Package: "game"})
	var got []string
	for _, e := range errs {
		got = append(got, fmt.Sprint(e.Pos.Line))
	}
	for _, s := range m.Module.Systems {
		got = append(got, s.When+s.Kernel)
	}
	if got, want := strings.Join(got, "|"), "2|3|4|7|11|Score.Red > 0Pos.X = 1||||"; got != want {
		t.Errorf("got %s, want %s\n%v", got, want, errs)
	}
}

func TestLimitsGiveOneError(t *testing.T) {
	repeat := func(n int, format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format+"\n", i, i+1)
		}
		return out.String()
	}
	nested := func(n int) string {
		return "structs:\n" + repeat(n-1, "  S%d: {fields: {X: S%d}}") + fmt.Sprintf("  S%d: {fields: {X: bool}}", n-1)
	}
	mustLoad(t, nested(desc.MaxDepth))
	const wide = "fragments: {F: {fields: {X: {type: uint8, count: 65000}, Y: uint8}}}\ntemplates:\n  T0: {fragments: F, defaults: {F: {Y: 1}}}\n"
	for _, c := range [][2]string{
		{nested(desc.MaxDepth + 1), "16 deep"},
		{nested(5000), "16 deep"},
		{"fragments:\n" + repeat(desc.MaxFragments+9, "  F%d: # %d"), "4096 fragments"},
		{"systems:\n" + repeat(desc.MaxSystems+9, "  S%d: # %d"), "4096 systems"},
		{wide + repeat(300, "  T%[2]d: {from: T%[1]d}"), "16 MiB"},
		{"structs:\n" + repeat(600, "  S%d: {fields: {X: {type: int64, max: 65535, default: []}}} # %d"), "256 MiB"},
	} {
		if _, errs := Load(files(c[0]), Options{Package: "game"}); len(errs) != 1 || !strings.Contains(errs[0].Message, c[1]) {
			t.Errorf("%.60q: got %.300q, want %q", c[0], errs.Error(), c[1])
		}
	}
}
