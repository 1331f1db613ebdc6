package schema

import (
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

const unmarked = `imports: [core]
fragments:
  Pilot: {fields: {Seat: uint8, Ammo: int8, Aim: float32, Path: {type: vec2, max: 4}}}
  Bulk: {fields: {Data: {type: uint8, max: 9000}}}
singletons: {Score: {fields: {Red: int32, At: vec2}}}
systems: {Drive: {write: [Pilot]}}
buffers: {Tiles: {type: uint8}, Links: {type: entity}, Slabs: {type: Bulk}}
`

func TestBadMarksAreRefusedAtTheirLine(t *testing.T) {
	field := func(mark string) string { return "fragments: {Pilot: {fields: {" + mark + "}}}" }
	for section, want := range map[string]string{
		"owner: Pilot.Aim":                               "owner must name a uint8",
		"owner: Pilto.Seat":                              "Pilot",
		"position: core.Transform":                       "position must name",
		"predict: [Drive]":                               "add owner",
		"predict: [core]":                                "add owner",
		"predict: [cor]":                                 "not a system",
		"fragments: {Score: }":                           "declared as a singleton",
		"fragments: {Pilot: {to: owner}}":                "add owner",
		"fragments: {Pilot: {to: ownr}}":                 "owner",
		"fragments: {Pilot: , pilot: }":                  "marked twice",
		"fragments: {Pilot: {subject: Seat}}":            "remove subject",
		"fragments: {Bulk: }":                            "mark fewer",
		"singletons: {Score: {to: owner}}":               "add subject",
		"singletons: {Score: {subject: At}}":             "must be one of its fields",
		"buffers: {Score: }":                             "declared as a singleton",
		"buffers: {Tiles: {to: owner}}":                  "remove to",
		"buffers: {Tiles: , tiles: }":                    "marked twice",
		"buffers: [Tiles]":                               "expected a map",
		"buffers: {Links: }":                             "holds entities",
		"buffers: {Slabs: }":                             "more and smaller",
		field(""):                                        "fields is empty",
		"fragments: {Pilot: {fields: }}":                 "fields is empty",
		"fragments: {Pilot: {fields: [Aim]}}":            "expected a map",
		field("Sat: "):                                   "has no field Sat",
		field("Path.X: "):                                "has no field Path.X",
		field("Aim: {range: [0, 1]}"):                    "floats take range with precision",
		field("Aim: {interpolate: quaternion}"):          "nothing in it takes",
		field("Aim: {range: [1, 0], precision: 0.1}"):    "range is [least, greatest]",
		field("Aim: {range: [0, .inf], precision: 1}"):   "range is [least, greatest]",
		field("Aim: {range: [0, 1], precision: 2}"):      "1 to 2^48 steps",
		field("Aim: {range: [0, 1], precision: 1/0}"):    "finite and above 0",
		field("Aim: {teleport: 3}"):                      "needs interpolate: linear",
		field("Aim: {interpolate: angle, precision: 1}"): "part of a turn",
		field("Ammo: {range: [0, 200]}"):                 "within the field's type",
		field("Path: {interpolate: linear}"):             "cannot be interpolated",
	} {
		_, errs := Load(files(unmarked+"replicate:\n  "+section), Options{Package: "game"})
		if len(errs) != 1 || errs[0].Pos.Line != 9 || !strings.Contains(errs[0].Message, want) {
			t.Errorf("%s gives %v, want %q at line 9", section, errs, want)
		}
	}
}

func TestAModuleInPredictStandsForItsSystems(t *testing.T) {
	const head = "imports: [core]\nfragments: {Pilot: {fields: {Seat: uint8}}}\nreplicate: {owner: Pilot.Seat, predict: [core, core], fragments: {Pilot: }}\n"
	for systems, want := range map[string]string{"": "core.PlaceChildren", "systems: {Core: {write: [Pilot]}}": "game.Core"} {
		m, errs := Load(files(head+systems), Options{Package: "game"})
		if len(errs) > 0 {
			t.Fatal(errs)
		}
		if got := strings.Join(m.Schema.Replication.Predict, " "); got != want {
			t.Errorf("with %q it predicts %s, want %s", systems, got, want)
		}
	}
}

func TestMarksAreInTheFingerprintAndSurviveEncoding(t *testing.T) {
	seen := map[uint64]bool{}
	for _, section := range []string{
		"", "replicate: {fragments: {Pilot: }}", "replicate: {fragments: {Pilot: }, buffers: {Tiles: }}",
		"marks: {buffers: {Tiles: }}\nreplicate: {fragments: {Pilot: }}",
		"replicate: {owner: pilot.seat, predict: Drive, fragments: {Pilot: }}",
		"replicate: {fragments: {core.Transform: {fields: {Position.Z: {range: [0, 8], precision: 1/4}}}}}",
		"replicate: {fragments: {core.Transform: {fields: {Position.Z: {range: [0, 8], precision: 1/8}}}}}",
	} {
		m, errs := Load(files(unmarked+section), Options{Package: "game"})
		if len(errs) > 0 {
			t.Fatal(errs)
		}
		decoded, err := desc.DecodeSchema(m.Schema.Encoded)
		if err != nil || decoded.Fingerprint != m.Schema.Fingerprint || seen[decoded.Fingerprint] {
			t.Fatalf("%s: %v, or its fingerprint is unstable or not its own", section, err)
		}
		seen[decoded.Fingerprint] = true
	}
}
