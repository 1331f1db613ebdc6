package browsertest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/inspect"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/seats"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// loop calls turn 60 times a second, until stop has returned or the test ends.
func loop(t *testing.T, turn func()) (stop func()) {
	var quit atomic.Bool
	var done sync.WaitGroup
	done.Go(func() {
		for ; !quit.Load(); time.Sleep(time.Second / 60) {
			turn()
		}
	})
	stop = func() { quit.Store(true); done.Wait() }
	t.Cleanup(stop)
	return stop
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, data []byte) (page http.Handler, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "match")
	write(t, path, data)
	f := must(inspect.OpenFile(path))
	t.Cleanup(func() { f.Close() })
	return f, path
}

func visitFile(t *testing.T, data []byte) *tab {
	t.Helper()
	page, _ := open(t, data)
	return visit(t, page)
}

// seeAsText requires reef.Hostile's markup on the screen, and none of its elements in the page.
func (b *tab) seeAsText(selector string) {
	b.t.Helper()
	b.see(selector, regexp.QuoteMeta("<img src=x onerror=alert(1)><b>"))
	if n := evaluate[int](b, `document.querySelectorAll('[onerror], img[src=x]').length`); n > 0 {
		b.t.Errorf("%s holds markup of the game's", selector)
	}
}

// slowRules make the last stage the costliest.
type slowRules struct{ reef.Rules }

func (r slowRules) Hunt(s reef.HuntSystem) {
	time.Sleep(5 * time.Millisecond)
	r.Rules.Hunt(s)
}

// edit types over a value of the selected entity, and presses Enter.
func (b *tab) edit(field, text string) {
	b.t.Helper()
	b.click(fmt.Sprintf(`#entity [aria-label="Edit %s"]`, field), "")
	b.find("#editor:focus", "")
	b.do(chromedp.KeyEvent(text + "\r"))
}

func TestARunningGame(t *testing.T) {
	t.Parallel()
	g := reef.New(3000)
	g.Schedule = reef.NewSchedule(g.World, slowRules{})
	in := inspect.New(g.Schedule)
	var tick atomic.Uint64
	var eaten atomic.Bool
	stop := loop(t, func() {
		if in.MayStep() {
			if eaten.Load() {
				g.Despawn(g.Prey)
			}
			g.Schedule.Step()
			tick.Store(g.Tick())
		}
	})
	b := visit(t, in)
	b.see("#found", "3,044 entities 1–50")
	b.click("#found button", "›")
	b.see("#found", "51–100")

	b.search("Mood=Hungry")
	b.see("#found", "^1 entity$")
	b.click(".result", g.Shark.String())
	b.see("#entity", `Mood Hungry Senses \[Sight, Smell\] .*Name "Old Notch" Target 0v1 Diet Fish .*Prey 1v1 ?dead .*Asleep ?off`)
	b.search("!Asleep")
	b.see("#found", "3,043 entities")
	b.see("#legend", "3,001 ?Fish 1 ?Shark")
	b.picture("inspector")
	b.click("#entity .link", g.Prey.String())
	before := must(strconv.Atoi(b.see("#entity", `Entity 0v1 .*Points (-?\d+)`)[1]))
	b.until(func() (bool, string) {
		return must(strconv.Atoi(b.see("#entity", `Points (-?\d+)`)[1])) < before, "the prey's health does not fall"
	})

	eaten.Store(true)
	b.see("#entity", `not alive Its values when last seen, at tick \d+: .*Mood Afraid`)
	b.picture("dead")

	b.search("Diet=Fsh")
	b.see("#found", `"Fsh" is not a template; did you mean Fish\?`)
	b.search("Asleep")
	b.see("#found", "^1 entity$")
	b.seeAsText("#results")
	b.click(".result", g.Sleeper.String())
	b.seeAsText("#entity")
	b.see("#entity", "Diet Minnow")

	b.click("nav button", "Systems")
	b.see("#systems", `2 systems fused [1-9].*s .*reef.Circle kernel [1-9].* reef.Swim kernel [1-9].* reef.Hunt Go [1-9]`)
	b.click("#pause", "Pause")
	b.see("#mode", "paused")
	b.click(".sort", "Mean")
	b.see("#systems tbody", `^reef.Hunt Go .* 2 systems`)
	first := b.see("#chart .ends:last-child", `^tick (\d+)`)[1]
	b.click(".step", "tick "+first+":")
	b.see("#systems thead", "Tick "+first+" ")
	b.picture("systems")

	b.click("nav button", "Entities")
	b.edit("Points", "lots")
	b.see("#entity .editor", `"lots" is not an int32`)
	b.picture("edit")
	b.do(chromedp.KeyEvent("\b\b\b\b630\r"))
	b.see("#entity", "Points 630 ")
	b.click("#entity button.badge", "on")
	b.see("#found", "^0 entities$")
	for range 2 {
		b.until(func() (bool, string) {
			return b.see("#tick-fact", `\d+`)[0] == fmt.Sprint(tick.Load()), "the page does not show the game's tick"
		})
		next := tick.Load() + 1
		b.click("#step", "")
		b.see("#tick-fact", fmt.Sprintf("^%d$", next))
	}
	held := tick.Load()
	b.click("#pause", "Resume")
	b.until(func() (bool, string) { return tick.Load() > held+2, "the game does not go on" })

	stop()
	b.see("#notice", "stuck or has ended")
	b.click("nav button", "Tables")
	b.see("#tables", "Body, Rooted 40 ")
	b.picture("tables")
	if share := evaluate[float64](b, `(e => e.firstChild.getBBox().width / e.clientWidth)(document.querySelector('#tables .meter'))`); share < 0.99 {
		t.Errorf("the largest table's bar has %v of the room", share)
	}
	b.click("#tables .link", "Body, Rooted")
	b.see("#found", "^40 entities$")
}

