package inspect

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/seats"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// ask makes a request while turn stands for the game's loop.
func ask(in *Inspector, turn func(), method, query string) *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder, 1)
	go func() { answer <- call(in, method, "/?"+query) }()
	for ; len(answer) == 0; time.Sleep(100 * time.Microsecond) {
		turn()
	}
	return <-answer
}

// edit spells a request for a path such as "0v1 Health Points".
func edit(path, value string) string {
	request := url.Values{"do": {"edit"}, "path": strings.Fields(path), "value": {value}}
	if first, rest, _ := strings.Cut(path, " "); strings.Contains(first, "v") && first[0] <= '9' {
		request["entity"], request["path"] = []string{first}, strings.Fields(rest)
	}
	return request.Encode()
}

type countedResource struct{ resets int }

func (r *countedResource) Reset() { r.resets++ }

func TestAnEditIsTheWriteThatTheGameWouldMake(t *testing.T) {
	g, want := reef.New(0), reef.New(0)
	nest := g.SpawnNest(reef.DefaultNest())
	want.SpawnNest(reef.DefaultNest())
	in, mirror := patient(New(g.Schedule)), g.Clone()
	var derived, other countedResource
	(*store.World)(g.World.World).AddResource("reef.Cache", &derived)
	(*store.World)(g.World.World).AddResource("", &other)
	hunter := func(change func(*reef.Hunter)) func() {
		return func() {
			h, _ := want.Hunter(want.Shark)
			change(&h)
			want.SetHunter(want.Shark, h)
		}
	}
	edits := []struct {
		path, value string
		write       func()
	}{
		{"0v1 Health Points", " -2147483648 ", func() { want.SetHealthPoints(want.Prey, -1<<31) }},
		{"0v1 reef.Body Length", "0.3", func() { want.SetBodyLength(want.Prey, 0.3) }},
		{"0v1 Mind Mood", "calm", func() { want.SetMindMood(want.Prey, reef.MoodCalm) }},
		{"0v1 Mind Senses", "[Smell, Current]", func() { want.SetMindSenses(want.Prey, reef.SensesSmell|reef.SensesCurrent) }},
		{"1v2 Hunter Name", `"Bo\tb"`, hunter(func(h *reef.Hunter) { h.Name.Set("Bo\tb") })},
		{"1v2 Hunter Name", "a much longer name", hunter(func(h *reef.Hunter) { h.Name.Set("a much longer name") })},
		{"1v2 Hunter Target", "3v1", hunter(func(h *reef.Hunter) { h.Target = want.Buoy })},
		{"1v2 Hunter Diet", "minnow", hunter(func(h *reef.Hunter) { h.Diet = reef.Minnow })},
		{"1v2 Hunter Meals 0 At Y", "1e3", hunter(func(h *reef.Hunter) { h.Meals.Slice()[0].At.Y = 1000 })},
		{"1v2 Hunter Teeth 2", "255", hunter(func(h *reef.Hunter) { h.Teeth[2] = 255 })},
		{"1v2 Asleep", "on", func() { want.SetAsleepOn(want.Shark, true) }},
		{"3v1 Tracker Working", "false", func() { want.SetTrackerWorking(want.Buoy, false) }}, // beside a NaN
		{"44v1 Larder Stock Kelp", "9", func() {
			l, _ := want.Larder(nest)
			l.Stock[reef.FoodKelp] = 9
			want.SetLarder(nest, l)
		}},
		{"44v1 Larder Owner", "0v1", func() { want.SetLarderOwner(nest, want.Prey) }},
		{"Tide Height", "-0.5", func() { want.Tide().Height = -0.5 }},
		{"reef.Depths 119", "7", func() { want.Depths()[119] = 7 }},
	}
	for _, c := range edits {
		// A checksum and a copy visit only what is marked as written since they last looked.
		before := g.Checksum()
		mirror.CopyFrom(g.World.World)
		expect(t, ask(in, func() { in.MayStep() }, "POST", edit(c.path, c.value)), http.StatusNoContent, "")
		c.write()
		mirror.CopyFrom(g.World.World)
		if g.Checksum() == before || g.Checksum() != want.Checksum() || !bytes.Equal(mirror.AppendSnapshot(nil), want.AppendSnapshot(nil)) {
			t.Fatalf("%s = %s did not reach the checksum and a copy", c.path, c.value)
		}
	}
	if err := g.Dynamic().Verify(); err != nil || derived.resets != len(edits) || other.resets != 0 {
		t.Errorf("got %v, and %d and %d resets", err, derived.resets, other.resets)
	}
}

