//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/generated/core"
)

const flying = `flying ship=(\d+) side=(\w+) kills=\d+ by=(\w+)`

// opponent returns the ship of seat 1, as the player at seat 0 sees it.
func opponent(s *match.Series) (ship game.Ship) {
	for r := range s.World.Ships().Rows() {
		if r.PossessionSeat() == 1 {
			ship = r.Ship()
		}
	}
	return ship
}

// seatFirst returns a native player who has seat 0.
func (p *process) seatFirst() *match.Series {
	s := p.player(p.join)
	p.until("a seat", func() bool { _, ok := s.Session.Seat(); return ok })
	return s
}

// holding keeps the native players still during f. Under lockstep and rollback the match waits for
// them, so it cannot run out while a busy machine works the browser.
func (p *process) holding(f func()) {
	players := p.players
	p.players = nil
	f()
	p.players = players
}

func TestABrowserReloadsPlaysARematchAndOutlivesItsServer(t *testing.T) {
	t.Parallel()
	// State sync cannot be held, and so needs a longer match.
	for mode, seconds := range map[match.Mode]string{match.Rollback: "2", match.Lockstep: "2", match.State: "20"} {
		t.Run(string(mode), func(t *testing.T) {
			if mode != match.Rollback {
				needsFlag(t)
			}
			b := browse(t)
			p := b.serve("-players", "2", "-mode", string(mode), "-seconds", seconds, "-drain", "0")
			native := p.seatFirst()
			// The first page has only WebTransport, and the reloaded one must fall back.
			b.beforeEachPage(`if (sessionStorage.length) delete window.WebTransport; else WebSocket = function () { throw new Error("blocked"); }`)
			b.do(chromedp.Navigate(p.page))
			before := b.logs(flying)
			p.holding(func() {
				b.do(chromedp.MouseEvent(chromedp.MousePressed, 100, 100, chromedp.ButtonRight))
				b.draw()
			})
			p.until("the browser's missile", func() bool { return opponent(native).Launched > 0 })

			p.holding(func() {
				b.do(chromedp.Reload())
				if after := b.logs(flying); !slices.Equal(before[:2], after[:2]) || before[2] != "WebTransport" || after[2] != "WebSocket" {
					t.Errorf("ship, side and transport were %v, and after the reload %v", before, after)
				}
				b.key("keyDown", "KeyA")
				b.draw()
			})
			p.until("the browser's key", func() bool { return opponent(native).Controls.Move.X == -1 || native.Over() })
			if native.Over() {
				t.Error("the browser's key did not reach its ship")
			}

			inBrowser := b.logs(`match over(?: checksum=(\w+))?`)[0]
			b.logs(`showing title=("\w+ wins"|Draw) .* button="Next match"`)
			p.until("the end", native.Over)
			if server := p.logged("match over", "checksum"); mode != match.State && (inBrowser != server || checksum(native) != server) {
				t.Errorf("the browser has %s, the native player %s and the server %s", inBrowser, checksum(native), server)
			}
			b.shootDesktop(string(mode) + "-over")

			native.Next()
			b.key("keyDown", "Enter")
			b.logs(flying)
			p.untilFlying(native)

			p.holding(func() {
				check(t, p.Process.Signal(syscall.SIGSTOP))
				b.logs(`showing title="No answer"`)
				b.shoot(string(mode) + "-frozen")
				check(t, p.Process.Signal(syscall.SIGCONT))
				b.logs(`showing title=(\d|"") `)
				check(t, p.Process.Signal(syscall.SIGTERM))
			})
			b.logs(`showing title="Match stopped" .* button="Next match"`)
			b.shootDesktop(string(mode) + "-stopped")
			p.exitsCleanly()
		})
	}
}

