package inspect

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
	"github.com/ecsgen/ecsgen/runtime/record"
)

func mustBeInert(t *testing.T, text string) {
	t.Helper()
	if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 {
		t.Errorf("a terminal would act on byte %d of %q", i, text)
	}
}

func printed(t *testing.T, f *File, c PrintConfig, patterns ...string) {
	t.Helper()
	var out strings.Builder
	if err := f.Print(&out, c); err != nil {
		t.Fatal(err)
	}
	mustBeInert(t, out.String())
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out.String()) {
			t.Errorf("no %q in:\n%s", pattern, &out)
		}
	}
}

func TestASaveIsPrinted(t *testing.T) {
	g := reef.New(3000)
	g.Schedule.Step()
	f := open(t, g.AppendSnapshot(nil))
	printed(t, f, PrintConfig{}, "^file: save\n", fmt.Sprintf("tick 1, 60 a second, seed 18446744073709551615, checksum %016x", g.Checksum()),
		`3001 +42 +{Motion, Body, Health, Mind}`, `singleton +reef.Tide +{Height: 0, Bites: 1}`, `event +reef.Bitten +\[{Who: 0v1}\]`,
		`\[1000, 1001, .*1019, and 100 more\]`, "3044 of 3044 entities", "and 3024 more\n$")
	printed(t, f, PrintConfig{Search: "Asleep"}, "1 of 3044 entities", regexp.QuoteMeta(`<b>\x1b[2J\u202e"`), `Asleep +\(on\)`)
	printed(t, f, PrintConfig{Search: "Asleep", Limit: 2}, `Teeth: \[48, 44, and 1 more\]`)
	closed, pipe := io.Pipe()
	closed.Close()
	if err := f.Print(pipe, PrintConfig{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("printing to a closed pipe gave %v", err)
	}
	printed(t, f, PrintConfig{Limit: 3043}, "1118, 1119]", "and 1 more\n$")
	if err := f.Print(io.Discard, PrintConfig{Tick: 5}); err == nil || !strings.Contains(err.Error(), "only a replay") {
		t.Errorf("got %v", err)
	}
}

func TestEachKeyframeIsTheStateOfItsTick(t *testing.T) {
	f, g := open(t, must(reef.New(10).Replay(35))), reef.New(10)
	for at := range 4 {
		s := get[status](t, f, "status", "tick", strconv.Itoa(10*at+3))
		if r := s.File.Replay; !slices.Equal(r.Keyframes, []string{"0", "10", "20", "30"}) || r.End != 35 || r.Damage != "" || s.File.Keyframe != at {
			t.Fatalf("got %+v", r)
		}
		if want := fmt.Sprintf("%016x", g.Checksum()); s.World.Checksum != want {
			t.Errorf("keyframe %d has checksum %s, want %s", at, s.World.Checksum, want)
		}
		must(g.Replay(10))
	}
	printed(t, f, PrintConfig{Tick: 29}, "ticks 0 to 35", "keyframes at 0, 10, 20, 30", "tick 20, 60", "Bites: 10",
		`asset +reef.Foods +\[Nothing: {Energy: 0}, Krill: {Energy: 3}, Squid: {Energy: 25}, Kelp: {Energy: 1}\]`, "Diet: Minnow")
}

func TestAReplayCutShortOpensAsFarAsItGoes(t *testing.T) {
	whole := must(reef.New(10).Replay(35))
	f := open(t, whole[:len(must(reef.New(10).Replay(24)))+3])
	printed(t, f, PrintConfig{Tick: 99}, "ticks 0 to 24", "it ends early: .*cut short", "tick 20, 60")
}

func TestADamagedKeyframeLeavesTheOthersInReach(t *testing.T) {
	data := must(reef.New(10).Replay(20))
	path := write(t, data)
	f := must(OpenFile(path))
	defer f.Close()
	data[len(data)-20] ^= 1
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	if s := get[status](t, f, "status", "tick", "20"); s.World != nil || !strings.Contains(s.Fault, "keyframe of tick 20") || s.File.Replay == nil {
		t.Errorf("got %+v", s)
	}
	if s := get[status](t, f, "status", "tick", "10"); s.World.Tick != 10 {
		t.Errorf("got tick %d", s.World.Tick)
	}
}

func TestAReportHasItsFindingsAndBothStates(t *testing.T) {
	g := reef.New(0)
	f := open(t, must(g.Report()))
	printed(t, f, PrintConfig{}, "desync report", `singleton +reef.Tide.Height +0 +0.5 +may have been written by reef.Hunt`,
		`fragment +0v1 +reef.Health.Points +100 +77`, `entity +3v1 +{reef.Body, reef.Tracker} +absent`)
	printed(t, f, PrintConfig{Limit: 1}, "and 3 more")
	printed(t, f, PrintConfig{Search: "0v1"}, `(?s)LOCAL.*Points: 100.*REMOTE.*Points: 77`)
	for side, alive := range map[string]bool{"local": true, "remote": false} {
		if e := get[view.Entity](t, f, "entity", "id", g.Buoy.String(), "side", side); e.Alive != alive {
			t.Errorf("the %s side has %+v", side, e)
		}
	}
}

func TestAFindingNamesATemplate(t *testing.T) {
	g := reef.New(0)
	local := g.AppendSnapshot(nil)
	g.SetHunterDiet(g.Shark, reef.Minnow)
	report := must(record.NewReport(0, local, g.AppendSnapshot(nil)))
	printed(t, open(t, must(report.AppendBinary(nil))), PrintConfig{}, "reef.Hunter.Diet +reef.Fish +reef.Minnow")
}

func TestAFileThatChangesIsOpenedAgainOnRequest(t *testing.T) {
	path := write(t, must(reef.New(0).Replay(25)))
	f := must(OpenFile(path))
	check := func(kind, onDisk string) (source string) {
		t.Helper()
		s := get[status](t, f, "status", "tick", "20", "side", "remote")
		if s.File.Kind != kind || s.File.OnDisk != onDisk || s.World == nil {
			t.Errorf("got %+v and %q, want a %s that is %q", s.File, s.Fault, kind, onDisk)
		}
		return s.Source
	}
	replace := func(data []byte) {
		if err := os.Rename(write(t, data), path); err != nil {
			t.Fatal(err)
		}
	}
	first := check("replay", "")
	replace([]byte("half a file"))
	expect(t, call(f, "POST", "/?do=reopen"), http.StatusBadRequest, "not an ecsgen save")
	check("replay", "changed")
	replace(reef.New(0).AppendSnapshot(nil))
	expect(t, call(f, "POST", "/?do=reopen"), http.StatusNoContent, "")
	if check("save", "") == first {
		t.Error("the page cannot tell that it shows another file")
	}
	if err := errors.Join(os.Remove(path), f.Close()); err != nil {
		t.Fatal(err)
	}
	check("save", "removed")
	expect(t, call(f, "POST", "/?do=reopen"), http.StatusForbidden, "")
}

func TestAWideFindingPadsNoOtherRow(t *testing.T) {
	var out strings.Builder
	p, wide := &printer{out: tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)}, strings.Repeat("w", 500)
	p.columns([][]string{{"LOCAL", "REMOTE"}, {wide, "1"}, {"é\a", "2"}})
	if err, want := p.out.Flush(), "LOCAL  REMOTE\n"+wide+"  1\né\\a    2\n"; err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

// renamed changes a name in a snapshot's descriptor, and mends the length and the hash.
func renamed(snapshot []byte, from, to string, times int) []byte {
	b := bytes.Replace(snapshot[:len(snapshot)-8], []byte(from), []byte(to), times)
	binary.LittleEndian.PutUint32(b[12:], binary.LittleEndian.Uint32(b[12:])+uint32(len(b)+8-len(snapshot)))
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b))
}

