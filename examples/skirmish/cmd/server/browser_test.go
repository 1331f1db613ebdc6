package main

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
)

// browse starts headless Chromium, or skips the test.
func browse(t *testing.T) context.Context {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	i := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if i < 0 {
		t.Skip("Chromium is not on PATH: install it to test the browser build")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[i]), chromedp.WindowSize(480, 400),
		chromedp.WSURLReadTimeout(patience), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("use-angle", "swiftshader"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	check(t, chromedp.Do(ctx))
	return ctx
}

// finalChecksum follows the browser's console, to which the game logs its result.
func finalChecksum(browser context.Context, t *testing.T) *atomic.Pointer[string] {
	var checksum atomic.Pointer[string]
	var reader sync.WaitGroup
	t.Cleanup(reader.Wait)
	console, result := chromedp.Console(browser), regexp.MustCompile(`match over.* checksum=(\w+)`)
	reader.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			t.Log("browser:", message.Text)
			if found := result.FindStringSubmatch(message.Text); found != nil {
				checksum.Store(&found[1])
			}
		}
	})
	return &checksum
}

func TestABrowserAndANativePlayerEndOnEqualChecksums(t *testing.T) {
	browser, dist := browse(t), t.TempDir()
	if out, err := exec.Command("go", "run", "../buildweb", dist).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	inBrowser := finalChecksum(browser, t)
	p := start(t, "-web", dist, "-players", "2", "-mode", "rollback", "-seconds", "4")
	native := p.player(p.join, match.Rollback)
	p.until("a seat", func() bool { _, ok := native.Session.Seat(); return ok })

	check(t, chromedp.Do(browser, chromedp.Navigate(p.page)))
	p.until("the ships", func() bool { return native.World.Ships().Count() > 0 })
	_, err := chromedp.Call(browser, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: "KeyA"})
	check(t, err)
	check(t, chromedp.Do(browser, chromedp.MouseEvent(chromedp.MousePressed, 100, 100, chromedp.ButtonRight)))
	p.until("the end", func() bool { return native.Over() && inBrowser.Load() != nil })

	if server := p.logged("match over", "checksum"); *inBrowser.Load() != server || checksum(native) != server {
		t.Errorf("the browser has %s, the native player %s and the server %s", *inBrowser.Load(), checksum(native), server)
	}
	if _, desynced := p.lines.Load("desynced"); desynced {
		t.Error("a player had to take the server's state")
	}
	var theirs game.Ship
	for r := range native.World.Ships().Rows() {
		if r.PossessionSeat() == 1 {
			theirs = r.Ship()
		}
	}
	if theirs.Controls.Move.X != -1 || theirs.Launched == 0 {
		t.Errorf("the browser's key and button did not reach its ship: %+v", theirs)
	}
	p.exitsCleanly()
}