func TestAPlayerStaysInItsMatchWithAHeldKeyAndInAHiddenTab(t *testing.T) {
	needsFlag(t)
	b := browse(t)
	p := b.serve("-players", "2", "-seconds", "3600", "-drones", "400")
	native := p.seatFirst()
	// Every frame is slow, as on a weak machine.
	b.beforeEachPage(`WebGL2RenderingContext.prototype.flush = () => { for (const end = Date.now() + 50; Date.now() < end;); }`)
	b.do(chromedp.Navigate(p.page))
	b.logs(flying)
	release := b.hold("KeyA")
	p.until("the battle", func() bool { return native.Actors.Match().Phase == core.PhasePlaying })
	release()
	p.until("the key", func() bool { return opponent(native).Controls.Move.X == -1 })

	window, err := chromedp.Call(b.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	check(t, err)
	show := func(state browser.WindowState) {
		_, err := chromedp.Call(b.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
		check(t, err)
	}
	show(browser.WindowStateMinimized)
	p.until("a hidden page", func() bool { return b.isTrue("document.hidden") })
	// No tick runs without the tab's input, and a timer that fires once a second would take minutes over these.
	tick := native.World.Tick()
	p.until("play", func() bool { return native.World.Tick() > tick+12*game.TickRate })
	if seats := native.World.Sync.Seats(); seats.Taken != 3 || seats.Absent != 0 || opponent(native).Controls.Move.X != 0 {
		t.Errorf("the seats are %+v, and the hidden player presses %+v", seats, opponent(native).Controls)
	}
	show(browser.WindowStateNormal)
	b.shootDesktop("battle")
}

func TestAPhoneFliesAndFiresByTouch(t *testing.T) {
	needsFlag(t)
	b := browse(t)
	p := b.serve("-players", "2", "-seconds", "8", "-drones", "400")
	native := p.seatFirst()
	phone := func(width, height int64) {
		b.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	}
	touch := func(event input.DispatchTouchEventType, places ...float64) {
		points := []*input.TouchPoint{}
		for i := 0; i < len(places); i += 2 {
			points = append(points, &input.TouchPoint{X: places[i], Y: places[i+1], ID: new(float64(i))})
		}
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: event, TouchPoints: points})
		check(t, err)
	}
	phone(360, 640)
	b.do(chromedp.Navigate(p.page))
	b.logs(flying)
	p.until("the battle", func() bool { return native.Actors.Match().Phase == core.PhasePlaying })
	touch("touchStart", 80, 520, 280, 520, 314, 424) // the two sticks, and the missile
	p.until("the triggers", func() bool { return opponent(native).Controls.Fire == game.WeaponsGun|game.WeaponsMissile })
	touch("touchMove", 20, 520, 240, 520, 314, 424)
	p.until("the sticks", func() bool { c := opponent(native).Controls; return c.Move.X < -0.99 && c.Aim.X != 0 })
	b.shoot("phone-upright")
	touch("touchEnd")
	p.until("the release", func() bool { c := opponent(native).Controls; return c.Fire == 0 && c.Move.X == 0 })
	phone(740, 340)
	b.shoot("phone-sideways")

	b.logs(`button="Next match"`)
	b.shoot("phone-over")
	touch("touchStart", 370, 165)
	b.logs("showing title=Waiting")
}

func TestAStaticHostThatAnswersEveryPathWithThePage(t *testing.T) {
	needsFlag(t)
	b := browse(t)
	page, err := os.ReadFile(filepath.Join(b.dist, "index.html"))
	check(t, err)
	packed, err := os.ReadFile(filepath.Join(b.dist, "skirmish.wasm.gz"))
	check(t, err)
	var encodes, lacks atomic.Bool
	rest := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/skirmish.wasm.gz" || lacks.Load() {
			_, _ = w.Write(page)
			return
		}
		if w.Header().Set("Content-Type", "application/gzip"); encodes.Load() {
			w.Header().Set("Content-Encoding", "gzip")
		}
		_, _ = w.Write(packed[:len(packed)/2])
		select {
		case <-rest:
			_, _ = w.Write(packed[len(packed)/2:])
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(site.Close)

	b.do(chromedp.Navigate(site.URL + "/some/route"))
	b.until("half of the download", func() bool {
		return b.isTrue(`Math.abs(document.querySelector("progress").value - 0.5) < 0.01 && / of [\d.]+\sMB/.test(document.body.innerText)`)
	})
	b.shoot("loading")
	close(rest)
	b.logs("flying")

	encodes.Store(true)
	b.do(chromedp.Navigate(site.URL))
	b.logs("flying")

	lacks.Store(true)
	b.do(chromedp.Reload())
	b.until("a sentence", func() bool { return b.isTrue(`document.body.innerText.includes("lacks the game's file")`) })
}
