package schema

import (
	"fmt"
	"strings"
	"testing"
)

const gridPrelude = `
imports: [projectile]
singletons:
  Match: {fields: {Over: bool, Paused: bool, Round: int32, Wind: vec2}}
  Log: {fields: {Sum: int64}}
resources: {Grid: {type: Cache}}
`

func TestAReadThatCanBeStaleIsRefusedAtItsLine(t *testing.T) {
	for _, c := range []string{
		"Use: {read: ^Grid} => no system writes it",
		"Use: {read: ^Grid}, Index: {write: Grid} => run Use after Index",
		"Index: {write: Grid, phase: Last}, Use: {read: ^Grid} => later in the tick",
		"Index: {write: Grid, every: 4}, Use: {read: ^Grid} => only every 4 ticks",
		"Index: {write: Grid, every: 4}, Use: {read: ^Grid, every: 6} => a multiple",
		"Index: {write: Grid, every: 4}, Use: {read: ^Grid}, Clear: {write: Grid} => only every 4 ticks",
		"Index: {write: Grid, when: Match.Over}, Use: {read: ^Grid} => only when \"Match.Over\"",
		"Index: {write: Grid, when: Match.Over}, Use: {read: ^Grid, when: '!Match.Over'} => only when",
		"Index: {write: Grid, when: Match.Over}, Use: {read: ^Grid, when: Match.Over || Match.Paused} => only when",
		"Index: {write: Grid, when: Match.Over && Match.Paused}, Use: {read: ^Grid, when: Match.Over} => only when",
		"Index: {write: Grid, when: 'Match.Wind == vec2{1, 0}'}, Use: {read: ^Grid, when: 'Match.Wind == vec2{0, 1}'} => only when",
		"Index: {write: Grid, when: Match.Over}, End: {write: Match}, Use: {read: ^Grid, when: Match.Over} => which End can change",
		"A: {write: Grid, when: Match.Over}, B: {write: Grid, when: '!Match.Over', every: 2}, Use: {read: ^Grid} => only every 2 ticks",
		"Use: {read: ^collision.Colliders, phase: First, before: collision.IndexEarly} => later in the tick",
	} {
		content, cause, _ := strings.Cut("systems: {"+c, " => ")
		before, after, _ := strings.Cut(content+"}", "^")
		_, errs := Load(files(before+after, gridPrelude), Options{Package: "game"})
		if len(errs) != 1 || errs[0].Pos.String() != fmt.Sprintf("a:1:%d", len(before)+1) || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s\ngot %q", c, errs.Error())
		}
	}
}

func TestAReadThatIsNeverStaleIsAccepted(t *testing.T) {
	for _, systems := range []string{
		"Use: {write: Grid, every: 3}",
		"Index: {write: Grid}, Use: {read: Grid, every: 3, when: Match.Over}",
		"Use: {read: Grid, after: Index}, Index: {write: Grid}",
		"Clear: {write: Grid}, Index: {write: Grid, every: 4}, Use: {read: Grid}",
		"Index: {write: Grid, every: 4}, Use: {read: Grid, every: 12}",
		"Index: {write: Grid, when: Match.Round > 0}, Use: {read: Grid, when: '!Match.Paused && (match.round>0)'}",
		"Index: {write: Grid, when: Match.Over || Match.Paused}, Use: {read: Grid, when: game.Match.Paused}",
		"Index: {write: Grid, when: Match.Round != 0}, Use: {read: Grid, when: '!(Match.Over || Match.Round == 0)'}",
		"A: {write: Grid, when: Match.Over}, B: {write: Grid, when: '!Match.Over'}, Use: {read: Grid}",
		"Index: {write: [Grid, Match], when: Match.Over}, Sum: {write: Log}, End: {write: Match, when: Match.Over}, Use: {read: Grid, when: Match.Over}",
		"Early: {read: collision.Colliders}, Scan: {phase: Physics, read: collision.Colliders, write: collision.Found}",
	} {
		mustLoad(t, "systems: {"+systems+"}", gridPrelude)
	}
}

func TestResourcesAreCheckedAcrossModules(t *testing.T) {
	l := newLibrary(t, "x/nav", `
constructor: NewSystems
singletons: {Match: {fields: {On: bool}}}
resources: {Grid: {type: Cache}}
systems:
  Index: {write: Grid, when: Match.On}
  Route: {read: Grid, when: Match.On}`)
	for content, want := range map[string]string{
		"systems: {Use: {read: nav.Grid, when: nav.Match.On}}":                                        "",
		"systems: {Use: {read: nav.Grid, when: Match.On}}":                                            "",
		"systems: {Use: {read: nav.Grid, when: Match.On}}\nsingletons: {Match: {fields: {On: bool}}}": "a:2:23: Use can read the resource nav.Grid",
		"systems: {Start: {write: nav.Match, after: nav.Index, before: nav.Route}}":                   "a:2:11: nav.Route can read",
		"systems: {Wedge: {after: nav.Route, before: nav.Index}}":                                     "a:2:11: nav.Route can read",
	} {
		_, err := l.load("game", "imports: x/nav\n"+content)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngot %v, want %q", content, err, want)
		}
	}
}

func TestAPredictedReaderNeedsAPredictedWriter(t *testing.T) {
	const game = `
imports: [sync]
fragments: {Pilot: {fields: {Seat: uint8}}}
resources: {Grid: {type: Cache}}
systems: {Index: {write: Grid}, Drive: {read: Grid, write: Pilot}}
replicate: {owner: Pilot.Seat, fragments: {Pilot: }, predict: [%s]}`
	mustLoad(t, fmt.Sprintf(game, "Drive, Index"))
	_, errs := Load(files(fmt.Sprintf(game, "Drive")), Options{Package: "game"})
	if len(errs) != 1 || errs[0].Pos.Line != 5 || !strings.Contains(errs[0].Message, "add Index there") {
		t.Errorf("got %q", errs.Error())
	}
}