func TestABadEditSaysWhyAndChangesNothing(t *testing.T) {
	g := reef.New(0)
	g.SpawnNest(reef.DefaultNest())
	in, before := patient(New(g.Schedule)), g.AppendSnapshot(nil)
	for _, c := range [][3]string{
		{"0v1 Health Points", "2147483648", "from -2147483648 to 2147483647"},
		{"0v1 Health Points", "1.5", "whole number"},
		{"3v1 Tracker Serial", "-1", "from 0 to 18446744073709551615"},
		{"0v1 Body Length", "NaN", "not a number"},
		{"0v1 Body Length", "1e39", "a float32 can hold"},
		{"0v1 Body Position", "1", "one value at a time"},
		{"0v1 Body Length X", "1", `no part "X"`},
		{"0v1 Mind Mood", "Clam", "did you mean Calm?"},
		{"0v1 Mind Senses", "Sight, Taste", `"Taste" is not a value of Senses`},
		{"0v1 Hunter Name", "Bob", "0v1 has no Hunter"},
		{"1v1 Health Points", "1", "1v1 is not alive"},
		{"1v2 Hunter Name", strings.Repeat("é", 33), "66 bytes, and the schema allows 64"},
		{"1v2 Hunter Name", `"\xff"`, "UTF-8"},
		{"1v2 Hunter Name", `"open`, "close its quotes"},
		{"1v2 Hunter Target", "1v1", "1v1 is not alive"},
		{"1v2 Hunter Diet", "Fsh", "did you mean Fish?"},
		{"1v2 Hunter Diet", "0x12345678", "not one template"},
		{"1v2 Hunter Meals 1 At X", "1", `no part "1"`},
		{"1v2 Asleep", "maybe", "one value at a time"},
		{"44v1 Larder Owner", "44v1", "back to 44v1"},
		{"Depths 120", "1", "no element"},
		{"Foods Krill Energy", "1", "nothing else can be edited"},
		{"Bitten 0 Who", "none", "nothing else can be edited"},
		{"", "1", "name the value"},
	} {
		expect(t, ask(in, func() { in.MayStep() }, "POST", edit(c[0], c[1])), http.StatusBadRequest, c[2])
	}
	if !bytes.Equal(g.AppendSnapshot(nil), before) {
		t.Error("the world has changed")
	}
}

func TestOnlyAnOfflineGameThatAsksMayStepIsEdited(t *testing.T) {
	request := edit("0v1 Health Points", "1")
	g := reef.New(0)
	in := patient(New(g.Schedule))
	expect(t, ask(in, in.Poll, "POST", request), http.StatusForbidden, "does not call MayStep")
	expect(t, ask(in, in.Poll, "POST", "do=seek&tick=0"), http.StatusForbidden, "playing a replay")

	player := must(replay.NewPlayer(replayOf(must(reef.New(0).Replay(5))), g.Schedule, reef.Hostile))
	turn := func() { in.MayStep() }
	expect(t, ask(in, turn, "POST", request), http.StatusForbidden, "playing a replay")
	expect(t, ask(in, turn, "GET", "get=status"), http.StatusOK, `"readOnly":"the game is playing a replay`)
	player.Close()
	expect(t, ask(in, turn, "POST", "do=seek&tick=0"), http.StatusForbidden, "playing a replay")
	expect(t, ask(in, turn, "POST", request), http.StatusNoContent, "")

	in.patience = time.Millisecond
	expect(t, call(in, "POST", "/?"+edit("0v1 Health Points", "2")), http.StatusServiceUnavailable, "nothing was changed")
	in.MayStep()
	if points, _ := g.HealthPoints(g.Prey); points != 1 {
		t.Errorf("the prey has %d points", points)
	}

	schedule := syncdata.NewSchedule(syncdata.NewWorld(), seats.NewSystems())
	in = patient(New(schedule))
	in.MayStep()
	defer must(lockstep.Host(schedule, transport.NewSolo(), lockstep.Config{})).Close()
	expect(t, ask(in, func() { in.MayStep() }, "POST", request), http.StatusForbidden, "in a session")
}

func replayOf(data []byte) *record.Replay {
	return must(record.OpenReplay(bytes.NewReader(data), int64(len(data))))
}

func TestARecordingThatWasEditedStillVerifies(t *testing.T) {
	var file bytes.Buffer
	g := reef.New(0)
	in, recorder := patient(New(g.Schedule)), must(replay.NewRecorder(&file, g.Schedule, record.Config{}))
	expect(t, ask(in, func() {
		if in.MayStep() && recorder.StepFrame(&ecs.Frame{}) != nil {
			t.Error("a tick was not recorded")
		}
	}, "POST", edit("Tide Height", "3")), http.StatusNoContent, "")
	again := reef.New(0)
	if err := replay.Verify(replayOf(file.Bytes()), again.Schedule, ""); err != nil || again.Tide().Height != 3 {
		t.Errorf("got %v, and a tide of %v", err, again.Tide().Height)
	}
}

func TestThePageReachesEveryTickOfAPlayingReplay(t *testing.T) {
	const end = 25
	var checksums []uint64
	for g := reef.New(10); g.Tick() <= end; g.Schedule.Step() {
		checksums = append(checksums, g.Checksum())
	}
	g := reef.New(0)
	in, player := patient(New(g.Schedule)), must(replay.NewPlayer(replayOf(must(reef.New(10).Replay(end))), g.Schedule, reef.Hostile))
	seeks := 0
	player.MayStep, player.OnSeek = in.MayStep, func() { seeks++ }
	var now time.Time
	turn := func() {
		now = now.Add(time.Second / 10)
		if err := player.Update(now); err != nil {
			t.Error(err)
		}
	}
	for !player.Ended() {
		turn()
	}
	for i := range end + 1 {
		tick := (end + 7*i) % (end + 1)
		expect(t, ask(in, turn, "POST", fmt.Sprint("do=seek&tick=", tick)), http.StatusNoContent, "")
		want := fmt.Sprintf(`"checksum":"%016x"`, checksums[tick])
		expect(t, ask(in, turn, "GET", "get=status"), http.StatusOK, want)
	}
	expect(t, ask(in, turn, "POST", "do=seek&tick=26"), http.StatusBadRequest, "from 0 to 25")
	expect(t, ask(in, turn, "GET", "get=status"), http.StatusOK, `"replay":{"start":"0","end":"25"}`)
	if seeks != end+1 {
		t.Errorf("the game was told of %d seeks", seeks)
	}
}