func TestTheMapOfASave(t *testing.T) {
	t.Parallel()
	g := reef.New(0)
	nest := g.SpawnNest(reef.DefaultNest())
	g.AddBody(nest, reef.Body{})
	b := visitFile(t, g.AppendSnapshot(nil))
	b.see("#legend", "40 ?Coral")
	// The reef reaches from -100 to 100, and is fitted into nine tenths of the map.
	stage := b.find("#map", "")
	x, y := stage.centre()
	scale := 0.9 * min(stage.Width, stage.Height) / 200
	choose := func(x, y float64, want fmt.Stringer) {
		t.Helper()
		b.until(func() (bool, string) {
			b.do(chromedp.MouseClickXY(x, y))
			shown := b.see("#entity", `Entity \S+|Choose`)[0]
			return shown == "Entity "+want.String(), fmt.Sprintf("a click for %v shows %s", want, shown)
		})
	}
	if bright := evaluate[int](b, `Math.max(...document.querySelector('#map').getContext('2d').getImageData(%d, %d, 1, 1).data.slice(0, 3))`,
		int(stage.Width/2+100*scale), int(stage.Height/2-100*scale)); bright < 200 {
		t.Errorf("no dot is drawn for the buoy: its brightness is %d", bright)
	}
	choose(x+100*scale, y-100*scale, g.Buoy)
	b.see("#entity", "Serial 18446744073709551615 Offset -9223372036854775807 Reading NaN Working true")

	b.do(chromedp.DragAndDropXY(x, y, x-90, y+50))
	choose(x-90+30*scale, y+50+20*scale, g.Prey)
	b.wheel(x-90, y+50, -500)
	choose(x-90+8*scale*math.E, y+50-4*scale*math.E, g.Shark)
	b.click("nav button", "Tables")
	b.see("#tables", "Body, Rooted 40 ")
	b.back()
	b.see("#entity", "Old Notch")
	b.reload("camera=")
	b.see("#entity", "Old Notch")
	choose(x-90, y+50, nest)
	b.back()
	b.see("#entity", "Old Notch")
	b.forward()
	b.see("#entity", `Cell \(0, 0\) Corner \(-1, 2, 3\) Favourite Squid Stock Nothing 1 Krill 630 Squid 2 Kelp 7 Guard Points 100 Owner none`)
	b.click("#fit", "")
	choose(x-100*scale, y+100*scale, g.Sleeper)

	b.do(chromedp.Focus(chromedp.CSS("#y")), chromedp.KeyEvent(kb.End))
	b.see("#legend", `^1 ?Buoy 1 cannot be drawn`)

	b.search("Kelp>5 Guard.Points=100")
	b.see(".result", `^\S+ ?Nest ?Body Larder Larder.Stock.Kelp 7 Larder.Guard.Points 100 Cell \(0, 0\), .*Stock {Nothing 1, …}, …`)
	b.picture("search")

	b.click("nav button", "buffers")
	b.see("#globals", "Height 0 Bites 0")
	b.click("#globals .link", "Depths")
	b.see("#globals", "120 values 1–50 .* 49 1049$")
	b.click("#globals button", "›")
	b.see("#globals", " 99 1099$")
	b.picture("globals")
	b.reload("index=50")
	b.see("#globals", " 99 1099$")
	b.click("nav button", "Entities")
	b.holds("#search", "Kelp>5 Guard.Points=100")
	b.holds("#y", "Tracker.Reading")
}

