package record

import (
	"bytes"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// reportOf compares a game with one that plant has changed.
func reportOf(plant func(*game)) *Report {
	var snapshots [2][]byte
	for i := range snapshots {
		g := newGame()
		g.set(g.soldier, "game.Spot", blit.AppendFloat32(make([]byte, 4), 1))
		if g.runTo(42); i == 1 {
			plant(g)
		}
		snapshots[i] = g.AppendSnapshot(nil)
	}
	return must(NewReport(41, snapshots[0], snapshots[1]))
}

func flipBit(g *game) {
	g.set(g.soldier, "game.Spot", blit.AppendUint32(make([]byte, 4), math.Float32bits(1)^1))
}

func TestReportNamesFieldsValuesAndSystems(t *testing.T) {
	soldier := newGame().soldier.String()
	for want, plant := range map[string]func(*game){
		"fragment game.Spot.At.Y of " + soldier + ": 1 != 1.0000001; written by game.Move; spawned by game.Recruit, game.Quarry": flipBit,
		"fragment game.Health.Hp of " + soldier + ": 42 != 0; written by game.Fight; spawned by game.Recruit": func(g *game) {
			g.set(g.soldier, "game.Health", make([]byte, 4))
		},
		"singleton game.Score.Red: 0 != 5; written by game.Fight": func(g *game) {
			check(t, g.Dynamic().SetValue("game.Score", 0, blit.AppendUint64(nil, 5)))
		},
		": absent != {game.Spot}; spawned by game.Quarry; despawned by game.Bury":                            func(g *game) { g.spawn("game.Rock") },
		": {game.Health, game.Spot} != absent; spawned by game.Recruit, game.Quarry; despawned by game.Bury": func(g *game) { g.Despawn(g.soldier) },
	} {
		r := reportOf(plant)
		if !strings.HasSuffix(r.Findings[0].String(), want) || !strings.HasPrefix(r.String(), "desync at tick 41 (local != remote):\n  "+r.Findings[0].String()) {
			t.Errorf("got %v\nwant %s", r, want)
		}
	}
	if got := reportOf(func(*game) {}).String(); got != "desync at tick 41: the two states are equal" {
		t.Errorf("got %s", got)
	}
}

func TestLongReportCountsWhatItLeavesOut(t *testing.T) {
	r := reportOf(func(g *game) {
		for range 1500 {
			g.spawn("game.Rock")
		}
	})
	if len(r.Findings) != 1000 || r.Omitted != 500 || !strings.HasSuffix(r.String(), "and 1480 more") {
		t.Errorf("%d findings and %d omitted: %v", len(r.Findings), r.Omitted, r)
	}
}

func openReport(data []byte) (*Report, error) {
	return OpenReport(bytes.NewReader(data), int64(len(data)), WithMemoryLimit(1<<20))
}

func TestReportSurvivesItsFile(t *testing.T) {
	r, path := reportOf(flipBit), filepath.Join(t.TempDir(), "a.desync")
	r.Note = "seat 2 against the host"
	check(t, r.SaveFile(path))
	read, err := OpenReportFile(path)
	check(t, err)
	if read.String() != r.String() || read.Note != r.Note || read.Local.Checksum() != r.Local.Checksum() || read.Remote.Checksum() != r.Remote.Checksum() {
		t.Errorf("got %v\nwant %v", read, r)
	}
	if _, err := OpenReplayFile(path); !errors.Is(err, ErrNotReplay) {
		t.Errorf("as a replay it gave %v", err)
	}
	data := must(r.AppendBinary([]byte("x")))[1:]
	must(openReport(data))
	for size := 1; size < len(data); size++ {
		if _, err := openReport(data[:size]); !errors.Is(err, ErrTruncated) {
			t.Fatalf("%d bytes gave %v", size, err)
		}
	}
}

func FuzzOpenReport(f *testing.F) {
	data := must(reportOf(flipBit).AppendBinary(nil))
	f.Add(data)
	f.Add(unsealed(data))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, sealed(reportFormat, data)} {
			if r, err := openReport(file); err == nil {
				if again := must(openReport(must(r.AppendBinary(nil)))); again.String() != r.String() {
					t.Fatalf("%v came back as %v", r, again)
				}
			}
		}
	})
}