func TestNamesInAFileCannotDriveATerminal(t *testing.T) {
	const hostile = `\u001b]0;x\u0007\n\t` + "\u009b\u202e"
	snapshot := reef.New(0).AppendSnapshot(nil)
	printed(t, open(t, renamed(snapshot, "Afraid", hostile, 1)), PrintConfig{}, regexp.QuoteMeta(`Mood: \x1b]0;x\a\n\t\u009b\u202e`))
	_, err := OpenFile(write(t, renamed(snapshot, `"type":"reef.Mood"`, `"type":"`+hostile+`"`, 1)))
	if !errors.Is(err, ecs.ErrDamaged) || !strings.Contains(err.Error(), `\x1b]0;x`) {
		t.Fatalf("got %v", err)
	}
	mustBeInert(t, err.Error())
}

func TestBadFilesAreRefusedByNameAndCause(t *testing.T) {
	g := reef.New(0)
	snapshot, replay, report := g.AppendSnapshot(nil), must(g.Replay(5)), must(g.Report())
	changed := func(data []byte, at int) string {
		data = slices.Clone(data)
		data[at] ^= 0x40
		return write(t, data)
	}
	sparse := func(head []byte) string {
		path := write(t, head)
		if err := os.Truncate(path, 8<<20); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for path, want := range map[string]string{
		write(t, nil): "is empty",
		t.TempDir():   "not a regular file",

		write(t, []byte("fragments: {}\n")):  "not an ecsgen save, replay or desync report",
		sparse([]byte("\x89PNG")):            "not an ecsgen save, replay or desync report",
		sparse(snapshot):                     "the limit is 4194304",
		write(t, snapshot[:6]):               "cut short",
		write(t, snapshot[:len(snapshot)/2]): "damaged",
		write(t, replay[:100]):               "cut short",
		write(t, report[:len(report)-1]):     "cut short",
		changed(snapshot, 200):               "damaged",
		changed(replay, len(replay)*3/4):     "damaged",
		changed(report, 200):                 "damaged",
		changed(snapshot, 8):                 "newer format",
		changed(replay, 8):                   "newer format",
	} {
		if _, err := OpenFile(path, WithMemoryLimit(4<<20)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
	}
	if _, err := OpenFile(t.TempDir() + "/missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

// FuzzSave mends the hash, so that changes reach the descriptor and the state.
func FuzzSave(f *testing.F) {
	snapshot := reef.New(2).AppendSnapshot(nil)
	f.Add(snapshot[:len(snapshot)-8], "Meals.At.X>1 !Asleep Name~o {Body}")
	f.Fuzz(func(t *testing.T, data []byte, search string) {
		w, err := ecs.Open(binary.LittleEndian.AppendUint64(slices.Clip(data), xxh3.Hash(data)), ecs.WithMemoryLimit(8<<20))
		if err != nil {
			return
		}
		file := &File{contents: &contents{worlds: []*ecs.World{w}}}
		printed(t, file, PrintConfig{}, "entities")
		if axes := get[view.Axes](t, file, "axes"); axes.X != "" {
			get[view.Plot](t, file, "map", "x", axes.X, "y", axes.Y)
		}
		if err := file.Print(io.Discard, PrintConfig{Search: search}); err != nil {
			mustBeInert(t, err.Error())
		}
	})
}