func TestScrubbingAReplay(t *testing.T) {
	t.Parallel()
	g := reef.New(300)
	data := must(g.Replay(45))
	b := visitFile(t, data[:len(data)-2])
	b.see("#notice", "ends early.*cut short")
	b.seeAsText("#keyframe")
	b.click(".result", g.Prey.String())
	b.see("#entity", "Points 100 ")
	b.click("#later", "")
	b.see("#entity", "Points 95 ")
	slider := b.find("#scrub", "")
	_, y := slider.centre()
	b.do(chromedp.MouseClickXY(slider.X+slider.Width-3, y))
	b.see("#keyframe", "keyframe 5 of 5, tick 40 of 44")
	b.see("#entity", "Points 80 ")
	b.picture("replay")
	b.click("#earlier", "")
	b.see("#tick-fact", "^30$")

	b.back()
	b.see("#entity", "Points 80 ")
	b.back()
	b.see("#entity", "Points 95 ")
	b.holds("#scrub", "1")
	b.forward()
	b.see("#tick-fact", "^40$")
	b.reload("tick=40")
	b.see("#entity", "Entity 0v1 .*Points 80 ")
	b.holds("#scrub", "4")
	b.click("nav button", "buffers")
	b.click("#globals .link", "Foods")
	b.see("#globals", "4 values Nothing Energy 0 Krill Energy 3 Squid Energy 25 Kelp Energy 1$")

	// The page outlives its file: first another is served at its address, and then that one is written anew.
	other, path := open(t, reef.New(0).AppendSnapshot(nil))
	b.front.page.Store(&other)
	b.see("#mode, #entities-fact, #timeline, #notice", "^save 44$")
	write(t, path, reef.New(6).AppendSnapshot(nil))
	b.click("#notice button", "Open it again")
	b.see("#mode, #entities-fact, #notice", "^save 50$")
}

func TestEveryTickOfAReplayThatAGamePlays(t *testing.T) {
	t.Parallel()
	data, g := must(reef.New(30).Replay(45)), reef.New(0)
	player := must(replay.NewPlayer(must(record.OpenReplay(bytes.NewReader(data), int64(len(data)))), g.Schedule, reef.Hostile))
	in := inspect.New(g.Schedule)
	player.MayStep = in.MayStep
	loop(t, func() {
		if err := player.Update(time.Now()); err != nil {
			t.Error(err)
		}
	})
	b := visit(t, in)
	b.click(".result", g.Prey.String())
	b.see("#entity", "cannot be edited: the game is playing a replay")
	x, y := b.find("#tick", "").centre()
	b.do(chromedp.MouseClickXY(x-30, y, chromedp.ClickCount(3)), chromedp.KeyEvent("17\r"))
	b.see("#mode, #tick-fact, #entity", "^replay, paused 17 .*Points 91 ")
	b.click("#earlier", "")
	b.see("#tick-fact, #entity", "^16 .*Points 92 ")
	b.picture("playing")
	b.back()
	b.see("#tick-fact, #entity", "^17 .*Points 91 ")
	b.forward()
	b.see("#tick-fact", "^16$")
	b.click("#step", "")
	b.see("#tick-fact", "^17$")
	b.reload("tick=17")
	b.see("#mode, #tick-fact, #entity", "^replay, paused 17 .*Points 91 ")
	b.holds("#scrub", "17")
}

func TestADesyncSideBySide(t *testing.T) {
	t.Parallel()
	g := reef.New(0)
	b := visitFile(t, must(g.Report()))
	b.seeAsText("#note")
	b.see("#sides", "reef.Tide.Height 0 0.5 reef.Tide.Bites 0 0")
	b.click("#findings tr", "absent")
	b.see("#sides .differs", "alive true false .*Tracker.Serial 18446744073709551615 absent")
	b.click("#findings tr", "free list")
	b.see("#sides", `^Value Local Remote \[0\] absent 3v2$`)
	b.click("#findings tr", "Health.Points")
	b.see("#sides .differs", "^Health.Points 100 77$")
	b.see("#sides", "Mind.Mood Afraid Afraid")
	b.see(".suspects", "^Suspects.* May have been written by reef.Hunt")
	b.picture("diff")

	b.click("#diff h2 .link", g.Prey.String())
	b.see("#entity", "Points 100 ")
	b.do(chromedp.Focus(chromedp.CSS("#side")), chromedp.KeyEvent(kb.End))
	b.see("#entity", "Points 77 ")

	b.back()
	b.see("#entity", "Points 100 ")
	b.holds("#side", "")
	b.back()
	b.see("#sides .differs", "^Health.Points 100 77$")
	b.forward()
	b.see("#entity", "Points 100 ")
	b.forward()
	b.see("#entity", "Points 77 ")
	b.reload("side=remote")
	b.see("#entity", "Points 77 ")
	b.holds("#side", "remote")

	// A link may be mistyped, or be for another file.
	evaluate[string](b, `location.hash = 'tab=entities&entity=9999999999v1&tick=-1&offset=900&x=Gone&camera=1,NaN,0&finding=99&search=Tracker'`)
	b.see("#found, #entity, #legend", "^1 entity 1 ?Buoy Choose an entity")
}

func TestANetworkedGameHasFiguresAndNoControls(t *testing.T) {
	t.Parallel()
	config := lockstep.Config{Config: session.Config{Players: 2}}
	hostEnd, guestEnd := transport.NewPair()
	schedule := syncdata.NewSchedule(syncdata.NewWorld(), seats.NewSystems())
	host := must(lockstep.Host(schedule, hostEnd, config))
	guest := must(lockstep.Join(syncdata.NewSchedule(syncdata.NewWorld(), seats.NewSystems()), guestEnd, config))
	in := inspect.New(schedule)
	loop(t, func() {
		if in.MayStep() {
			if err := errors.Join(host.Update(time.Now()), guest.Update(time.Now())); err != nil {
				t.Error(err)
			}
		}
	})
	b := visit(t, in)
	b.see("#mode", "networked, read-only")
	b.see("#controls", "^$")
	b.see("#legend", "No position was found")
	b.click("nav button", "Network")
	b.see("#network", `lockstep host state running .*seat 1 round trip [\d.]+ ms .*bytes sent [\d.]+ \w+ [\d.]+ \w+/s`)
	b.picture("network")

	thaw := b.freeze()
	b.see("#mode, #trouble", "^not answering No answer is coming")
	b.picture("frozen")
	thaw()
	b.see("#mode, #trouble", "^networked, read-only$")

	b.server.Close()
	b.see("#mode", "disconnected")
}
